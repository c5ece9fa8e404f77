package shape

import "github.com/tidwall/gjson"

// Rewrite appends a value without white space, and leaves its keys and scalars to leaf.
// name is the nearest key above a scalar, and empty for a key.
func Rewrite(out []byte, name string, value gjson.Result, leaf func(out []byte, name string, scalar gjson.Result) []byte) []byte {
	if value.Type != gjson.JSON {
		return leaf(out, name, value)
	}
	brackets, comma := "[]", ""
	if value.IsObject() {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	value.ForEach(func(key, member gjson.Result) bool {
		out, comma = append(out, comma...), ","
		if value.IsObject() {
			out, name = append(leaf(out, "", key), ':'), key.Str
		}
		out = Rewrite(out, name, member, leaf)
		return true
	})
	return append(out, brackets[1])
}
