package verdict

import (
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func TestTracker(t *testing.T) {
	for members, want := range map[string]Tracker{
		`"kind":"server","plan":{}`:                          {unscored: true}, // beside a summary
		`"kind":"server","probe":{},"score":{"gate":"pass"}`: {},
		`"kind":"note","probe":{},"score":{"gate":"fail"}`:   {},
		`"kind":"server","probe":{}`:                         {unscored: true},
		`"kind":"server","stream":{},"score":null`:           {unscored: true},
		`"kind":"server","score":{"gate":"fail"}`:            {failed: true},
		`"kind":"server","score":{}`:                         {failed: true},
		`"kind":"source","score":{"gate":"fail"}`:            {failed: true},
		`"kind":"end","summary":{"gate":"fail"}`:             {failed: true},
	} {
		var got Tracker
		for _, line := range []string{members, `"kind":"end","summary":{"gate":"pass"}`} {
			r, err := record.NewReader(strings.NewReader(`{"v":1,`+line+`}`), "in").Next()
			if err != nil {
				t.Fatal(err)
			}
			got.Observe(r)
		}
		if got.Failed() != want.failed || got.Unscored() != want.unscored {
			t.Errorf("%s: got %+v", members, got)
		}
	}
}
