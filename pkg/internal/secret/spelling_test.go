package secret

import (
	"encoding/json"
	"html"
	"net/url"
	"testing"

	"pgregory.net/rapid"
)

func TestSpellingsOfOtherLibraries(t *testing.T) {
	const password = `ü"a/b\c&😀1`
	for library, written := range map[string]string{
		"JavaScript":   `ü\"a/b\\c&😀1`,
		"Python":       `\u00fc\"a/b\\c&\ud83d\ude001`,
		"PHP":          `\u00fc\"a\/b\\c&\ud83d\ude001`,
		".NET":         `\u00FC\u0022a/b\\c\u0026\uD83D\uDE001`,
		"Python twice": `\\u00fc\\\"a/b\\\\c&\\ud83d\\ude001`,
		"HTML":         `&uuml;&quot;a&#x2F;b\c&amp;😀1`,
	} {
		if got := Spellings(password).FindString("pw=" + written + ";"); got != written {
			t.Errorf("%s: found %q", library, got)
		}
	}
	if Spellings(password).MatchString(`\u00fd\"a/b\\c&😀1`) {
		t.Error("another password was matched")
	}
}

func TestSpellingsFindWhatGoEscapes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`&[ -~äß€😀]{0,20}z`).Draw(t, "password")
		quoted, _ := json.Marshal(password)
		for _, written := range []string{password, string(quoted), url.PathEscape(password), html.EscapeString(password)} {
			if !Spellings(password).MatchString(written) {
				t.Fatalf("%q is not found in %q", password, written)
			}
		}
	})
}
