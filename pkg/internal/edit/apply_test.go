package edit

import (
	"errors"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"mcplumb/pkg/internal/document"
)

func TestManyChangesAtOnceGiveTheTextOfOneByOne(t *testing.T) {
	starts := [][2]string{
		{".json", `{"l": [], "o": {}}`}, {".json", "{\n\t\"l\": [\n\t\t{\"a\": 1},\n\t],\n\t\"o\": {\n\t\t\"a\": {}\n\t}\n}\n"},
		{".yaml", "l:\n  - a: 1 # kept\no: {}\n"}, {".toml", "l = [1]\n\n[o.a]\nk = 1\n"},
	}
	rapid.Check(t, func(t *rapid.T) {
		start := rapid.SampledFrom(starts).Draw(t, "start")
		together, _ := parseText(&Text{encoding: encodingOf(nil), newline: "\n", content: start[1]}, start[0])
		apart, _ := parseText(new(*together.Text), start[0])
		var values []*document.Node
		var renames [][]Change
		var gone []int
		var err error
		for i := range rapid.IntRange(1, 6).Draw(t, "count") {
			key := "k" + strconv.Itoa(i)
			values = append(values, Member(key, Object(Member("v", String(key)))))
			renames = append(renames, []Change{Rename(Path{"o", key, "v"}, "w"), Set(Path{"o", key, "x"}, x)})
			err = errors.Join(err, apart.Apply(Append(Path{"l"}, values[i]), Add(Path{"o"}, values[i])), apart.Apply(renames[i]...))
			if rapid.Bool().Draw(t, "remove") {
				gone = append(gone, i)
			}
		}
		for removed, i := range gone {
			err = errors.Join(err, apart.Apply(Remove(Path{"l", strconv.Itoa(i - removed)})))
		}
		err = errors.Join(err, together.Apply(Append(Path{"l"}, values...), Add(Path{"o"}, values...)),
			errors.Join(together.ApplyEach(renames...)...), together.Apply(RemoveItems(Path{"l"}, gone...)...))
		if err != nil || together.String() != apart.String() {
			t.Fatalf("%v\ntogether:\n%s\none by one:\n%s", err, together, apart)
		}
	})
}

func TestOneSeriesThatFailsStopsNoOther(t *testing.T) {
	f := open(t, "a.yaml", "a: {k: 1}\nb: &b {k: 1}\nc: *b\nd: {k: 1}\n")
	errs := f.ApplyEach([]Change{Set(at("a.k"), x)}, []Change{Set(at("b.k"), x)}, []Change{Set(at("d.k"), x)})
	if errs[0] != nil || !errors.Is(errs[1], ErrLayout) || errs[2] != nil || f.String() != "a: {k: \"x\"}\nb: &b {k: 1}\nc: *b\nd: {k: \"x\"}\n" {
		t.Errorf("got %v and %q", errs, f.String())
	}
}
