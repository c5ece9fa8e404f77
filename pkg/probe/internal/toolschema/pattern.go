package toolschema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dlclark/regexp2"

	"mcplumb/pkg/internal/text"
)

// maxPatternLength bounds a pattern that is checked. A longer one is taken to be valid.
const maxPatternLength = 4 << 10

// validPattern reports whether ECMAScript accepts a pattern, with or without the u flag.
func validPattern(pattern string) bool {
	if validUnicodePattern(pattern) {
		return true
	}
	_, err := regexp2.Compile(pattern, regexp2.ECMAScript)
	return err == nil
}

// The tokens of a pattern, and of a character class, under the u flag. regexp2
// accepts far more than ECMAScript does there, so it cannot be the judge.
const (
	groupName   = `<[\pL$_][\pL\pN$_]*>`
	classEscape = `\\[dDsSwW]|\\[pP]\{[\w=]+\}`
	codeEscape  = `\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\u\{[[:xdigit:]]+\}|\\x[[:xdigit:]]{2}`
	charEscape  = `\\[fnrtv^$\\.*+?()[\]{}|/]|\\c[A-Za-z]|\\0[0-9]?|` + codeEscape
)

var (
	patternToken = text.Pattern(`(?s)^(?:\((?:\?(?:[:=!]|<[=!]|` + groupName + `))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|\[(?:[^\]\\]|\\.)*\]|` +
		`\\[bB]|\\[1-9]\d*|\\k` + groupName + `|` + classEscape + `|` + charEscape + `|[^\\[\]{}])`)
	classToken = text.Pattern(`(?s)^(?:\\[b-]|` + classEscape + `|` + charEscape + `|[^\\])`)
)

// tokenize returns false when part of the text is no token, or is an escape that names nothing.
func tokenize(token *regexp.Regexp, text string) (tokens []string, ok bool) {
	for text != "" {
		next := token.FindString(text)
		if next == "" || !validEscape(next) {
			return nil, false
		}
		tokens = append(tokens, next)
		text = text[len(next):]
	}
	return tokens, true
}

// validUnicodePattern reports whether new RegExp(pattern, "u") succeeds, as the TypeScript clients need.
func validUnicodePattern(pattern string) bool {
	if len(pattern) > maxPatternLength {
		return true
	}
	tokens, ok := tokenize(patternToken(), pattern)
	var open []string
	repeatable := false
	for _, token := range tokens {
		switch token[0] {
		case '(':
			open = append(open, token)
			repeatable = false
		case ')':
			if len(open) == 0 {
				return false
			}
			repeatable = !strings.ContainsAny(open[len(open)-1], "=!") // a lookaround cannot be repeated
			open = open[:len(open)-1]
		case '*', '+', '?', '{':
			ok = ok && repeatable && validBounds(token)
			repeatable = false
		case '[':
			ok = ok && validClass(token)
			repeatable = true
		default:
			repeatable = !slices.Contains([]string{"^", "$", "|", `\b`, `\B`}, token)
		}
	}
	return ok && len(open) == 0 && validGroupReferences(tokens)
}

func validBounds(quantifier string) bool {
	low, high, _ := strings.Cut(strings.Trim(quantifier, "{}?"), ",")
	least, _ := strconv.ParseFloat(low, 64)
	most, err := strconv.ParseFloat(high, 64)
	return err != nil || least <= most
}

func validGroupReferences(tokens []string) bool {
	var names []string // of each capturing group, "" for one without
	for _, token := range tokens {
		if token == "(" {
			names = append(names, "")
		} else if name, named := strings.CutPrefix(token, "(?"); named && strings.HasSuffix(name, ">") {
			if slices.Contains(names, name) {
				return false
			}
			names = append(names, name)
		}
	}
	return !slices.ContainsFunc(tokens, func(token string) bool {
		if name, named := strings.CutPrefix(token, `\k`); named {
			return !slices.Contains(names, name)
		}
		number, _ := strconv.Atoi(token[1:])
		return token[0] == '\\' && number > len(names)
	})
}

func validClass(class string) bool {
	members, ok := tokenize(classToken(), strings.TrimPrefix(class[1:len(class)-1], "^"))
	for i := 0; i+2 < len(members); i++ {
		if members[i+1] == "-" {
			from, to := codePoint(members[i]), codePoint(members[i+2])
			ok = ok && from >= 0 && from <= to
			i += 2
		}
	}
	return ok
}

// codePoint is the character that a token stands for, or -1 for a set such as \d.
func codePoint(token string) rune {
	escaped, isEscape := strings.CutPrefix(token, `\`)
	if !isEscape {
		return []rune(token)[0]
	}
	switch letter := escaped[0]; letter {
	case 'd', 'D', 's', 'S', 'w', 'W', 'p', 'P':
		return -1
	case 'c':
		return rune(escaped[1] % 32)
	case '0', 'b', 'f', 'n', 'r', 't', 'v':
		return rune("\x00\b\f\n\r\t\v"[strings.IndexByte("0bfnrtv", letter)])
	case 'u', 'x':
		if lead, trail, isPair := strings.Cut(escaped, `\`); isPair {
			return utf16.DecodeRune(codePoint(`\`+lead), codePoint(`\`+trail))
		}
		code, _ := strconv.ParseInt(strings.Trim(escaped[1:], "{}"), 16, 32) // too large a number gives the largest
		return rune(code)
	}
	return rune(escaped[0])
}

func validEscape(token string) bool {
	switch {
	case strings.HasPrefix(token, `\0`):
		return token == `\0`
	case strings.HasPrefix(token, `\u`):
		return codePoint(token) <= unicode.MaxRune
	case strings.HasPrefix(token, `\p`), strings.HasPrefix(token, `\P`):
		return validProperty(token[3 : len(token)-1])
	}
	return true
}

// binaryProperties are those of ECMAScript that Go's tables lack, and the short names of all.
const binaryProperties = "ASCII Any Assigned AHex Alpha Alphabetic Bidi_C Bidi_M Bidi_Mirrored CI Case_Ignorable Cased " +
	"CWCF CWCM CWKCF CWL CWT CWU DI Default_Ignorable_Code_Point Dep Dia Emoji EComp Emoji_Component EMod Emoji_Modifier " +
	"EBase Emoji_Modifier_Base EPres Emoji_Presentation ExtPict Extended_Pictographic Ext Gr_Base Grapheme_Base Gr_Ext " +
	"Grapheme_Extend Hex IDSB IDST IDC ID_Continue IDS ID_Start Ideo Join_C LOE Lower Lowercase Math NChar Pat_Syn Pat_WS " +
	"QMark RI SD Term UIdeo Upper Uppercase VS space WSpace XIDC XID_Continue XIDS XID_Start"

func validProperty(property string) bool {
	isCategory := func(name string) bool { return unicode.Categories[name] != nil || unicode.CategoryAliases[name] != "" }
	name, value, hasValue := strings.Cut(property, "=")
	switch name {
	case "Script", "sc", "Script_Extensions", "scx": // Go knows neither the short names nor the newest scripts
		return value != "" && unicode.IsUpper(rune(value[0]))
	case "General_Category", "gc":
		return isCategory(value)
	}
	isBinary := unicode.Properties[name] != nil || strings.HasPrefix(name, "Changes_When_") || text.OneOf(name, binaryProperties)
	return !hasValue && (isCategory(name) || isBinary)
}
