package oauth

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func TestChallenges(t *testing.T) {
	type params = map[string]string
	grammar := []record.Flaw{{Member: "scope", Kind: record.FlawGrammar}}
	for _, c := range []struct {
		lines []string
		want  []challenge
		flaws []record.Flaw
	}{
		{lines: []string{"Bearer"}, want: []challenge{{"bearer", params{}}}},
		{lines: []string{`, BEARER Realm = "a, \"b\"" ,, error=invalid_token`}, want: []challenge{{"bearer", params{"realm": `a, "b"`, "error": "invalid_token"}}}},
		{lines: []string{`Negotiate YII=, Basic realm=x`, `DPoP algs="ES256"`}, want: []challenge{{"negotiate", params{}}, {"basic", params{"realm": "x"}}, {"dpop", params{"algs": "ES256"}}}},
		{lines: []string{`Bearer realm="a" scope="b"`}, want: []challenge{{"bearer", params{"realm": "a", "scope": "b"}}}, flaws: grammar},
		{lines: []string{`Bearer scope="b`}, want: []challenge{{"bearer", params{"scope": "b"}}}, flaws: grammar},
		{lines: []string{`Bearer secret=1, secret=2`}, want: []challenge{{"bearer", params{"secret": "1"}}}, flaws: []record.Flaw{{Kind: record.FlawRepeated}}},
		{lines: []string{`realm="a"`}, flaws: []record.Flaw{{Kind: record.FlawGrammar}}},
	} {
		if got, flaws := parseChallenges(c.lines); !reflect.DeepEqual(got, c.want) || !reflect.DeepEqual(flaws, c.flaws) {
			t.Errorf("%q: got %v with %v", c.lines, got, flaws)
		}
	}
}

func survivesQuoting(t *testing.T, value string) {
	line := `Basic realm="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `", Bearer x=y`
	want := []challenge{{"basic", map[string]string{"realm": value}}, {"bearer", map[string]string{"x": "y"}}}
	if got, flaws := parseChallenges([]string{line}); !reflect.DeepEqual(got, want) || flaws != nil {
		t.Fatalf("%q: got %v with %v", line, got, flaws)
	}
}

func TestAnyValueSurvivesQuoting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		value := make([]byte, random.IntN(12))
		for i := range value {
			value[i] = `a ,="\`[random.IntN(6)]
		}
		survivesQuoting(t, string(value))
	}
}

func FuzzChallenge(f *testing.F) {
	f.Add(`Bearer realm="a, b", resource_metadata="https://a.example/x", Negotiate YII=`)
	f.Fuzz(func(t *testing.T, line string) {
		survivesQuoting(t, line)
		if _, flaws := parseChallenges([]string{line}); len(flaws) > 21 {
			t.Fatalf("%d flaws, so some hold the header's own text", len(flaws))
		}
	})
}
