package rules

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// The OAuth documents, as findings name them.
const (
	challengeHeader  = "WWW-Authenticate challenge"
	resourceDocument = "protected-resource metadata"
	issuerDocument   = "authorization server metadata"
)

// flawClass picks the rule that reports a flaw. Up to flawPKCE, sign-in is impossible.
type flawClass int

const (
	flawInvalid flawClass = iota
	flawPKCE
	flawNearMiss
	flawManual
	flawMinor
	flawNotable
)

func classify(f record.Flaw) (class flawClass, looks string) {
	switch f.Kind {
	case record.FlawMissing:
		return flawInvalid, "is missing or empty"
	case record.FlawWrongType:
		return flawInvalid, "has the wrong type"
	case record.FlawNotURL:
		return flawInvalid, "is not an absolute https URL"
	case record.FlawPlainHTTP:
		return flawInvalid, "is plain http"
	case record.FlawForbidden:
		return flawInvalid, "points at loopback or a forbidden address, and was not fetched"
	case record.FlawFragment:
		return flawInvalid, "has a fragment"
	case record.FlawQuery:
		return flawInvalid, "has a query that it must not have"
	case record.FlawOtherOrigin:
		return flawInvalid, "names another origin than expected"
	case record.FlawOtherPath:
		return flawInvalid, "names another path than expected"
	case record.FlawLacksValue:
		return flawInvalid, "does not list the Authorization header"
	case record.FlawNoS256:
		return flawPKCE, "does not list S256, so PKCE is not supported"
	case record.FlawFinalSlash:
		return flawNearMiss, "differs from the expected identifier by a final slash"
	case record.FlawSpelling:
		return flawNearMiss, "differs from the expected identifier in case or a default port"
	case record.FlawPathPrefix:
		return flawNearMiss, "names only a prefix of the server's URL"
	case record.FlawTenant:
		return flawNearMiss, "is an Entra {tenantid} template instead of the identifier"
	case record.FlawNoClients:
		return flawManual, "is missing, and client-id metadata documents are not supported either"
	case record.FlawNoCode:
		if f.Member == "grant_types_supported" {
			return flawManual, "lacks the authorization code grant"
		}
		return flawInvalid, "does not list code"
	case record.FlawGrammar:
		return flawNotable, "breaks the header's grammar: a comma or a pair of quotes is missing"
	case record.FlawRepeated:
		return flawNotable, "repeats a parameter"
	case record.FlawMediaType:
		return flawNotable, "is not served as application/json"
	case record.FlawAlgNone:
		return flawNotable, `lists the algorithm "none"`
	case record.FlawNotSigned:
		return flawNotable, "is not a signed JWT with an iss claim"
	case record.FlawEmptyArray:
		return flawMinor, "is an empty array, and should be left out"
	case record.FlawCharacters:
		return flawMinor, "has a character that it may not have"
	case record.FlawNoParameters:
		return flawMinor, "offers Bearer without any parameter"
	}
	return flawMinor, "is missing or incomplete"
}

// issuersToJudge leaves the broken issuers to their own rule while another one is ready.
func issuersToJudge(a *record.Authorization, visit func(position int, issuer record.Document)) {
	someReady := slices.ContainsFunc(a.Issuers, ready)
	for i, issuer := range a.Issuers {
		if !someReady || ready(issuer) {
			visit(i+1, issuer)
		}
	}
}

func (v *view) flaws(want flawClass) (hits []hit) {
	a := v.oauth()
	if a == nil {
		return nil
	}
	report := func(document string, position int, flaws []record.Flaw) {
		for _, flaw := range flaws {
			class, looks := classify(flaw)
			if min(class, flawMinor) != want {
				continue
			}
			h := hit{subject: document + flaw.Member + string(flaw.Kind), evidence: record.Evidence{Document: document, Member: flaw.Member, Position: position}}
			// These two members lie one step before the document that they lead to.
			if flaw.Member == "resource_metadata" {
				h.evidence.Document = challengeHeader
			} else if flaw.Member == "authorization_servers" {
				h.evidence.Document = resourceDocument
			}
			h.message = fmt.Sprintf("in the %s, %s %s", h.evidence.Document, flaw.Member, looks)
			if flaw.Member == "" {
				h.message = "the " + document + " " + looks
			}
			if class == flawNotable {
				h.severity = warn
			}
			hits = append(hits, h)
		}
	}
	report(challengeHeader, 0, a.Challenge.Flaws)
	report(resourceDocument, 0, a.Resource.Flaws)
	issuersToJudge(a, func(position int, issuer record.Document) { report(issuerDocument, position, issuer.Flaws) })
	return hits
}

// missingDocuments reports those that were not found: either where a page stood in their place, or the others.
func (v *view) missingDocuments(page bool) (hits []hit) {
	a := v.oauth()
	if a == nil {
		return nil
	}
	report := func(document string, position int, d record.Document) {
		if d.Found != "" || len(d.Flaws) > 0 || len(d.Tried) == 0 || slices.ContainsFunc(d.Tried, throttled) {
			return
		}
		i := slices.IndexFunc(d.Tried, func(e record.Exchange) bool { return e.Status == statusOK && e.Failure == "" })
		if answered := i >= 0; answered != page {
			return
		}
		e := &d.Tried[max(i, 0)]
		h := about("GET", e, fmt.Sprintf("the %s was not found at %s; the first %s", document, text.Plural(len(d.Tried), "URL"), outcome(e)))
		if page {
			found := "something that has none of its members"
			if e.Media == record.MediaHTML {
				found = mediaName(e.Media)
			}
			h.message, h.fix = "the URL of the "+document+" serves "+found, "Route /.well-known/ to the document, ahead of any catch-all page."
		}
		h.subject, h.evidence.Document, h.evidence.Position = document, document, position
		hits = append(hits, h)
	}
	if !a.OriginLayout {
		report(resourceDocument, 0, a.Resource)
	}
	issuersToJudge(a, func(position int, issuer record.Document) { report(issuerDocument, position, issuer) })
	return hits
}

func throttled(e record.Exchange) bool { return e.Status == statusTooManyRequests }
