package config

import (
	"bytes"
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

// parseJSON accepts comments and trailing commas, and says whether it met any.
func parseJSON(data []byte) (root *node, lenient bool, _ *syntaxError) {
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
	if length, depth := text.ScanNesting(strict, 0, maxDepth); depth > maxDepth {
		return nil, lenient, errorAt(data, length-1, tooDeep())
	}
	if !json.Valid(strict) {
		return nil, lenient, describeJSONError(data, strict)
	}
	tree := jsonTree{lines: text.LineCounter{Data: strict}}
	value := gjson.ParseBytes(strict)
	value.Index = start
	root = tree.build(value, "", start)
	if tree.values > maxValues {
		return nil, lenient, errorAt(data, tree.lines.Offset(), tooMany())
	}
	return root, lenient, nil
}

func describeJSONError(data, strict []byte) *syntaxError {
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

type jsonTree struct {
	lines  text.LineCounter
	values int
}

func (t *jsonTree) build(value gjson.Result, key string, offset int) *node {
	n := &node{key: key, line: t.lines.LineAt(offset)}
	t.values++
	switch {
	case value.IsObject():
		n.kind = objectNode
	case value.IsArray():
		n.kind = listNode
	case value.Type == gjson.String:
		n.kind, n.text = stringNode, value.Str
		return n
	case value.Type == gjson.Null:
		return n
	default:
		n.kind, n.text = literalNode, value.Raw
		return n
	}
	value.ForEach(func(name, child gjson.Result) bool {
		offset := child.Index
		if n.kind == objectNode {
			offset = name.Index
		}
		n.children = append(n.children, t.build(child, name.Str, offset))
		return t.values <= maxValues
	})
	return n
}
