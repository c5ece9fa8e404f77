package act

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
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
	return string(shape.Rewrite(nil, name, gjson.Parse(value), t.appendMasked))
}

func (t *Target) appendMasked(out []byte, name string, scalar gjson.Result) []byte {
	switch {
	case scalar.Type == gjson.String:
		out, _ = jsontext.AppendQuote(out, t.maskString(name, scalar.Str)) // it repairs invalid UTF-8
		return out
	case scalar.Type == gjson.Number && t.maskString(name, scalar.Raw) != scalar.Raw:
		return append(out, `"`+template.Mask+`"`...)
	}
	return append(out, scalar.Raw...)
}

func (t *Target) maskString(name, value string) string {
	// What is searched reaches past what is shown, so that no credential is cut in two first.
	value = value[:min(len(value), 2*maxResultString)]
	value = maskFragments(value, slices.DeleteFunc(t.sent.formsFor(value), tooShort))
	// Say escapes what is left to escape once the string is JSON. Doing it here would double the backslashes.
	shown := []rune(secret.MaskInCall(name, value))
	if len(shown) > maxResultString {
		shown = append(shown[:maxResultString-1], '…')
	}
	return string(shown)
}

func tooShort(sent string) bool { return len(sent) < minSecretBytes }
