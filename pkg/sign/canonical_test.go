package sign

import (
	"encoding/json"
	"testing"

	"github.com/gowebpki/jcs"
	"pgregory.net/rapid"
)

// Stored evidence was signed with jcs, so the two must agree.
func TestCanonicalFormIsThatOfAnotherImplementation(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,22})(\.[0-9]{1,22})?([eE][+-]?[0-9]{1,2})?`)
	var value *rapid.Generator[any]
	nested := rapid.Deferred(func() *rapid.Generator[any] { return value })
	value = rapid.OneOf(
		rapid.String().AsAny(), rapid.Bool().AsAny(), rapid.Float64().AsAny(),
		rapid.Map(numbers, func(literal string) any { return json.Number(literal) }),
		rapid.SliceOfN(nested, 0, 3).AsAny(), rapid.MapOfN(rapid.String(), nested, 0, 3).AsAny(),
	)
	rapid.Check(t, func(t *rapid.T) {
		text, err := json.Marshal(map[string]any{"\U0001F600": value.Draw(t, "a"), "\uFB33": value.Draw(t, "b"), "zero": json.Number("-0")})
		if err != nil {
			t.Fatal(err)
		}
		want, _ := jcs.Transform(text)
		if got, _, err := canonicalize(text); err != nil || string(got) != string(want) {
			t.Fatalf("got %s (%v), want %s", got, err, want)
		}
	})
}
