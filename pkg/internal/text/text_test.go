package text

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func inUTF16(s string, order binary.AppendByteOrder) (encoded []byte) {
	for _, unit := range utf16.Encode([]rune(s)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return encoded
}

func TestDecode(t *testing.T) {
	for _, want := range []string{"", "a", "{}", "{\"é\":\"😀\"}\r\n", strings.Repeat("a😀", 5000)} {
		for encoding, saved := range map[string][]byte{
			"UTF-8":     []byte(want),
			"UTF-8 BOM": []byte("\ufeff" + want),
			"UTF-16LE":  inUTF16("\ufeff"+want, binary.LittleEndian),
			"UTF-16BE":  inUTF16("\ufeff"+want, binary.BigEndian),
		} {
			if got, err := Decode(saved); string(got) != want || err != nil {
				t.Errorf("%s: got %.20q and %v, want %.20q", encoding, got, err, want)
			}
		}
	}
}

func TestUTF16WithoutAMarkIsNotValid(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		if got, err := Decode(inUTF16("{}", order)); err != nil || Valid(got) {
			t.Errorf("%v: got %q and %v", order, got, err)
		}
	}
}

func TestNestedDeeper(t *testing.T) {
	for json, depth := range map[string]int{
		`1`: 0, `"[[["`: 0, `{}`: 1, `[[],[]]`: 2, `{"a\"[[":[1]}`: 2, `["\\",[[]]]`: 3, `[[[`: 3, `[] [[[`: 1, `["\`: 1,
	} {
		if NestedDeeper([]byte(json), depth) || depth > 0 && !NestedDeeper([]byte(json), depth-1) {
			t.Errorf("%s is not found to be %d deep", json, depth)
		}
	}
	if length, depth := ScanNesting([]byte(`"}"]} {`), 2, 9); length != 5 || depth != 0 {
		t.Errorf("a continued scan gives length %d and depth %d", length, depth)
	}
}

func TestPlain(t *testing.T) {
	for s, want := range map[string]string{
		"naïve 日本 👩\u200d💻": "naïve 日本 👩\u200d💻",
		"a\n::error::b":     `a\u000a::error::b`,
		"\x1b[2J\u009b\x7f": `\u001b[2J\u009b\u007f`,
		"\u202eab\u2028":    `\u202eab\u2028`,
		"a\xffb":            "a\ufffdb",
	} {
		if got := Plain(s); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBoundedTextIsShortAndHarmless(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "😀", "\r", "\n", "\x1b", "\xc2", "\x85", "\u200b", "\U000e0041"}
	for range 2000 {
		var s string
		for range random.IntN(12) {
			s += pieces[random.IntN(len(pieces))]
		}
		limit := 1 + random.IntN(20)
		got := Bounded(s, limit)
		if !utf8.ValidString(got) || utf8.RuneCountInString(got) > limit || strings.ContainsAny(got, "\r\n\x1b\u0085\u200b\U000e0041") {
			t.Fatalf("%q within %d gives %q", s, limit, got)
		}
		if !strings.HasPrefix(Plain(s), strings.TrimSuffix(got, "…")) || (got == Plain(s)) == strings.HasSuffix(got, "…") {
			t.Fatalf("%q within %d gives %q, which does not show the cut", s, limit, got)
		}
	}
}
