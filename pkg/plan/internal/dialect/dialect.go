// Package dialect writes a server as its client wants it. Package config reads them.
package dialect

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/record"
)

// Dialect is one client's way to write a config, with the defaults filled in.
type Dialect struct {
	clients.Dialect
	Client       string
	CodexHeaders bool
	// OffKey is the switch of an entry, if it has one.
	OffKey string
}

// All lists the clients that can be written for.
func All() (all []*Dialect) {
	for _, config := range clients.Configs() {
		if config.Dialect != nil {
			all = append(all, Of(config.Name))
		}
	}
	return all
}

// Of finds a client's dialect, or gives nil.
func Of(client string) *Dialect {
	config := clients.ConfigNamed(client)
	if config == nil || config.Dialect == nil {
		return nil
	}
	d := &Dialect{Dialect: *config.Dialect, Client: client, CodexHeaders: config.CodexHeaders}
	d.OffKey = map[clients.Switches]string{clients.DisabledKey: "disabled", clients.EnabledKey: "enabled"}[config.Obeys]
	d.Extension, d.ServersKey = cmp.Or(d.Extension, ".json"), cmp.Or(d.ServersKey, config.Containers[0])
	d.CommandKey, d.EnvKey = cmp.Or(d.CommandKey, "command"), cmp.Or(d.EnvKey, "env")
	return d
}

// Container leads to the servers in the config at this path.
func (d *Dialect) Container(file string) edit.Path {
	switch name := filepath.Base(file); {
	case d.Client == "vscode" && name == "settings.json":
		return edit.Path{"mcp", "servers"}
	case d.Client == "vscode" && strings.HasSuffix(name, ".code-workspace"):
		return edit.Path{"settings", "mcp", "servers"}
	}
	return strings.Split(d.ServersKey, ">")
}

// Transport chooses one for a server whose config left that to its client.
func (d *Dialect) Transport(p *record.Plan) record.Transport {
	if _, triesBoth := d.Types[record.TransportAuto]; p.Transport != record.TransportAuto || triesBoth {
		return p.Transport
	}
	if u, err := url.Parse(p.URL); err == nil && path.Base(u.Path) == "sse" {
		return record.TransportSSE
	}
	return record.TransportHTTP
}

// KeyOfURL is the key of the URL.
func (d *Dialect) KeyOfURL(transport record.Transport) string {
	if transport == record.TransportHTTP && d.HTTPKey != "" {
		return d.HTTPKey
	}
	return cmp.Or(d.URLKey, "url")
}

// Switch gives the value of OffKey.
func (d *Dialect) Switch(on bool) *document.Node {
	return edit.Literal(strconv.FormatBool(on == (d.OffKey == "enabled")))
}
