package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"mcplumb/pkg/internal/text"
)

// ParseJSON accepts comments and trailing commas, and says whether it met any.
// The root is nil when there is no value.
func ParseJSON(data []byte) (root *Node, lenient bool, _ *Error) {
	strict := jsonc.ToJSON(data)
	lenient = !bytes.Equal(strict, data)
	// Some clients end a comment there, and would read a server that is hidden here.
	for offset, r := range string(data) {
		if (r == '\u2028' || r == '\u2029') && strict[offset] == ' ' {
			return nil, lenient, errorAt(data, offset, "a comment holds a Unicode line separator; replace it with a line break")
		}
	}
	start := len(strict) - len(bytes.TrimLeft(strict, " \t\r\n"))
	if start == len(strict) {
		return nil, lenient, nil
	}
	if length, depth := text.ScanNesting(strict, 0, MaxDepth); depth > MaxDepth {
		return nil, lenient, errorAt(data, length-1, tooDeep())
	}
	if !json.Valid(strict) {
		return nil, lenient, describeJSONError(data, strict)
	}
	tree := jsonTree{lines: text.LineCounter{Data: strict}}
	value := gjson.ParseBytes(strict)
	value.Index = start
	root = tree.build(gjson.Result{}, value)
	if tree.values > maxValues {
		return nil, lenient, errorAt(data, tree.lines.Offset(), tooMany())
	}
	return root, lenient, nil
}

// HasTrailingComma tells one from a comment, which some clients allow alone.
func HasTrailingComma(data []byte) bool {
	// With no closing brackets, only the commas in comments are blanked.
	followed := strings.NewReplacer("}", "0", "]", "0").Replace(string(data))
	return bytes.Count(jsonc.ToJSON([]byte(followed)), []byte(",")) > bytes.Count(jsonc.ToJSON(data), []byte(","))
}

func describeJSONError(data, strict []byte) *Error {
	err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(strict, new(json.RawMessage)))
	if !ok || !strings.HasPrefix(err.Error(), "invalid character") {
		return errorAt(data, len(data), "not valid JSON: it ends too early")
	}
	// Go's message starts by quoting the character, which may be part of a secret.
	offset, message := min(int(err.Offset), len(data))-1, err.Error()
	_, context, _ := strings.Cut(message[len("invalid character 'x"):], "' ")
	context, _, _ = strings.Cut(context, " (")
	what := "character"
	if r, _ := utf8.DecodeRune(data[offset:]); r > unicode.MaxASCII || unicode.IsControl(r) {
		what = fmt.Sprintf("character %U", r)
	}
	return errorAt(data, offset, "not valid JSON: unexpected "+what+" "+context)
}

func jsonSpan(value gjson.Result) Span {
	// The root's raw text runs to the end of the file.
	return Span{value.Index, value.Index + len(strings.TrimRight(value.Raw, " \t\r\n"))}
}

type jsonTree struct {
	lines  text.LineCounter
	values int
}

func (t *jsonTree) build(key, value gjson.Result) *Node {
	n := &Node{Key: key.Str, Span: jsonSpan(value)}
	if key.Type == gjson.String {
		n.KeySpan = jsonSpan(key)
	}
	n.Line = t.lines.LineAt(cmp.Or(n.KeySpan, n.Span).Start)
	t.values++
	switch {
	case value.IsObject():
		n.Kind = Object
	case value.IsArray():
		n.Kind = List
	case value.Type == gjson.String:
		n.Kind, n.Text = String, value.Str
		return n
	case value.Type == gjson.Null:
		return n
	default:
		n.Kind, n.Text = Literal, value.Raw
		return n
	}
	value.ForEach(func(name, child gjson.Result) bool {
		n.Children = append(n.Children, t.build(name, child))
		return t.values <= maxValues
	})
	return n
}
