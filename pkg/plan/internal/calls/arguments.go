package calls

import (
	"encoding/json"
	"strings"
	"time"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
)

// arguments returns a mapping as JSON. A prompt's arguments are all strings.
func (r *reader) arguments(n *document.Node, asText bool) json.RawMessage {
	values := map[string]any{}
	for _, member := range r.Mapping(n) {
		if asText {
			r.refuseCredentials(member)
			values[member.Key] = r.Text(member)
		} else {
			values[member.Key] = r.value(member)
		}
	}
	encoded, _ := json.Marshal(values) // each literal in it is valid JSON
	return encoded
}

func (r *reader) value(n *document.Node) any {
	switch n.Kind {
	case document.Object:
		return r.arguments(n, false)
	case document.List:
		items := []any{}
		for _, item := range n.Children {
			items = append(items, r.value(item))
		}
		return items
	case document.String:
		r.refuseCredentials(n)
		return n.Text
	case document.Literal:
		return r.literal(n)
	}
	return nil
}

// literal keeps a number's digits, and a date as text. It refuses what only YAML
// reads as a number: 01234 and +4712345678 are more likely meant as text.
func (r *reader) literal(n *document.Node) any {
	if json.Valid([]byte(n.Text)) {
		return json.RawMessage(n.Text)
	}
	if _, err := time.Parse(time.DateOnly, n.Text[:min(len(n.Text), len(time.DateOnly))]); err != nil {
		r.refuse(n, "this value is not a number as JSON writes one; write it so, or put it in quotes if it is text")
	}
	return n.Text
}

// refuseCredentials looks only for marked tokens and logins in URLs. Each word is
// passed as an id, since random-looking ids are what calls are made of.
func (r *reader) refuseCredentials(n *document.Node) {
	for word := range strings.FieldsSeq(n.Text) {
		if secret.Named("id", word, true).Credential {
			r.refuse(n, "this value holds what looks like a credential, and a call is shown in the plan and every report; send credentials with --header")
		}
	}
}
