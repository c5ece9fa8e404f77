package record

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

// readAll returns the records as compact lines, and the errors as text.
func readAll(input io.Reader) (lines, problems []string) {
	for reader := NewReader(input, "in"); ; {
		r, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return lines, problems
		case err != nil:
			problems = append(problems, err.Error())
		default:
			lines = append(lines, string(r.AppendJSON(nil)))
		}
	}
}

func parse(t *testing.T, line string) *Record {
	t.Helper()
	r, err := NewReader(strings.NewReader(line), "in").Next()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func inUTF16(s string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func indented(line string) string {
	var pretty bytes.Buffer
	if err := json.Indent(&pretty, []byte(line), "", "  "); err != nil {
		panic(err)
	}
	return pretty.String()
}

func randomText(random *rand.Rand) string {
	pieces := []string{"a", "{", "}", "[", "]", `"`, `\`, "\n", "é", "😀", "\x00", "//", "#", "\u2028", "<", " "}
	var text strings.Builder
	for range random.IntN(6) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(7); {
	case kind == 0 && depth > 0:
		list := make([]any, random.IntN(4))
		for i := range list {
			list[i] = randomValue(random, depth-1)
		}
		return list
	case kind == 1 && depth > 0:
		object := map[string]any{}
		for range random.IntN(4) {
			object[randomText(random)] = randomValue(random, depth-1)
		}
		return object
	case kind == 2:
		return random.Int64()
	case kind == 3:
		return []any{nil, true, false, -0.5}[random.IntN(4)]
	}
	return randomText(random)
}

func TestEveryLayoutReadsAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var want, pretty []string
		for range 1 + random.IntN(4) {
			r := New("note", nil)
			for range random.IntN(5) {
				r.Set("x"+randomText(random), randomValue(random, 3))
			}
			line := string(r.AppendJSON(nil))
			want, pretty = append(want, line), append(pretty, indented(line))
		}
		plain := strings.Join(want, "\n") + "\n"
		for layout, input := range map[string]string{
			"plain":           plain,
			"no last newline": strings.TrimSuffix(plain, "\n"),
			"one line":        strings.Join(want, ""),
			"blank lines":     "\n \n" + strings.Join(want, "\n\n\t\n"),
			"comments":        "# a note\n" + strings.Join(want, "\n// another\n"),
			"pretty":          strings.Join(pretty, "\n"),
			"pretty CRLF":     strings.ReplaceAll(strings.Join(pretty, "\n"), "\n", "\r\n"),
			"a BOM each":      "\ufeff" + strings.Join(want, "\n\ufeff"),
			"UTF-16LE":        inUTF16("\ufeff"+plain, binary.LittleEndian),
		} {
			got, problems := readAll(iotest.OneByteReader(strings.NewReader(input)))
			if !slices.Equal(got, want) || problems != nil {
				t.Fatalf("%s: got %q and %q, want %q", layout, got, problems, want)
			}
		}
	}
}

func TestBadLineIsNamedAndLosesNothingElse(t *testing.T) {
	const good = `{"v":1,"kind":"note"}`
	for line, cause := range map[string]string{
		`hello`:                                 "not a JSON object",
		`[1]`:                                   "not a JSON object",
		`{"v":1,"kind":"note"`:                  "cut short",
		`{"v":1,"kind":"no`:                     "cut short",
		`{"v":1,"kind":"note",}`:                "not valid JSON",
		`{"v":1,"kind":"note","a":[}]`:          "not valid JSON",
		`{"v":1,"kind":"note","a":01}`:          "not valid JSON",
		"{\"v\":1,\"kind\":\"a\tb\"}":           "not valid JSON",
		"{\"v\":1,\"kind\":\"\xff\"}":           "not valid UTF-8",
		`{"kind":"note"}`:                       "not a record",
		`{"v":"1","kind":"note"}`:               "not a record",
		`{"v":0,"kind":"note"}`:                 "not a record",
		`{"v":1,"kind":7}`:                      "not a record",
		`{"v":2,"kind":"note"}`:                 "format v2 is newer",
		`{"v":1,"kind":"a","k\u0069nd":"note"}`: `"kind" appears twice`,
	} {
		got, problems := readAll(strings.NewReader(good + "\n\n" + line + "\n" + good))
		if len(got) != 2 || len(problems) != 1 || !strings.HasPrefix(problems[0], "in:3: ") || !strings.Contains(problems[0], cause) {
			t.Errorf("%s: got %q and %q, want two records and %q on line 3", line, got, problems, cause)
		}
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), max(1, len(p)/len(e)))), nil
}

func TestLimits(t *testing.T) {
	const start = `{"v":1,"kind":"note","a":`
	nested := func(depth int) io.Reader {
		return strings.NewReader(start + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}")
	}
	sized := func(size int, lineEnd string) io.Reader {
		return strings.NewReader(start + `"` + strings.Repeat("x", size-len(start)-3) + `"}` + lineEnd)
	}
	for name, c := range map[string]struct {
		input io.Reader
		cause string
	}{
		"deepest":        {nested(maxDepth), ""},
		"too deep":       {nested(maxDepth + 1), "nested deeper than the limit of 128"},
		"endless depth":  {io.MultiReader(strings.NewReader(start), endless("[\n")), "nested deeper"},
		"largest":        {sized(MaxBytes-1, "\n"), ""},
		"too large":      {sized(MaxBytes+1, ""), "over the limit of 16 MiB"},
		"endless line":   {endless("x"), "over the limit"},
		"endless record": {io.MultiReader(strings.NewReader(start+"["), endless(strings.Repeat("1,", 500)+"\n")), "over the limit"},
		"failing disk":   {io.MultiReader(strings.NewReader(start), iotest.ErrReader(errors.New("bad sector"))), "in:1: bad sector"},
	} {
		got, problems := readAll(c.input)
		if c.cause == "" && (len(got) != 1 || problems != nil) || c.cause != "" && (got != nil || len(problems) != 1 || !strings.Contains(problems[0], c.cause)) {
			t.Errorf("%s: got %d records and %q, want %q", name, len(got), problems, c.cause)
		}
	}
}

func TestUnknownMembersKeepTheirTextAndPlace(t *testing.T) {
	r := parse(t, `{"z":9007199254740993,"v":1,"score":1,"kind":"server","old":0,"é\"":{"b":1.50,"a":"\u003c"}}`)
	r.Set("score", "<new>")
	r.Set("last", true)
	r.Delete("old", "absent")
	var out bytes.Buffer
	writer := NewWriter(&out)
	if err := errors.Join(writer.Write(r), writer.Flush()); err != nil {
		t.Fatal(err)
	}
	const want = `{"z":9007199254740993,"v":1,"score":"<new>","kind":"server","é\"":{"b":1.50,"a":"\u003c"},"last":true}` + "\n"
	if out.String() != want {
		t.Errorf("got %s, want %s", &out, want)
	}
}

func TestWrongTypeNamesTheMember(t *testing.T) {
	for members, want := range map[string]string{
		`"plan":{"transport":7}`: "in:1: .plan.transport has a value of the wrong type",
		`"plan":{"transport":"http"},"probe":{"legacy":{"complete":"yes"}}`: "in:1: .probe.legacy.complete has a value of the wrong type",
		`"name":"a"`: "in:1: the server has no .plan.transport; make records with plan",
	} {
		if _, err := parse(t, `{"v":1,"kind":"server",`+members+`}`).Server(); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", members, err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	const server = `{"v":1,"kind":"server","name":"a\u00e9","plan":{"transport":"http","headers":{"a":"b"}},"probe":{"ms":1.5,"tools":[{}]}}`
	f.Add(server + "\n" + `{"v":1,"kind":"end","complete":true,"shards":{"have":[1],"of":2},"x":1}`)
	f.Add(indented(server) + "\r\n# note\n" + `{"v":1,"kind":"source","path":"a"}{"v":1,"kind":"begin"`)
	f.Add(inUTF16("\ufeff"+server, binary.BigEndian))
	f.Fuzz(func(t *testing.T, input string) {
		lines, _ := readAll(strings.NewReader(input))
		for _, line := range lines {
			if !json.Valid([]byte(line)) || strings.ContainsAny(line, "\r\n") {
				t.Fatalf("%q is not one line of JSON", line)
			}
			r := parse(t, line)
			_, _ = r.Server()
			_, _ = r.Source()
			_, _ = r.End()
		}
		if again, problems := readAll(strings.NewReader(strings.Join(lines, "\n"))); !reflect.DeepEqual(again, lines) || problems != nil {
			t.Fatalf("%q was read again as %q and %q", lines, again, problems)
		}
	})
}
