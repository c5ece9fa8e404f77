// Package calls reads the file of plan --calls.
package calls

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/match"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// The bounds on a file, since its calls are repeated in each server's record.
const (
	maxCalls = 500
	maxBytes = 1 << 20
)

// File is a list of calls, and which of them some server has been given.
type File struct {
	name    string
	entries []entry
}

type entry struct {
	record.PlannedCall
	// server is a name or a glob.
	server  string
	line    int
	matched bool
}

// Read reads the file, if one is named, and adds the calls that were typed after --call.
func Read(name string, typed []string) (*File, error) {
	file := &File{name: name}
	if name != "" {
		raw, err := document.ReadInput(name, maxBytes)
		if err != nil {
			return nil, fmt.Errorf("--calls: %w", err)
		}
		var mistake *document.Error
		if file.entries, mistake = parse(name, raw); mistake != nil {
			return nil, fmt.Errorf("%s:%d: %s", name, mistake.Line, mistake.Cause)
		}
	}
	for _, flag := range typed {
		call, err := planning.TypedCall(flag)
		if err != nil {
			return nil, err
		}
		var r reader
		arguments, _, _ := document.ParseJSON(call.Arguments) // TypedCall has validated it
		if r.arguments(arguments, false); r.Err != nil {
			return nil, fmt.Errorf("--call: %s", r.Err.Cause)
		}
		file.entries = append(file.entries, entry{PlannedCall: call, server: "*", matched: true})
	}
	return file, nil
}

// For returns the calls of a server, in the order of the file.
func (f *File) For(server string) (calls []record.PlannedCall) {
	for i := range f.entries {
		if e := &f.entries[i]; e.server == server || match.Match(server, e.server) {
			e.matched = true
			calls = append(calls, e.PlannedCall)
		}
	}
	return calls
}

// Unmatched refuses each entry that For gave to no server, since a misspelt name must not leave a gate open.
func (f *File) Unmatched() error {
	var unmatched []error
	for _, e := range f.entries {
		if !e.matched {
			unmatched = append(unmatched, fmt.Errorf("%s:%d: server %.80q matches no server that is switched on", f.name, e.line, e.server))
		}
	}
	return errors.Join(unmatched...)
}

func parse(name string, raw []byte) (entries []entry, mistake *document.Error) {
	data, mistake := document.Decode(raw)
	if mistake != nil {
		return nil, mistake
	}
	root, mistake := parseTree(name, data)
	if mistake != nil {
		return nil, mistake
	}
	var r reader
	if root.Is(document.Object) {
		r.Mapping(root, "calls")
	}
	items, size := r.List(root.Get("calls")), 0
	for _, item := range items {
		e := r.entry(item)
		entries = append(entries, e)
		size += len(e.String())
	}
	switch {
	case r.Err != nil:
		return nil, r.Err
	case len(items) == 0:
		return nil, document.ErrorOnLine(1, `no calls; list them under "calls:"`)
	case len(items) > maxCalls || size > maxBytes: // aliases may stand for far more than the file holds
		return nil, document.ErrorOnLine(1, fmt.Sprintf("more than the limit of %d calls, or of 1 MiB", maxCalls))
	}
	return entries, nil
}

func parseTree(name string, data []byte) (root *document.Node, mistake *document.Error) {
	if extension := strings.ToLower(filepath.Ext(name)); json.Valid(data) || extension == ".json" || extension == ".jsonc" {
		root, _, mistake = document.ParseJSON(data)
		return root, mistake
	}
	root, mistake = document.ParseYAML(data)
	if mistake != nil && unquotedExpect().Match(data) {
		mistake.Cause += `; an expect needs single quotes around it if it starts with [ or {, or holds ": "`
	}
	if mistake != nil && unquotedReference().Match(data) {
		mistake.Cause += "; between braces or brackets, a ${NAME} needs quotes around it"
	}
	return root, mistake
}

var unquotedReference = text.Pattern(`[\[{,][^'"\n]*\$\{`)

// unquotedExpect finds jq that YAML takes for a list or a mapping.
var unquotedExpect = text.Pattern(`(?m)^[ -]*expect: +(?:[\[{]|[^'"\s|>][^#\n]*: )`)

// reader keeps the first mistake in the file.
type reader struct{ document.Strict }

func (r *reader) refuse(n *document.Node, format string, args ...any) {
	r.Check(n, fmt.Errorf(format, args...))
}

func (r *reader) entry(n *document.Node) entry {
	for _, member := range r.Mapping(n, "tool", "resource", "prompt", "server", "arguments", "answers", "expect", "expectError", "mutates", "within") {
		switch {
		case member.Key == "arguments" || member.Key == "answers":
			if !member.Is(document.Object) {
				r.refuse(member, "%s must be a mapping from names to values, such as {city: Oslo}", member.Key)
			}
		// An empty expect or server would silently check less, or call more.
		case member.Is(document.Null) || member.IsScalar() && strings.TrimSpace(member.Text) == "":
			r.refuse(member, "%s is empty", member.Key)
		case !member.IsScalar():
			r.refuse(member, "%s takes one value; put it in quotes if it starts with [ or {", member.Key)
		}
	}
	e := entry{line: n.Line, server: cmp.Or(r.Text(n.Get("server")), "*"), PlannedCall: record.PlannedCall{
		Tool: r.Text(n.Get("tool")), Resource: r.Text(n.Get("resource")), Prompt: r.Text(n.Get("prompt")),
		Expect: r.expression(n.Get("expect")), WithinMillis: r.millis(n.Get("within")),
		ExpectError: r.flag(n.Get("expectError")), Mutates: r.flag(n.Get("mutates")),
	}}
	if answers := n.Get("answers"); answers != nil {
		e.Answers = r.arguments(answers, false)
	}
	switch arguments := n.Get("arguments"); {
	case e.Target() == "" || e.Target() != e.Tool+e.Resource+e.Prompt:
		r.refuse(n, "a call needs exactly one of tool, resource and prompt")
	case e.Tool == "" && (e.ExpectError || e.Mutates):
		r.refuse(n, "expectError and mutates are for tools only")
	case e.Resource != "" && arguments != nil:
		r.refuse(arguments, "a resource takes no arguments; write them into its URI")
	case e.Resource != "":
		r.refuseCredentials(n.Get("resource"), "")
	case arguments != nil:
		e.Arguments = r.arguments(arguments, e.Prompt != "")
	}
	return e
}

func (r *reader) expression(n *document.Node) string {
	source := r.Text(n)
	if source == "" {
		return ""
	}
	if secret.InCall("", source) {
		r.refuse(n, "expect holds what looks like a credential, and it is shown in the plan and every report")
	}
	if _, err := jq.Compile(source); err != nil {
		r.refuse(n, `expect is not valid jq: %v; strings take double quotes, and in YAML " #" starts a comment unless the whole expect is in single quotes`, err)
	}
	return source
}

func (r *reader) flag(n *document.Node) bool {
	if n != nil && (!n.Is(document.Literal) || n.Text != "true" && n.Text != "false") {
		r.refuse(n, "%s must be true or false", n.Key)
	}
	return n.Str() == "true"
}

func (r *reader) millis(n *document.Node) float64 {
	if n == nil {
		return 0
	}
	within, err := time.ParseDuration(r.Text(n))
	if err != nil || within < time.Millisecond || within > spec.MaxCallTime {
		r.refuse(n, "within must be a time from 1ms to 5m with its unit, such as 500ms or 2s")
	}
	return record.Millis(within)
}
