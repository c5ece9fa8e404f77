package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Setting is a value and its place in an entry.
type Setting struct {
	Path  edit.Path
	Value *document.Node
}

// entryWriter collects an entry's settings, and the first thing that the client cannot express.
type entryWriter struct {
	*Dialect
	entry *document.Node
	err   error
}

// Entry writes a server. Its Cwd is written when it is set. The error says what the client cannot express.
func (d *Dialect) Entry(name string, p *record.Plan) (*document.Node, error) {
	transport := d.Transport(p)
	spelling, supported := d.Types[transport]
	on := p.Enabled == nil || *p.Enabled
	switch {
	case !supported && len(d.Types) == 1:
		return nil, fmt.Errorf("%s's config takes only commands; add a remote server in its settings, or through a bridge such as mcp-remote", d.Client)
	case !supported:
		return nil, fmt.Errorf("%s does not speak the old HTTP+SSE transport", d.Client)
	}
	w := &entryWriter{Dialect: d, entry: edit.Object()}
	if d.Named {
		w.set(edit.Path{"name"}, edit.String(name))
	}
	if spelling != "" {
		w.set(edit.Path{"type"}, edit.String(spelling))
	}
	if transport == record.TransportStdio {
		w.command(p)
	} else {
		w.remote(p, transport)
	}
	if !on || d.AlwaysSwitched {
		w.set(edit.Path{d.OffKey}, d.Switch(on))
	}
	return w.entry, w.err
}

func (w *entryWriter) set(path edit.Path, value *document.Node) {
	object := w.entry
	for _, key := range path[:len(path)-1] {
		if object.Get(key) == nil {
			object.Children = append(object.Children, edit.Member(key, edit.Object()))
		}
		object = object.Get(key)
	}
	object.Children = append(object.Children, edit.Member(path[len(path)-1], value))
}

func (w *entryWriter) value(member, value string) *document.Node {
	written, err := w.Value(value)
	w.fail(member, err)
	return edit.String(written)
}

func (w *entryWriter) fail(member string, err error) {
	if w.err == nil && err != nil {
		w.err = fmt.Errorf("%s: %w", member, err)
	}
}

func (w *entryWriter) command(p *record.Plan) {
	words := []*document.Node{w.value("command", p.Command)}
	for _, arg := range p.Args {
		words = append(words, w.value("args", arg))
	}
	if key := (edit.Path{w.CommandKey}); w.CommandList {
		w.set(key, edit.List(words...))
	} else {
		w.set(key, words[0])
		w.set(edit.Path{"args"}, edit.List(words[1:]...))
	}
	if p.Cwd != "" {
		w.set(edit.Path{"cwd"}, w.value("cwd", p.Cwd))
	}
	var passed []string
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if w.PassKey != "" && onlyReference(p.Env[name]) == name {
			passed = append(passed, name)
		} else {
			w.set(edit.Path{w.EnvKey, name}, w.value("env."+name, p.Env[name]))
		}
	}
	if len(passed) > 0 {
		w.set(edit.Path{w.PassKey}, edit.Strings(passed...))
	}
}

func (w *entryWriter) remote(p *record.Plan, transport record.Transport) {
	w.set(edit.Path{w.KeyOfURL(transport)}, w.value("url", p.URL))
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		header, err := w.Header(name, p.Headers[name])
		if w.fail("headers."+name, err); err == nil {
			w.set(header.Path, header.Value)
		}
	}
	if names := planning.Variables(p); w.PassesHeaders && len(names) > 0 {
		w.set(edit.Path{w.PassKey}, edit.Strings(names...))
	}
}

// Header writes one header, whose value is a template.
func (d *Dialect) Header(name, value string) (Setting, error) {
	token, isBearer := strings.CutPrefix(value, "Bearer ")
	written, err := d.Value(value)
	switch {
	case !d.CodexHeaders && d.Headers != nil:
		return Setting{edit.Path(d.Headers).To(name), edit.String(written)}, err
	case !d.CodexHeaders:
		return Setting{edit.Path{"headers", name}, edit.String(written)}, err
	case onlyReference(value) != "":
		return Setting{edit.Path{"env_http_headers", name}, edit.String(onlyReference(value))}, nil
	case isBearer && onlyReference(token) != "" && strings.EqualFold(name, "Authorization"):
		return Setting{edit.Path{"bearer_token_env_var"}, edit.String(onlyReference(token))}, nil
	}
	return Setting{edit.Path{"http_headers", name}, edit.String(written)}, err
}

// onlyReference gives the variable that is the whole of a template, or "".
func onlyReference(value string) string {
	if parts := template.Parse(value); len(parts) == 1 && !parts[0].HasDefault {
		return parts[0].Name
	}
	return ""
}

// Value writes a template in the client's syntax.
func (d *Dialect) Value(value string) (string, error) {
	var written strings.Builder
	for _, part := range template.Parse(value) {
		switch {
		case part.Name == "":
			written.WriteString(part.Text)
		case d.Variable == "":
			return "", fmt.Errorf("%s cannot take the variable %s there", d.Client, part.Name)
		case part.HasDefault && d.HasDefaults:
			written.WriteString(part.String())
		case part.Text != "":
			return "", fmt.Errorf("%s cannot give the variable %s a default", d.Client, part.Name)
		default:
			written.WriteString(strings.Replace(d.Variable, "NAME", part.Name, 1))
		}
	}
	return written.String(), nil
}
