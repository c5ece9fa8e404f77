package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/shell"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// These keep every server within the limit on a record.
const (
	maxEntryBytes = 256 << 10
	maxName       = 1000
)

// Entry is one server as it was written, secrets included. [Entry.Server] is its public form.
type Entry struct {
	Name   string
	Source *record.Location
	// Path holds the keys from the top of the document to the entry, a list's index in decimal.
	// It is nil for an entry that is no member of a container.
	Path []string

	plan  record.Plan
	cells []cell
	// trusted entries are the operator's own, and may run from anywhere.
	trusted bool
	// off says how the entry is switched off, if that may not keep a client from running it.
	off doubtfulSwitch
	// own entries are meant for this machine.
	own bool
	// stopped is a fault of its surroundings that keeps its client from loading it, and stopsAll marks the entry that is such a fault.
	stopped  string
	stopsAll bool
	// elsewhere says why it does not apply here, and unchecked why else it is not to be started. offWhere names the list that switches it off.
	elsewhere, unchecked, offWhere string
	// bridge is the command line of a bridge that is planned as the server behind it.
	bridge      []string
	packageJSON func() *document.Node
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
	if len(name) > maxName {
		name = text.Bounded(name, maxName)
	}
	entry := Entry{Name: name, Source: f.location(n.Line, scope), trusted: f.personal, own: f.personal, packageJSON: f.packageJSON}
	return &entryReader{File: f, Entry: entry, node: n}
}

func (f *File) readEntry(name string, n *document.Node, g group) Entry {
	r := f.newEntryReader(name, n, g.scope)
	r.stopped, r.elsewhere = g.stopped, g.elsewhere
	if !n.Is(document.Object) {
		r.fail(record.ProblemEntry, n, "", "the entry is not an object")
		r.switchOffByName(g)
		r.applyLoader()
		return r.finish()
	}
	r.cells = memberCells(n)
	r.flattenTransport()
	r.readDestination()
	r.readSwitch(g)
	r.noteUnplanned()
	r.noteForeignKeys()
	for _, member := range n.Members() {
		if r.client.OnlyKeys != nil && !slices.Contains(r.client.OnlyKeys, member.Key) {
			r.refused(member, "", "refuses an entry with keys other than "+strings.Join(r.client.OnlyKeys, ", "))
			break
		}
	}
	r.applyLoader()
	return r.finish()
}

// finish leaves an unusable entry active but without a destination, so that it
// fails the gate and nothing of it is ever contacted or started.
func (r *entryReader) finish() Entry {
	if r.fault != nil {
		r.plan = record.Plan{Transport: auto, Enabled: r.plan.Enabled, Problems: []record.Problem{*r.fault}}
		if r.off == unconfirmedSwitch && !r.writesDeniedCommand() {
			r.plan.Enabled = new(false)
		}
		r.off, r.bridge = noSwitch, nil
	}
	return r.Entry
}

// writesDeniedCommand looks at the command of a faulty entry, which a lenient client may run all the same.
func (r *entryReader) writesDeniedCommand() bool {
	written := record.Plan{Transport: stdio, Command: r.node.Get("command").Str()}
	for _, arg := range r.node.Get("args").Items() {
		written.Args = append(written.Args, arg.Text)
	}
	return planning.Denied(&written)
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
	problem := newProblem(record.ProblemClientRefuses, at, member, r.client.Name+" "+what)
	problem.Certain = r.isCertain() && r.stopped == "" // under a wrong key, the client never sees it
	if !slices.ContainsFunc(r.plan.Problems, func(p record.Problem) bool { return isRefusal(p) && p.Member == problem.Member }) {
		r.plan.Problems = appendProblem(r.plan.Problems, problem)
	}
}

// flattenTransport lifts the members of a nested "transport" object, and of Zed's oldest "command".
func (r *entryReader) flattenTransport() {
	members := r.node.Children
	if nested := r.node.Get("transport"); nested.Is(document.Object) {
		members = slices.Concat(nested.Children, members)
		if !slices.Contains([]string{genericClient, clineClient}, r.client.Name) && !r.isOldContinueConfig() {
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

func (r *entryReader) readDestination() {
	url := cmp.Or(r.first(r.client.URLKeys...), r.first("url", "httpUrl", "serverUrl", "uri"))
	command := r.first("command", "cmd")
	declared := r.declaredTransport()
	if l := r.loader(); l != nil && l.Prefers != "" && url != nil && command != nil && declared == "" && !r.writesDeniedCommand() {
		if l.Prefers == "url" {
			r.note(record.ProblemIgnored, command, "command", r.client.Name+" connects to the URL, and does not start the command")
			command = nil
		} else {
			r.note(record.ProblemIgnored, url, url.Key, r.client.Name+" starts the command, and does not connect to the URL")
			url = nil
		}
	}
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
	case r.client.Name == "zed" && (r.node.Get("settings") != nil || r.node.Get("source").Str() == "extension"):
		r.plan.SkipReason = "a Zed extension provides this server"
	case r.client.Name != listClient && r.node.Get("args") == nil && r.blankURL() != nil:
		r.plan.SkipReason = "the URL is not configured"
		if r.client.Name != claudeCodeClient { // only Claude Code gives that a meaning
			r.note(record.ProblemPlaceholder, r.blankURL(), "url", "it is empty")
		}
	case r.node.Get("uses") != nil:
		r.plan.SkipReason = "a hub reference cannot be resolved offline"
	case r.client.Name == openCodeClient && r.holdsOnly("enabled", "disabled"):
		r.plan.SkipReason = "the entry only switches a server that is defined elsewhere"
	case r.client.Name == codexClient && !r.personal && r.holdsOnly(codexOverrides...):
		r.plan.SkipReason = record.SkipAdjusts
	default:
		r.fail(record.ProblemTransportMissing, r.node, "", "it has neither a command nor a URL")
	}
}

// codexOverrides are what a project may set for a server of the user's own config, with which Codex merges it.
var codexOverrides = []string{
	"enabled", "required", "enabled_tools", "disabled_tools", "tools", "default_tools_approval_mode", "startup_timeout_sec", "tool_timeout_sec",
}

func (r *entryReader) holdsOnly(keys ...string) bool {
	isOther := func(n *document.Node) bool { return !slices.Contains(keys, n.Key) }
	return len(r.node.Children) > 0 && !slices.ContainsFunc(r.node.Children, isOther)
}

// blankURL finds the URL key of an entry in which none has a value.
func (r *entryReader) blankURL() *document.Node {
	return cmp.Or(r.node.Get("url"), r.node.Get("httpUrl"), r.node.Get("serverUrl"), r.node.Get("uri"))
}

// declaredTransport is empty when the entry does not say.
func (r *entryReader) declaredTransport() record.Transport {
	n := r.first("type")
	if legacy := r.first("transport", "transportType"); n == nil && legacy.Is(document.String) && r.client.Name != clineClient {
		n = legacy
	}
	if n == nil {
		return ""
	}
	if len(r.client.Types) > 0 && !slices.Contains(r.client.Types, n.Text) {
		r.refused(n, n.Key, "accepts only the types "+strings.Join(r.client.Types, ", "))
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

// noteUnplanned covers the settings that never enter a plan.
func (r *entryReader) noteUnplanned() {
	for _, key := range []string{"headersHelper", "http_headers_helper"} {
		if n := r.first(key); n != nil {
			r.note(record.ProblemNotApplied, n, key, "the helper command is never run, so its headers are not sent")
			for _, reason := range shell.ScriptRisks(n.Text) { // the client does run it
				r.note(record.ProblemWithheldRisk, n, reason, key)
			}
		}
	}
	if n := r.first("envFile"); n != nil {
		r.envFiles = append(r.envFiles, filepath.Base(n.Text))
		r.note(record.ProblemNotApplied, n, "envFile", "the file is never read, so its variables are not set")
	}
	r.noteUnreadSecrets()
}
