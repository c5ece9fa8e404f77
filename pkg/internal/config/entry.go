package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// maxEntryBytes keeps every server within the limit on a record.
const maxEntryBytes = 256 << 10

// Entry is one server as it was written, secrets included. [Entry.Server] is its public form.
type Entry struct {
	Name   string
	Source *record.Location

	plan record.Plan
	// trusted entries are the operator's own, and may run from anywhere.
	trusted bool
	// markedOff entries are switched off in a way that their client ignores.
	markedOff bool
	// secretHeaders were filled in from a secret, whatever their names suggest.
	secretHeaders []string
}

// entryReader turns one entry, in any client's dialect, into a plan.
type entryReader struct {
	*File
	Entry
	node *document.Node
	size int
	// fault is the first reason why the entry cannot be used.
	fault *record.Problem
}

func (f *File) newEntryReader(name string, n *document.Node, scope string) *entryReader {
	const maxName = 1000
	if len(name) > maxName {
		name = text.Bounded(name, maxName)
	}
	return &entryReader{File: f, node: n, Entry: Entry{Name: name, Source: f.location(n.Line, scope), trusted: f.personal}}
}

func (f *File) readEntry(name string, n *document.Node, scope string) Entry {
	r := f.newEntryReader(name, n, scope)
	if !n.Is(document.Object) {
		r.fail(record.ProblemEntry, n, "", "the entry is not an object")
		return r.finish()
	}
	r.flattenTransport()
	r.readDestination()
	r.readSwitch()
	r.noteUnplanned()
	for _, member := range n.Members() {
		if r.client.onlyKeys != nil && !slices.Contains(r.client.onlyKeys, member.Key) {
			r.refused(member, "", "refuses an entry with keys other than "+strings.Join(r.client.onlyKeys, ", "))
			break
		}
	}
	return r.finish()
}

// finish leaves an unusable entry active but without a destination, so that it
// fails the gate and nothing of it is ever contacted or started.
func (r *entryReader) finish() Entry {
	if r.fault != nil {
		r.plan = record.Plan{Transport: auto, Enabled: r.plan.Enabled, Problems: []record.Problem{*r.fault}}
		r.markedOff = false
	}
	return r.Entry
}

func (r *entryReader) fail(kind record.ProblemKind, at *document.Node, member, detail string) {
	if r.fault == nil {
		r.fault = new(newProblem(kind, at, member, detail))
	}
}

func (r *entryReader) note(kind record.ProblemKind, at *document.Node, member, detail string) {
	r.plan.Problems = appendProblem(r.plan.Problems, newProblem(kind, at, member, detail))
}

func (r *entryReader) refused(at *document.Node, member, what string) {
	r.note(record.ProblemClientRefuses, at, member, r.client.name+" "+what)
}

// flattenTransport lifts the members of a nested "transport" object, and of Zed's oldest "command".
func (r *entryReader) flattenTransport() {
	members := r.node.Children
	if nested := r.node.Get("transport"); nested.Is(document.Object) {
		members = slices.Concat(nested.Children, members)
		if r.client.name != genericClient {
			r.refused(nested, "transport", "does not read a nested transport object")
		}
	}
	if nested := r.node.Get("command"); nested.Get("path") != nil {
		program := *nested.Get("path")
		program.Key = "command"
		members = slices.Concat(members, nested.Children, []*document.Node{&program})
	}
	r.node = &document.Node{Kind: document.Object, Line: r.node.Line, Children: members}
}

// first finds the first of these keys that holds something.
func (r *entryReader) first(keys ...string) *document.Node {
	for _, key := range keys {
		if n := r.node.Get(key); n != nil && (!n.Is(document.String) || strings.TrimSpace(n.Text) != "") {
			return n
		}
	}
	return nil
}

func (r *entryReader) readDestination() {
	url := cmp.Or(r.first(r.client.urlKeys...), r.first("url", "httpUrl", "serverUrl", "uri"))
	command := r.first("command", "cmd")
	declared := r.declaredTransport()
	switch {
	case r.plan.SkipReason != "" && command == nil:
		r.plan.Transport = record.TransportNone
	case url != nil && command != nil:
		r.fail(record.ProblemTransportConflict, url, "", "it has both a command and a URL")
	case url != nil && declared == stdio, command != nil && (declared != stdio && declared != "" || r.plan.SkipReason != ""):
		r.fail(record.ProblemTransportConflict, r.node.Get("type"), "type", "the type does not match the rest of the entry")
	case url != nil:
		r.readRemote(url, declared)
	case command != nil:
		r.readCommand(command)
	default:
		r.readBare()
	}
}

// readBare handles an entry with neither a command nor a URL, which some clients give a meaning.
func (r *entryReader) readBare() {
	r.plan.Transport = record.TransportNone
	switch {
	case r.client.name == "zed" && (r.node.Get("settings") != nil || r.node.Get("source").Str() == "extension"):
		r.plan.SkipReason = "a Zed extension provides this server"
	case r.node.Get("uses") != nil:
		r.plan.SkipReason = "a hub reference cannot be resolved offline"
	case r.client.name == openCodeClient && len(r.node.Children) == 1 && r.first("enabled", "disabled") != nil:
		r.plan.SkipReason = "the entry only switches a server that is defined elsewhere"
	default:
		r.fail(record.ProblemTransportMissing, r.node, "", "it has neither a command nor a URL")
	}
}

// declaredTransport is empty when the entry does not say.
func (r *entryReader) declaredTransport() record.Transport {
	n := r.first("type")
	if legacy := r.first("transport", "transportType"); n == nil && legacy.Is(document.String) && r.client.name != "cline" {
		n = legacy
	}
	if n == nil {
		return ""
	}
	if len(r.client.types) > 0 && !slices.Contains(r.client.types, n.Text) {
		r.refused(n, n.Key, "accepts only the types "+strings.Join(r.client.types, ", "))
	}
	switch strings.ToLower(strings.Join(strings.FieldsFunc(n.Text, func(r rune) bool { return strings.ContainsRune("-_ ", r) }), "")) {
	case "stdio", "local":
		return stdio
	case "http", "streamablehttp", "streamable", "httpurl":
		return http
	case "sse":
		return sse
	case "remote":
		return auto
	case "ws", "websocket":
		r.plan.SkipReason = "WebSocket is not a standard MCP transport"
	case "builtin", "platform", "frontend", "inlinepython", "sdk":
		r.plan.SkipReason = "the server runs inside its client"
	default:
		r.fail(record.ProblemEntry, n, n.Key, "the type is not one that any client knows")
	}
	return ""
}

func (r *entryReader) readSwitch() {
	for _, setting := range []struct{ key, off string }{{"disabled", "true"}, {"enabled", "false"}} {
		switch n := r.node.Get(setting.key); {
		case n == nil:
		case !n.Is(document.Literal) || n.Text != "true" && n.Text != "false":
			r.fail(record.ProblemEntry, n, n.Key, "it must be true or false")
		case n.Text != setting.off:
		case slices.Contains(r.client.ignores, n.Key):
			r.markedOff = true
			r.note(record.ProblemIgnored, n, n.Key, r.client.name+" does not switch a server off this way")
		default:
			r.plan.Enabled = new(false)
		}
	}
}

// noteUnplanned covers the settings that never enter a plan.
func (r *entryReader) noteUnplanned() {
	for _, key := range []string{"headersHelper", "http_headers_helper"} {
		if n := r.first(key); n != nil {
			r.note(record.ProblemNotApplied, n, key, "the helper command is never run, so its headers are not sent")
		}
	}
	if n := r.first("envFile"); n != nil {
		r.note(record.ProblemNotApplied, n, "envFile", "the file is never read, so its variables are not set")
	}
	r.noteSecrets("oauth")
	r.noteSecrets("auth")
}

// noteSecrets reports the secrets in an object that is left out of the plan.
func (r *entryReader) noteSecrets(key string) {
	for _, n := range r.node.Get(key).Members() {
		if value, _ := r.translate(n.Text, r.client.variables); secret.Named(n.Key, value, true).Credential {
			r.note(record.ProblemSecret, n, key+"."+n.Key, "")
		}
	}
}

// value reads a scalar as a template.
func (r *entryReader) value(n *document.Node, member string, variables syntax) string {
	if !n.IsScalar() || strings.Contains(n.Text, "\x00") {
		r.fail(record.ProblemEntry, cmp.Or(n, r.node), member, "it must be a string, without NUL characters")
		return ""
	}
	if !r.reserve(n, len(n.Text)+len(member)) {
		return ""
	}
	value, foreign := r.translate(n.Text, variables)
	if !r.reserve(n, len(value)-len(n.Text)) {
		return ""
	}
	if foreign {
		r.note(record.ProblemVariableSyntax, n, member, r.client.name+" does not expand a variable written this way")
	}
	if secret.Placeholder(n.Text) {
		r.note(record.ProblemPlaceholder, n, member, "it holds a placeholder")
	}
	return value
}

// reserve adds to the size of the entry, and fails it once that is over the limit.
func (r *entryReader) reserve(n *document.Node, more int) bool {
	if r.size += more; r.size > maxEntryBytes {
		r.fail(record.ProblemEntry, n, "", fmt.Sprintf("the entry is over the limit of %d KiB", maxEntryBytes>>10))
	}
	return r.size <= maxEntryBytes
}

// object gives the members of a setting that must be an object.
func (r *entryReader) object(n *document.Node) []*document.Node {
	if n != nil && !n.Is(document.Object) {
		r.fail(record.ProblemEntry, n, n.Key, "it must be an object")
	}
	return n.Members()
}

// list gives the items of a setting that must be a list.
func (r *entryReader) list(n *document.Node) []*document.Node {
	if n != nil && !n.Is(document.List) {
		r.fail(record.ProblemEntry, n, n.Key, "it must be a list")
	}
	return n.Items()
}

func argumentName(index int) string { return "args." + strconv.Itoa(index) }
