package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/record"
)

// first finds the first of these keys that holds something.
func (r *entryReader) first(keys ...string) *document.Node {
	for _, key := range keys {
		if n := r.node.Get(key); n != nil && (!n.Is(document.String) || strings.TrimSpace(n.Text) != "") {
			return n
		}
	}
	return nil
}

// value reads a scalar as a template.
func (r *entryReader) value(n *document.Node, member string, variables clients.Syntax) string {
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
		r.note(record.ProblemVariableSyntax, n, member, r.client.Name+" does not expand a variable written this way")
	} else if mistake := r.mistakenVariable(n.Text, variables); mistake != "" {
		r.note(record.ProblemVariableSyntax, n, member, r.client.Name+" "+mistake)
	}
	if secret.Placeholder(n.Text) {
		r.note(record.ProblemPlaceholder, n, member, "it holds a placeholder")
	} else {
		r.notePersonalPath(n, member)
		r.noteOwnPreload(n, member)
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
