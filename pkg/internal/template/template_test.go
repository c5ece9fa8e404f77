package template

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for template, want := range map[string][]Part{
		"":                 nil,
		"a${B_1}c":         {{Text: "a"}, {Name: "B_1"}, {Text: "c"}},
		"${A:-x y}${B:-}":  {{Name: "A", Text: "x y", HasDefault: true}, {Name: "B", HasDefault: true}},
		"$${A}":            {{Text: "${A}"}},
		"$$${A}":           {{Text: "$${A}"}},
		"${A}$${B ${C:-":   {{Name: "A"}, {Text: "${B ${C:-"}},
		"$A ${} ${1} ${é}": {{Text: "$A ${} ${1} ${é}"}},
		"${1:-${A}}":       {{Text: "${1:-"}, {Name: "A"}, {Text: "}"}},
	} {
		if got := Parse(template); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", template, got, want)
		}
	}
}

func TestPartsAndLiteralsSurviveBeingWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"$", "{", "}", "${", "$${", "A", "1", ":-", "${A}", "é", "\xff"}
	for range 5000 {
		var template, written string
		for range random.IntN(8) {
			template += pieces[random.IntN(len(pieces))]
		}
		for _, part := range Parse(template) {
			written += part.String()
		}
		if !slices.Equal(Parse(written), Parse(template)) {
			t.Fatalf("%q is written as %q", template, written)
		}
		if got := Expand(Part{Text: template}.String(), func(Part) string { return "filled" }); got != template {
			t.Fatalf("the literal %q expands to %q", template, got)
		}
	}
}

func TestExpandDoesNotExpandTwice(t *testing.T) {
	if got := Expand("${A}/${B:-b}", func(p Part) string { return "${" + p.Name + p.Text + "}" }); got != "${A}/${Bb}" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkParseUnclosedReferences(b *testing.B) {
	template := strings.Repeat("${1:-", 100_000) + "}" + strings.Repeat("${A:-", 100_000)
	for b.Loop() {
		Parse(template)
	}
}
