package document

import (
	"strings"
	"testing"
)

func parseJSON(data []byte) (*Node, *Error) {
	root, _, err := ParseJSON(data)
	return root, err
}

func TestEverySyntaxGivesTheSameTree(t *testing.T) {
	for _, c := range []struct {
		parse          func([]byte) (*Node, *Error)
		text           string
		keySpan, value string
	}{
		{parseJSON, " {\"a\": { // note\n\"é\": \"x\\ty\",\n\"list\": [1, true,]}}\n", `"é"`, `"x\ty"`},
		{ParseYAML, "a:\n  é: \"x\\ty\"\n  list: [1, True]\n", "", ""},
		{ParseTOML, "[a]\n'é' = \"x\\ty\"\nlist = [1, true]\n", `'é'`, `"x\ty"`},
	} {
		root, err := c.parse([]byte(c.text))
		if err != nil {
			t.Fatalf("%q: %v", c.text, err)
		}
		n, list := root.Get("a", "é"), root.Get("a", "list")
		if !n.Is(String) || n.Text != "x\ty" || n.Line != 2 || list.Line != 3 || !list.Names()["true"] || root.Get("a", "none", "b") != nil {
			t.Errorf("%q: got %+v and %+v", c.text, n, list)
		}
		if key, value := c.text[n.KeySpan.Start:n.KeySpan.End], c.text[n.Span.Start:n.Span.End]; key != c.keySpan || value != c.value {
			t.Errorf("%q: the spans cover %q and %q", c.text, key, value)
		}
	}
}

func TestErrorsGiveTheLineAndNeverQuoteTheText(t *testing.T) {
	for _, c := range []struct {
		parse       func([]byte) (*Node, *Error)
		text, cause string
	}{
		{parseJSON, "{\n\"a\": hunter2}", "not valid JSON"},
		{parseJSON, "\n" + strings.Repeat("[", 100), "nested deeper"},
		{ParseYAML, "a: b\nc: *hunter2\n", "no anchor"},
		{ParseTOML, "a = 1\na = 'hunter2'\n", "defined twice"},
	} {
		_, err := c.parse([]byte(c.text))
		if err == nil || err.Line != 2 || !strings.Contains(err.Cause, c.cause) || strings.Contains(err.Cause, "hunter2") {
			t.Errorf("%q: got %v, want %q on line 2", c.text, err, c.cause)
		}
	}
}
