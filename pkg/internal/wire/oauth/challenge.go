package oauth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/record"
)

// challenge is one challenge of a WWW-Authenticate header. Its scheme and
// parameter names are in lower case.
type challenge struct {
	scheme string
	params map[string]string
}

// challengeParser reads RFC 9110's grammar leniently, and notes where a header departs from it.
type challengeParser struct {
	challenges []challenge
	flaws      []record.Flaw
}

func parseChallenges(lines []string) ([]challenge, []record.Flaw) {
	var p challengeParser
	for _, line := range lines {
		for _, element := range splitElements(line) {
			p.readElement(strings.Trim(element, " \t"))
		}
	}
	return p.challenges, p.flaws
}

func (p *challengeParser) flaw(parameter string, kind record.FlawKind) {
	// Only names from the RFCs may enter a record.
	if !slices.Contains([]string{"realm", "scope", "error", "error_description", "error_uri", "resource_metadata"}, parameter) {
		parameter = ""
	}
	if flaw := (record.Flaw{Member: parameter, Kind: kind}); !slices.Contains(p.flaws, flaw) {
		p.flaws = append(p.flaws, flaw)
	}
}

// splitElements cuts a line at the commas outside quotes.
func splitElements(line string) (elements []string) {
	start, quoted := 0, false
	for i := 0; i < len(line); i++ {
		switch {
		case quoted && line[i] == '\\':
			i++
		case line[i] == '"':
			quoted = !quoted
		case line[i] == ',' && !quoted:
			elements, start = append(elements, line[start:i]), i+1
		}
	}
	return append(elements, line[start:])
}

func cutToken(s string) (token, rest string) {
	rest = strings.TrimLeftFunc(s, httpguts.IsTokenRune)
	return strings.ToLower(s[:len(s)-len(rest)]), strings.TrimLeft(rest, " \t")
}

func (p *challengeParser) readElement(element string) {
	if element == "" {
		return
	}
	name, rest := cutToken(element)
	switch {
	case name == "", strings.HasPrefix(rest, "=") && len(p.challenges) == 0:
		p.flaw("", record.FlawGrammar)
	case strings.HasPrefix(rest, "="):
		p.readParams(element)
	default:
		p.challenges = append(p.challenges, challenge{name, map[string]string{}})
		if !isToken68(rest) {
			p.readParams(rest)
		}
	}
}

func isToken68(s string) bool {
	return strings.Trim(strings.TrimRight(s, "="), "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~+/") == ""
}

// readParams reads one parameter, and any that follow it without their comma.
func (p *challengeParser) readParams(s string) {
	params := p.challenges[len(p.challenges)-1].params
	for first := true; s != ""; first = false {
		name, rest := cutToken(s)
		rest, assigned := strings.CutPrefix(rest, "=")
		if name == "" || !assigned {
			p.flaw("", record.FlawGrammar)
			return
		}
		value, rest, wellFormed := cutValue(strings.TrimLeft(rest, " \t"))
		if !wellFormed || !first {
			p.flaw(name, record.FlawGrammar)
		}
		if _, repeated := params[name]; repeated {
			p.flaw(name, record.FlawRepeated)
		} else {
			params[name] = value
		}
		restricted := name == "scope" || strings.HasPrefix(name, "error")
		if restricted && strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
			p.flaw(name, record.FlawCharacters)
		}
		s = strings.TrimLeft(rest, " \t")
	}
}

func cutValue(s string) (value, rest string, wellFormed bool) {
	if !strings.HasPrefix(s, `"`) {
		value, rest, _ = strings.Cut(s, " ")
		return value, rest, httpguts.ValidHeaderFieldName(value)
	}
	var unquoted strings.Builder
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			return unquoted.String(), s[i+1:], true
		}
		if s[i] == '\\' && i+1 < len(s) {
			i++
		}
		unquoted.WriteByte(s[i])
	}
	return unquoted.String(), "", false
}

// metadataLink is a challenge's resource_metadata.
type metadataLink struct {
	url     string
	present bool
	// overlooked says that the header does not start with Bearer, so that the TypeScript SDK reads none of it.
	overlooked bool
}

// readChallenge returns the facts of a 401's headers, and the metadata that they name.
func readChallenge(header http.Header) (facts record.Challenge, link metadataLink) {
	challenges, flaws := parseChallenges(header.Values("WWW-Authenticate"))
	facts.Present, facts.Flaws = len(challenges) > 0 || len(flaws) > 0, flaws
	for name := range header {
		facts.Renamed = facts.Renamed || !facts.Present && strings.HasSuffix(strings.ToLower(name), "-www-authenticate")
	}
	for _, c := range challenges {
		if c.scheme == "bearer" && !facts.Bearer && len(c.params) == 0 {
			facts.Flaws = append(facts.Flaws, record.Flaw{Kind: record.FlawNoParameters})
		}
		facts.Bearer = facts.Bearer || c.scheme == "bearer"
		facts.Error = cmp.Or(facts.Error, knownError(c.params["error"]))
		if named, ok := c.params["resource_metadata"]; ok && !link.present {
			link = metadataLink{url: named, present: true, overlooked: challenges[0].scheme != "bearer"}
		}
	}
	facts.HasMetadata = link.present
	return facts, link
}

// RefusalError is the reason that a server gives for refusing a token, in its challenge or else in its body.
func RefusalError(header http.Header, body []byte) record.OAuthError {
	facts, _ := readChallenge(header)
	value, _ := mcp.ParseJSON(body)
	return cmp.Or(facts.Error, knownError(value.Get("error").Str))
}

// knownError lets only the codes of the RFCs into a record.
func knownError(code string) record.OAuthError {
	known := []record.OAuthError{
		record.OAuthInvalidRequest, record.OAuthInvalidClient, record.OAuthInvalidGrant, record.OAuthUnauthorizedClient, record.OAuthUnsupportedGrant,
		record.OAuthInvalidScope, record.OAuthInvalidTarget, record.OAuthAccessDenied, record.OAuthInvalidToken, record.OAuthInsufficientScope,
	}
	if i := slices.Index(known, record.OAuthError(code)); i >= 0 {
		return known[i]
	}
	return ""
}
