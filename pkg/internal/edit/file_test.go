package edit

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcplumb/pkg/internal/document"
)

func open(t *testing.T, name, content string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func at(dotted string) Path { return strings.Split(dotted, ".") }

type change func(*File) error

func set(path string, value *document.Node) change {
	return func(f *File) error { return f.Apply(Set(at(path), value)) }
}

func add(path string, value *document.Node) change {
	return func(f *File) error { return f.Apply(Append(at(path), value)) }
}

func prepend(path string, value *document.Node) change {
	return func(f *File) error { return f.Apply(Insert(at(path), 0, value)) }
}

func remove(path string) change { return func(f *File) error { return f.Apply(Remove(at(path))) } }

func rename(path, key string) change {
	return func(f *File) error { return f.Apply(Rename(at(path), key)) }
}

var (
	x     = String("x")
	entry = Object(Member("k", x), Member("l", Strings("1")))
)

func TestEditsKeepTheRest(t *testing.T) {
	for _, c := range []struct {
		name, before string
		change       change
		after        string
	}{
		{"a.json", "", set("a.b", x), "{\n  \"a\": {\n    \"b\": \"x\"\n  }\n}\n"},
		{"a.json", "// top", set("a", x), "// top\n{\n  \"a\": \"x\"\n}\n"},
		{"a.json", "{\n\t\"a\": 1 // one\n}", set("b", entry), "{\n\t\"a\": 1, // one\n\t\"b\": {\n\t\t\"k\": \"x\",\n\t\t\"l\": [\"1\"]\n\t}\n}"},
		{"a.json", "{\n \"a\": 1,\n}", set("b", x), "{\n \"a\": 1,\n \"b\": \"x\",\n}"},
		{"a.json", "{\n  \"a\": { // none\n  }\n}", set("a.b", x), "{\n  \"a\": { // none\n    \"b\": \"x\"\n  }\n}"},
		{"a.json", `{"a": {"b": 1}}`, set("a.c", entry), `{"a": {"b": 1, "c": {"k": "x", "l": ["1"]}}}`},
		{"a.json", `{"a": [/* c */ "y"]}`, prepend("a", x), `{"a": [/* c */ "x", "y"]}`},
		{"a.json", `{"a": [1, 2, 3]}`, remove("a.1"), `{"a": [1, 3]}`},
		{"a.json", `{"a": [1, 2]}`, remove("a.1"), `{"a": [1]}`},
		{"a.json", "{\n  \"a\": 1, // one\n  \"b\": 2\n}", remove("b"), "{\n  \"a\": 1 // one\n}"},
		{"a.json", "{\"a\": [\n  1\n]}", remove("a.0"), `{"a": []}`},
		{"a.json", `{"a" : 1.50}`, rename("a", "b"), `{"b" : 1.50}`},

		{"a.yaml", "# top\n", add("a", entry), "# top\na:\n  - k: x\n    l:\n      - \"1\"\n"},
		{"a.yaml", "a: [] # none\nb: 1\n", add("a", x), "a: # none\n  - x\nb: 1\n"},
		{"a.yaml", "a:\nb: 1\n", add("a", x), "a:\n  - x\nb: 1\n"},
		{"a.yaml", "a:\n- y # why\n\n# next\nb: 1", add("a", x), "a:\n- y # why\n- x\n\n# next\nb: 1"},
		{"a.yaml", "a:\n  - é: |\n      text\n\n      more\nb: 1\n", set("a.0.c", x), "a:\n  - é: |\n      text\n\n      more\n    c: x\nb: 1\n"},
		{"a.yaml", "é: 'y' # c\n", set("é", String("it's")), "é: 'it''s' # c\n"},
		{"a.yaml", "a: [y, z] # c\n", remove("a.0"), "a: [z] # c\n"},
		{"a.yaml", "a:\n  # first\n  - k: 1\n    l: 2\nb: 1\n", remove("a.0"), "a: []\n  # first\nb: 1\n"},
		{"a.yaml", "a:\n  - k: 1\n    l: 2\n", remove("a.0.k"), "a:\n  - l: 2\n"},
		{"a.yaml", "a:\n    - y\n", prepend("a", x), "a:\n    - x\n    - y\n"},
		{"a.yaml", "a: &a {k: 1}\nb:\n  <<: *a\n", set("b.k", x), "a: &a {k: 1}\nb:\n  <<: *a\n  k: x\n"},
		{"a.yaml", "a: 1\n", set("b", String("2026-01-31")), "a: 1\nb: \"2026-01-31\"\n"},

		{"a.toml", "", set("s.a b", entry), "[s.\"a b\"]\nk = \"x\"\nl = [\"1\"]\n"},
		{"a.toml", "[s.a]\nk = 1 # c\n\n[t]\n", set("s.b", entry), "[s.a]\nk = 1 # c\n\n[s.b]\nk = \"x\"\nl = [\"1\"]\n\n[t]\n"},
		{"a.toml", "[s]\nk = 1\n[s.env]\nA = 'b'\n", set("s.l", x), "[s]\nk = 1\nl = \"x\"\n[s.env]\nA = 'b'\n"},
		{"a.toml", "[s]\na.k = 1\n", set("s.a.l", x), "[s]\na.k = 1\na.l = \"x\"\n"},
		{"a.toml", "l = [\n  'a', # c\n  true,\n]\n", add("l", x), "l = [\n  'a', # c\n  true,\n  \"x\",\n]\n"},
		{"a.toml", "t = { a = 1, b = [2] }\n", remove("t.b"), "t = { a = 1 }\n"},
		{"a.toml", "[s.a]\nk = 1\n[s.b]\n# c\n", rename("s", "t"), "[t.a]\nk = 1\n[t.b]\n# c\n"},
		{"a.toml", "[s]\nk = 1\n[s.env]\nA = 1\n[t]\n", remove("s.env"), "[s]\nk = 1\n[t]\n"},
	} {
		for _, saved := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			if saved("") != "" && !strings.Contains(c.before, "\n") {
				continue
			}
			f := open(t, c.name, saved(c.before))
			if err := c.change(f); err != nil || string(f.Bytes()) != saved(c.after) {
				t.Errorf("%s %q\n got %q, %v\nwant %q", c.name, saved(c.before), f.Bytes(), err, saved(c.after))
			}
		}
	}
}

func TestAnEditThatWouldChangeMoreIsRefused(t *testing.T) {
	for _, c := range []struct {
		name, content string
		change        change
	}{
		{"a.yaml", "a: &a {k: 1}\nb: *a\n", set("a.k", x)},
		{"a.yaml", "a: &a [1]\nb: *a\n", add("b", x)},
		{"a.json", `{"a": 1, "a": 2}`, remove("a")},
		{"a.toml", "[[a]]\nk = 1\n", add("a", entry)},
	} {
		f := open(t, c.name, c.content)
		if err := c.change(f); !errors.Is(err, ErrLayout) || f.Changed() {
			t.Errorf("%q: error %v, text %q", c.content, err, f.Bytes())
		}
	}
}

// Each edit checks its own result, so this shows that none is refused on a document that edits made.
func TestRandomEditsSucceed(t *testing.T) {
	word := rapid.OneOf(rapid.StringOfN(rapid.RuneFrom([]rune("ab1 :#-\"'\\\n\t,[{é\x7f$*&")), 0, 5, -1), rapid.SampledFrom([]string{"true", "null", "<<", "---"}))
	var value func(t *rapid.T, depth int) *document.Node
	value = func(t *rapid.T, depth int) *document.Node {
		n := []*document.Node{String(word.Draw(t, "text")), List(), Object()}[rapid.IntRange(0, min(2, depth)).Draw(t, "kind")]
		for _, key := range rapid.SliceOfNDistinct(word, 0, 2, rapid.ID).Draw(t, "keys") {
			if !n.IsScalar() {
				n.Children = append(n.Children, Member(key, value(t, depth-1)))
			}
		}
		return n
	}
	rapid.Check(t, func(t *rapid.T) {
		extension := rapid.SampledFrom([]string{".json", ".yaml", ".toml"}).Draw(t, "syntax")
		f := New(extension)
		err := f.Apply(Set(Path{"top"}, Object(Member("kept", x))))
		for step := 0; step < 8 && err == nil; step++ {
			path, n := Path{"top"}, f.Root().Get("top")
			for hasChildren(n) && rapid.Bool().Draw(t, "deeper") {
				i := rapid.IntRange(0, len(n.Children)-1).Draw(t, "child")
				key := n.Children[i].Key
				if n.Is(document.List) {
					key = strconv.Itoa(i)
				}
				path, n = path.To(key), n.Children[i]
			}
			switch {
			case len(path) > 1 && rapid.Bool().Draw(t, "remove"):
				err = f.Apply(Remove(path))
			case n.Is(document.List):
				err = f.Apply(Insert(path, rapid.IntRange(0, len(n.Children)).Draw(t, "index"), value(t, 2)))
			case n.Is(document.Object):
				err = f.Apply(Set(path.To("k"+strconv.Itoa(step)), value(t, 2)))
			default:
				err = f.Apply(Set(path, value(t, 2)))
			}
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, f.Bytes())
		}
	})
}
