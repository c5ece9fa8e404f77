package act

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
)

// The bounds on a result that is printed.
const (
	maxResultLines  = 1000
	maxResultString = 8 << 10
)

// ShowResult prints a call's result, which is JSON, with credentials masked.
func (t *Target) ShowResult(tool, result string) {
	lines := strings.Split(strings.TrimSpace(gjson.Get(t.maskJSON("", result), "@pretty").Raw), "\n")
	t.Say("%s returned:", text.Bounded(tool, 80))
	for _, line := range lines[:min(len(lines), maxResultLines)] {
		t.Say("%s", line)
	}
	if more := len(lines) - maxResultLines; more > 0 {
		t.Say("and %s more", text.Plural(more, "line"))
	}
}

// ShowValue prints the start of the JSON that a jq path leads to.
func (t *Target) ShowValue(what, path, value string) {
	name := strings.Trim(path[strings.LastIndexAny(path, ".[")+1:], `"]?`)
	t.Say("%s: %s", what, text.Bounded(t.maskJSON(name, value), maxErrorLength))
}

// maskJSON masks the credentials that were sent, and whatever looks like one by its form or its member's name.
func (t *Target) maskJSON(name, value string) string {
	return string(t.appendMasked(nil, name, gjson.Parse(value)))
}

func (t *Target) appendMasked(out []byte, name string, value gjson.Result) []byte {
	switch {
	case value.Type == gjson.String:
		out, _ = jsontext.AppendQuote(out, t.maskString(name, value.Str)) // it repairs invalid UTF-8
		return out
	case value.Type == gjson.Number && t.maskString(name, value.Raw) != value.Raw:
		return append(out, `"`+template.Mask+`"`...)
	case value.Type != gjson.JSON:
		return append(out, value.Raw...)
	}
	out, comma := append(out, value.Raw[0]), ""
	value.ForEach(func(key, member gjson.Result) bool {
		out, comma = append(out, comma...), ","
		if value.IsObject() {
			name = key.Str
			out = append(t.appendMasked(out, "", key), ':')
		}
		out = t.appendMasked(out, name, member)
		return true
	})
	if value.IsObject() {
		return append(out, '}')
	}
	return append(out, ']')
}

func (t *Target) maskString(name, value string) string {
	// What is searched reaches past what is shown, so that no credential is cut in two first.
	value = maskFragments(value[:min(len(value), 2*maxResultString)], slices.DeleteFunc(slices.Clone(t.sent.all()), tooShort))
	return text.Bounded(secret.MaskInCall(name, value), maxResultString)
}

func tooShort(sent string) bool { return len(sent) < minSecretBytes }
