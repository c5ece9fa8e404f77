package calls

import (
	"cmp"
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
		name := member.Key
		if strings.EqualFold(name, "value") { // as in a list of headers
			name = cmp.Or(n.Get("name"), n.Get("key"), n.Get("Name"), n.Get("Key")).Str()
		}
		if asText {
			r.refuseCredentials(member, name)
			values[member.Key] = r.Text(member)
		} else {
			values[member.Key] = r.value(member, name)
		}
	}
	encoded, _ := json.Marshal(values) // each literal in it is valid JSON
	return encoded
}

func (r *reader) value(n *document.Node, name string) any {
	r.refuseCredentials(n, name)
	switch n.Kind {
	case document.Object:
		return r.arguments(n, false)
	case document.List:
		items := []any{}
		for i, item := range n.Children {
			if i > 0 && strings.HasPrefix(n.Children[i-1].Str(), "--") { // as in a command line
				r.refuseCredentials(item, n.Children[i-1].Str())
			}
			items = append(items, r.value(item, name))
		}
		return items
	case document.String:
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

func (r *reader) refuseCredentials(n *document.Node, name string) {
	if secret.InCall(name, n.Text) {
		r.refuse(n, "this value looks like a credential, and a call is shown in the plan and every report; write '${NAME}' in its place, and pass --allow-env NAME")
	}
}
