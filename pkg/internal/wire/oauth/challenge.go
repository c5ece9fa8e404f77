package oauth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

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

// demand is what a refusal's headers ask of a client. Only its Challenge enters a record.
type demand struct {
	record.Challenge
	link               metadataLink
	scope, description string
}

func readChallenge(header http.Header) (d demand) {
	challenges, flaws := parseChallenges(header.Values("WWW-Authenticate"))
	d.Present, d.Flaws = len(challenges) > 0 || len(flaws) > 0, flaws
	for name := range header {
		d.Renamed = d.Renamed || !d.Present && strings.HasSuffix(strings.ToLower(name), "-www-authenticate")
	}
	for _, c := range challenges {
		if c.scheme == "bearer" && !d.Bearer && len(c.params) == 0 {
			d.Flaws = append(d.Flaws, record.Flaw{Kind: record.FlawNoParameters})
		}
		d.Bearer = d.Bearer || c.scheme == "bearer"
		d.Error = cmp.Or(d.Error, knownError(c.params["error"]))
		d.scope, d.description = cmp.Or(d.scope, c.params["scope"]), cmp.Or(d.description, c.params["error_description"])
		if named, ok := c.params["resource_metadata"]; ok && !d.link.present {
			d.link = metadataLink{url: named, present: true, overlooked: challenges[0].scheme != "bearer"}
		}
	}
	d.HasMetadata = d.link.present
	return d
}

// OffersBearer reports whether a refusal tells a client to sign in.
func OffersBearer(header http.Header) bool { return readChallenge(header).Bearer }
