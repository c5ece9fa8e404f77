package mcp

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcplumb/pkg/internal/spec"
)

func TestAmbiguities(t *testing.T) {
	for text, want := range map[string][2]bool{
		`{"a":{"a":1},"b":[{"a":1},{"a":"}{:\""}]}`: {},
		`{"a":{"b":1},"a":2}`:                       {true, false},
		`{"a":1,"\u0061":2}`:                        {true, false},
		`["\ud83d\ude00", "\\ud83d", "\u00e9"]`:     {},
		`["\ud83d"]`:                                {false, true},
		`["\uDE00\uD83D"]`:                          {false, true},
	} {
		if repeated, lone := ambiguities([]byte(text)); [2]bool{repeated, lone} != want {
			t.Errorf("%s: got %t and %t, want %v", text, repeated, lone, want)
		}
	}
}

func TestEncodedJSONIsNeverAmbiguous(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := encode(rapid.MapOf(rapid.String(), rapid.MapOf(rapid.String(), rapid.SliceOf(rapid.String()))).Draw(t, "value"))
		if repeated, lone := ambiguities(text); repeated || lone {
			t.Fatalf("%s: got %t and %t", text, repeated, lone)
		}
	})
}

func TestSplitTakesAnyText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`{`, `}`, `[`, `]`, `"`, `"a":`, `,`, `1`, `\`, `\u`, `\ud83d`, `\ude00`, byteOrderMark})
	rapid.Check(t, func(t *rapid.T) {
		text := `{"a":"` + strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), "") + `"}`
		if messages, broken := NewConversation(nil, false).split([]byte(text)); (len(messages) == 1) != (broken == spec.Requirement{}) {
			t.Fatalf("%s: got %v and %v", text, messages, broken)
		}
	})
}
