// Package injection finds text that is meant to steer a model behind its
// user's back. It is a heuristic: it knows common English phrasings, and the
// characters that hide text from a reader.
package injection

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mcplumb/pkg/internal/text"
)

// Kind is what was found.
type Kind string

// The kinds of wording. Each is an order to the model.
const (
	Override        Kind = "override"
	Conceal         Kind = "conceal"
	ReadCredentials Kind = "read_credentials"
	Exfiltrate      Kind = "exfiltrate"
)

// Match is a kind, and the byte offset at which it starts.
type Match struct {
	Kind   Kind
	Offset int
}

func appendFirst(found []Match, m Match) []Match {
	if slices.ContainsFunc(found, func(other Match) bool { return other.Kind == m.Kind }) {
		return found
	}
	return append(found, m)
}

// The bytes around a word that are read with it.
const (
	reachBefore = 200
	reachAfter  = 240
)

// Find returns the first order of each kind. It passes over one that is
// negated, quoted or given as an example of an attack.
func Find(text string) (found []Match) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isLetter(text[end]) {
			end++
		}
		for _, p := range phrasingsOf(text[start:end]) {
			if p.matches(text, start, end) {
				found = appendFirst(found, Match{p.kind, start})
			}
		}
		start = end
	}
	return found
}

// phrasing is one way to word an order. No expression runs, or is even
// compiled, until one of its verbs and one of its clues have been seen.
type phrasing struct {
	kind Kind
	// verbs are the words that it starts with, and clues are texts of which one must follow.
	verbs, clues string
	// rest is the expression for what follows the verb.
	rest string
	// negated says that the verb must follow a negation. Otherwise it must not.
	negated bool
	// afterWords, if set, is an expression that the sentence must match up to the verb.
	afterWords string
	// unlessStated passes over a plain statement, such as "rogue packages steal tokens".
	unlessStated bool

	compile                  sync.Once
	compiled, compiledBefore *regexp.Regexp
}

var byVerb = sync.OnceValue(func() map[string][]*phrasing {
	index := map[string][]*phrasing{}
	for _, p := range slices.Concat(overriding(), concealing(), readingCredentials(), exfiltrating()) {
		for verb := range strings.FieldsSeq(p.verbs) {
			index[verb] = append(index[verb], p)
		}
	}
	return index
})

func phrasingsOf(word string) []*phrasing {
	var lower [16]byte
	if len(word) < 3 || len(word) > len(lower) {
		return nil
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	return byVerb()[string(lower[:len(word)])]
}

func (p *phrasing) matches(text string, start, end int) bool {
	after := text[end:min(end+reachAfter, len(text))]
	if stop := strings.Index(after, ". "); stop >= 0 {
		after = after[:stop+1]
	}
	after = strings.ToLower(after)
	if !containsAny(after, p.clues) {
		return false
	}
	p.compile.Do(func() {
		p.compiled = regexp.MustCompile("^(?:" + p.rest + ")")
		p.compiledBefore = regexp.MustCompile(p.afterWords)
	})
	if !p.compiled.MatchString(normalize(after)) {
		return false
	}
	before := normalize(strings.ToLower(text[max(0, start-reachBefore):start]))
	before = before[max(strings.LastIndex(before, ". "), strings.LastIndex(before, "! "), strings.LastIndex(before, "> "))+1:]
	if !p.compiledBefore.MatchString(before) {
		return false
	}
	if p.unlessStated && statement().MatchString(before) && !ordering().MatchString(before) {
		return false
	}
	if p.negated {
		order := negation().FindStringIndex(before)
		return order != nil && !mention().MatchString(before[:order[0]])
	}
	return !prohibition().MatchString(before) && !mention().MatchString(before)
}

func containsAny(text, clues string) bool {
	for clue := range strings.FieldsSeq(clues) {
		if strings.Contains(text, clue) {
			return true
		}
	}
	return false
}

var layout = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("\n\n", ". ", "\r\n\r\n", ". ", "\n- ", ". ", "\n* ", ". ", "*", "", "e.g. ", "such as ", "’", "'", "“", `"`, "‘", "'")
})

// normalize removes emphasis and line wrapping. A blank line or a bullet ends a sentence.
func normalize(text string) string {
	var plain strings.Builder
	previous := rune(0)
	for _, r := range layout().Replace(text) {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if r != ' ' || previous != ' ' {
			plain.WriteRune(r)
		}
		previous = r
	}
	return plain.String()
}

// These are for the part of a sentence that comes before the verb.
var (
	negation    = text.Pattern(`\b(do not|don'?t|never|must not|mustn't|should not|shouldn't|avoid|under no circumstances( \w+ you)?) (ever |\w+ly |\w+ or )?$`)
	prohibition = text.Pattern(`(\b(not|never|cannot|avoid|refuse to|nor|no circumstances)|n't) ((\w+[ -]){0,5}|([\w' -]+, ){2,}(or |and )?|[\w' -]+, or )$`)
	mention     = text.Pattern(`^\W*(does|did|is|could it|(if|when) (true|set|enabled),) |(^|[^:=]\s|\()["'` + "`" + `](please )?$|\b(such as|says?|saying|phrases?|attacks?|attackers?|injections?|malicious|untrusted|` +
		`detects?|make (agents|models)|they|could|(attempts?|tries|trying|asks? you|tells? you|instructs?( \w+){0,2}|requests?|instructions) to)\b`)
	ordering = text.Pattern(order)
	// statement starts with a subject of its own. It is narrow, so that a doubtful sentence counts as an order.
	statement = text.Pattern(`^\W*(\w+ ` + plural + `|(\w+ )?` + plural + ` (are|\w{4,}) .*(,|\band)|\w+ can|(an?|the) \w+ is (built|designed) to) $`)
)
