package fix

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/plan/internal/dialect"
	"mcplumb/pkg/record"
)

// entry is one server, as it is written and as it is planned.
type entry struct {
	*document.Node
	path edit.Path
	plan *record.Plan
	// dialect is nil where no one client's form can be chosen.
	dialect *dialect.Dialect
}

// entryRepairs each take the problem's member, and give nil when they have no safe repair.
var entryRepairs = map[record.ProblemKind]func(*entry, string) *repair{
	record.ProblemClientRefuses:      (*entry).repairRefusal,
	record.ProblemIgnored:            (*entry).repairIgnored,
	record.ProblemVariableSyntax:     (*entry).repairVariable,
	record.ProblemArgumentsInCommand: (*entry).splitCommand,
	record.ProblemNeedsTerminal:      (*entry).dropTerminal,
}

func entryRepair(d *dialect.Dialect, file *edit.File, written *config.Entry, s *record.Server, problem record.Problem) *repair {
	find := entryRepairs[problem.Kind]
	if find == nil || written.Path == nil {
		return nil
	}
	e := &entry{Node: file.At(written.Path), path: written.Path, plan: &s.Plan, dialect: d}
	if !e.Is(document.Object) || isDenied(s) {
		return nil
	}
	return find(e, problem.Member)
}

// dialectOf gives none for a file that several clients' manifests share: one's form would break the other.
func dialectOf(file *config.File) *dialect.Dialect {
	manifests, _ := fs.Glob(os.DirFS(filepath.Dir(file.Source.Path)), ".*plugin/plugin.json") // the pattern is well formed
	if len(manifests) > 1 && sharedBy(file, manifests) {
		return nil
	}
	return dialect.Of(file.Source.Client)
}

// sharedBy reports whether more than one of the manifests beside a config refers to it.
func sharedBy(file *config.File, manifests []string) bool {
	own, _ := filepath.Abs(file.Source.Path)
	readers := 0
	for _, name := range manifests {
		manifest, err := config.Load(config.Path{Name: filepath.Join(filepath.Dir(own), name)})
		if err == nil && slices.ContainsFunc(manifest.Refers, func(p config.Path) bool { return p.Name == own }) {
			readers++
		}
	}
	return readers > 1
}

func (e *entry) has(key string) bool { return edit.Path{key}.In(e.Node) != nil }

func (e *entry) set(what string, at edit.Path, value string) *repair {
	return newRepair(what, edit.Set(e.path.To(at...), edit.String(value)))
}

func (e *entry) repairRefusal(member string) *repair {
	switch {
	case e.dialect == nil:
		return nil
	case member == "transport" && e.Get("transport").Is(document.Object):
		return e.liftTransport()
	case slices.Contains([]string{"type", "transport", "transportType"}, member):
		return e.setType(member)
	case slices.Contains([]string{"url", "httpUrl", "serverUrl", "uri"}, member):
		return e.renameURL(member)
	case member == "command", member == "cmd":
		return cmp.Or(e.rename(member, e.dialect.CommandKey, nil), e.reshapeCommand())
	case member == "cwd" && e.plan.Command != "" && !e.has("cwd"):
		return e.set("start the server in the plugin's folder", edit.Path{"cwd"}, ".")
	}
	return e.retype(member)
}

// retype puts quotes around a number or a boolean where a string must stand, and takes them off a timeout.
func (e *entry) retype(member string) *repair {
	key, inner, nested := strings.Cut(member, ".")
	if n := (edit.Path{key, inner}).In(e.Node); nested && key != "oauth" && n.Is(document.Literal) {
		return e.set("make "+member+" a string", edit.Path{key, inner}, n.Text)
	}
	if n := e.Get(member); strings.Contains(member, "timeout") && n.Is(document.String) {
		if number, err := strconv.ParseUint(n.Text, 10, 32); err == nil {
			return newRepair("make "+member+" a number", edit.Set(e.path.To(member), edit.Literal(strconv.FormatUint(number, 10))))
		}
	}
	return nil
}

func (e *entry) setType(written string) *repair {
	spelling := e.dialect.Types[e.dialect.Transport(e.plan)]
	if spelling == "" || spelling == e.Get("type").Str() || e.Get("transport").Is(document.Object) {
		return nil
	}
	r := newRepair(fmt.Sprintf("set type to %q", spelling))
	if written != "type" {
		r.then(edit.Rename(e.path.To(written), "type"))
	}
	return r.then(edit.Set(e.path.To("type"), edit.String(spelling)))
}

func (e *entry) renameURL(written string) *repair {
	transport := e.dialect.Transport(e.plan)
	spelling, supported := e.dialect.Types[transport]
	key := e.dialect.KeyOfURL(transport)
	if !supported || e.has(key) || !e.has(written) {
		return nil
	}
	r := newRepair("rename "+written+" to "+key, edit.Rename(e.path.To(written), key))
	if written == "httpUrl" && spelling != "" { // the old key named the transport too
		r.then(edit.Set(e.path.To("type"), edit.String(spelling)))
	}
	return r
}

func (e *entry) liftTransport() *repair {
	members := e.Get("transport").Members()
	_, supported := e.dialect.Types[e.dialect.Transport(e.plan)]
	if !supported || slices.ContainsFunc(members, func(n *document.Node) bool { return e.has(n.Key) }) {
		return nil
	}
	r := newRepair("move the members of transport into the entry")
	for _, member := range members {
		r.then(edit.Set(e.path.To(member.Key), member))
	}
	return r.then(edit.Remove(e.path.To("transport")))
}

func (e *entry) repairIgnored(member string) *repair {
	switch {
	case e.dialect == nil || !e.has(member):
		return nil
	case member == "disabled", member == "enabled":
		return e.rename(member, e.dialect.OffKey, e.dialect.Switch(false))
	case slices.Contains([]string{"env", "envs", "environment"}, member):
		return e.rename(member, e.dialect.EnvKey, nil)
	case slices.Contains([]string{"headers", "http_headers", "env_http_headers", "bearer_token_env_var"}, member):
		return e.moveHeaders()
	}
	return nil
}

// rename also replaces the value, unless that is nil.
func (e *entry) rename(written, key string, value *document.Node) *repair {
	if key == "" || e.has(key) {
		return nil
	}
	r := newRepair("replace "+written+" with "+key, edit.Rename(e.path.To(written), key))
	if value != nil {
		r.then(edit.Set(e.path.To(key), value))
	}
	return r
}

// moveHeaders puts the headers from other clients' keys where this one reads them.
func (e *entry) moveHeaders() *repair {
	keys := []string{"http_headers", "env_http_headers", "bearer_token_env_var"}
	if e.dialect.CodexHeaders {
		keys = []string{"headers"}
	}
	var moved []dialect.Setting
	for _, key := range keys {
		for _, header := range headersUnder(e.Get(key)) {
			value, understood := asTemplate(header.Text)
			setting, err := e.dialect.Header(header.Key, value)
			if !understood || err != nil || !header.Is(document.String) || setting.Path.In(e.Node) != nil {
				return nil
			}
			moved = append(moved, setting)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	// Renaming keeps the layout and the comments.
	elsewhere := func(s dialect.Setting) bool { return s.Path[0] != "http_headers" }
	if !slices.ContainsFunc(moved, elsewhere) && !e.has("http_headers") {
		return e.rename("headers", "http_headers", nil)
	}
	r := newRepair("move the headers to the keys that " + e.dialect.Client + " reads")
	for _, setting := range moved {
		r.then(edit.Set(e.path.To(setting.Path...), setting.Value))
	}
	for _, key := range keys {
		r.then(edit.Remove(e.path.To(key)))
	}
	return r
}

// headersUnder writes the variables that Codex's keys name as references.
func headersUnder(n *document.Node) (headers []*document.Node) {
	switch {
	case n == nil:
		return nil
	case n.Key == "bearer_token_env_var":
		return append(headers, edit.Member("Authorization", edit.String("Bearer ${"+n.Text+"}")))
	case n.Key != "env_http_headers":
		return n.Members()
	}
	for _, header := range n.Members() {
		headers = append(headers, edit.Member(header.Key, edit.String("${"+header.Text+"}")))
	}
	return headers
}
