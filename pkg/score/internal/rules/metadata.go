package rules

import (
	"fmt"
	"slices"
	"strings"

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

// flawMeanings gives each kind of flaw its class, and the words that follow the member's name.
var flawMeanings = map[record.FlawKind]struct {
	class flawClass
	words string
}{
	record.FlawMissing:      {flawInvalid, "is missing or empty"},
	record.FlawWrongType:    {flawInvalid, "has the wrong type"},
	record.FlawNotURL:       {flawInvalid, "is not an absolute https URL"},
	record.FlawPlainHTTP:    {flawInvalid, "is plain http"},
	record.FlawForbidden:    {flawInvalid, "points at loopback or a forbidden address, and was not fetched"},
	record.FlawFragment:     {flawInvalid, "has a fragment"},
	record.FlawQuery:        {flawInvalid, "has a query that it must not have"},
	record.FlawOtherOrigin:  {flawInvalid, "names another origin than expected"},
	record.FlawOtherPath:    {flawInvalid, "names another path than expected"},
	record.FlawLacksValue:   {flawInvalid, "does not list the Authorization header"},
	record.FlawNoS256:       {flawPKCE, "does not list S256, so PKCE is not supported"},
	record.FlawFinalSlash:   {flawNearMiss, "differs from the expected identifier by a final slash"},
	record.FlawSpelling:     {flawNearMiss, "differs from the expected identifier in case or a default port"},
	record.FlawPathPrefix:   {flawNearMiss, "names only a prefix of the server's URL"},
	record.FlawTenant:       {flawNearMiss, "is an Entra {tenantid} template instead of the identifier"},
	record.FlawNoClients:    {flawManual, "is missing, and client-id metadata documents are not supported either"},
	record.FlawGrammar:      {flawNotable, "breaks the header's grammar: a comma or a pair of quotes is missing"},
	record.FlawRepeated:     {flawNotable, "repeats a parameter"},
	record.FlawMediaType:    {flawNotable, "is not served as application/json"},
	record.FlawAlgNone:      {flawNotable, `lists the algorithm "none"`},
	record.FlawNotSigned:    {flawNotable, "is not a signed JWT with an iss claim"},
	record.FlawEmptyArray:   {flawMinor, "is an empty array, and should be left out"},
	record.FlawCharacters:   {flawMinor, "has a character that it may not have"},
	record.FlawNoParameters: {flawMinor, "offers Bearer without any parameter"},
	record.FlawStrictType:   {flawNotable, "has the wrong type, so the Go SDK discards the document"},
	record.FlawNull:         {flawInvalid, "is null, so the TypeScript SDK discards the document"},
	record.FlawOpenID:       {flawInvalid, "is missing, and the TypeScript SDK demands it of an OpenID document"},
	record.FlawMachineOnly:  {flawInvalid, "is missing, and the TypeScript SDK demands it even without the authorization code grant"},
	record.FlawShadowed:     {flawInvalid, "is never reached: an earlier well-known URL answers with a page or a server error, and clients stop there"},
	record.FlawMisplaced:    {flawInvalid, "is not at the URL where the TypeScript SDK looks for it"},
	record.FlawNotFirst:     {flawInvalid, "is named only by a challenge that the TypeScript SDK overlooks, since the header does not start with Bearer"},
	record.FlawNoPKCE:       {flawPKCE, "is absent, so strict clients, such as the Go SDK's, take PKCE for unsupported"},
	record.FlawExtraSlash:   {flawNearMiss, "differs from the expected identifier by a final slash that the server's URL lacks, which the SDKs refuse"},
	record.FlawNoPublic:     {flawManual, "lacks none, without which Claude and Codex do not use client-id metadata documents, and there is no registration_endpoint"},
	record.FlawNoCode:       {flawInvalid, "does not list code"},
}

func classifyFlaw(f record.Flaw) (class flawClass, words string) {
	if f.Kind == record.FlawNoCode && f.Member == "grant_types_supported" {
		return flawManual, "lacks the authorization code grant"
	}
	// Older captures call these two incomplete.
	if f.Kind == record.FlawIncomplete && (f.Member == "jwks_uri" || f.Member == "subject_types_supported") {
		f.Kind = record.FlawOpenID
	}
	if meaning, known := flawMeanings[f.Kind]; known {
		return meaning.class, meaning.words
	}
	return flawMinor, "is missing or incomplete"
}

// flawFix is empty where the rule's own fix suits the flaw.
func flawFix(f record.Flaw) string {
	switch f.Kind {
	case record.FlawNull:
		return "Leave the member out instead of writing null."
	case record.FlawWrongType, record.FlawStrictType:
		return "Give the member its type: a list of strings for a plural name, true or false for a flag, and otherwise a string."
	case record.FlawOpenID:
		return "Add the member, or also serve the document at /.well-known/oauth-authorization-server, which does not need it."
	case record.FlawMachineOnly:
		return "Publish authorization_endpoint and response_types_supported, even though no grant uses them."
	case record.FlawShadowed:
		return "Answer 404, and not a catch-all page, at each /.well-known/ URL that has no document."
	case record.FlawMisplaced:
		return "Name the document in the challenge's resource_metadata, or serve it for the server's path without a final slash, and with any query."
	case record.FlawNotFirst:
		return "Put the Bearer challenge first, or also serve the document at its well-known URL."
	case record.FlawTenant:
		return "List your own tenant's issuer in authorization_servers, in place of common or organizations."
	case record.FlawExtraSlash:
		return "Remove the final slash from resource, or configure clients with the URL that has it."
	case record.FlawNoPublic:
		return `Add "none" to token_endpoint_auth_methods_supported, or offer dynamic registration.`
	case record.FlawLacksValue:
		return `Take the token in the Authorization header, and list "header".`
	case record.FlawMediaType:
		return "Serve the document with Content-Type: application/json."
	case record.FlawNoCode, record.FlawMissing:
		if f.Member == "response_types_supported" {
			return `Publish "response_types_supported": ["code"].`
		}
	}
	return ""
}

// overlooked reports an invalid member with which clients still sign in. None of them fetches the issuer's keys.
func overlooked(f record.Flaw) bool {
	return f.Kind == record.FlawLacksValue || f.Kind == record.FlawPlainHTTP && f.Member == "jwks_uri" ||
		f.Kind == record.FlawFragment && (f.Member == "resource" || strings.HasSuffix(f.Member, "_endpoint"))
}

// flawEffect is nil where the rule's own effect suits the flaw.
func flawEffect(f record.Flaw) Effect {
	onlyOpenID := slices.Contains([]string{"jwks_uri", "userinfo_endpoint", "subject_types_supported", "id_token_signing_alg_values_supported"}, f.Member)
	switch f.Kind {
	case record.FlawStrictType, record.FlawNoPKCE:
		return harmless.blocks(goSDK)
	case record.FlawTenant, record.FlawFinalSlash, record.FlawSpelling:
		if f.Member == "issuer" {
			return harmless.blocks(ts2).but(unknown, goSDK)
		}
		return harmless.but(unknown, goSDK)
	case record.FlawPlainHTTP:
		return unsure
	case record.FlawNull, record.FlawOpenID, record.FlawIncomplete, record.FlawMachineOnly, record.FlawMisplaced, record.FlawNotFirst:
		if class, _ := classifyFlaw(f); class == flawInvalid {
			return stopsStrict
		}
	case record.FlawExtraSlash, record.FlawShadowed:
		return stopsStrict.blocks(goSDK)
	case record.FlawNotURL:
		if f.Member == "resource_metadata" { // the other SDKs go on to the well-known URL, which may hold the document
			return unsure.blocks(python)
		}
	case record.FlawQuery:
		return unsure.blocks(ts2, goSDK)
	case record.FlawWrongType, record.FlawMissing:
		if onlyOpenID || f.Member == "response_types_supported" {
			return stopsStrict
		} else if strings.HasSuffix(f.Member, "_supported") {
			return stopsStrict.blocks(python)
		}
	}
	return nil
}

// eachDocument visits the resource's document, and then each issuer's with its position.
// While one issuer is ready, the broken ones are left to mcp.auth.issuer_broken.
func eachDocument(a *record.Authorization, visit func(name string, position int, d record.Document)) {
	if !a.OriginLayout {
		visit(resourceDocument, 0, a.Resource)
	}
	someReady := slices.ContainsFunc(a.Issuers, ready)
	for i, issuer := range a.Issuers {
		if !someReady || ready(issuer) {
			visit(issuerDocument, i+1, issuer)
		}
	}
}

func (v *view) flaws(want flawClass) (hits []hit) {
	a := v.oauth()
	if a == nil {
		return nil
	}
	report := func(document string, position int, d record.Document) {
		for _, flaw := range d.Flaws {
			class, words := classifyFlaw(flaw)
			if min(class, flawMinor) != want {
				continue
			}
			h := hit{subject: document + flaw.Member + string(flaw.Kind), evidence: record.Evidence{Document: document, Member: flaw.Member, Position: position}}
			// These two members belong to the document that links to this one.
			if flaw.Member == "resource_metadata" {
				h.evidence.Document = challengeHeader
			} else if flaw.Member == "authorization_servers" {
				h.evidence.Document = resourceDocument
			}
			h.message = fmt.Sprintf("in the %s, %s %s", h.evidence.Document, flaw.Member, words)
			if flaw.Member == "" {
				h.message = "the " + document + " " + words
			}
			h.fix, h.clients = flawFix(flaw), flawEffect(flaw)
			switch {
			case class == flawNotable, flaw.Kind == record.FlawNoPKCE:
				h.why = "Lenient clients sign in all the same, and strict ones refuse to."
				h.severity = warn
			case overlooked(flaw) && flaw.Member == "resource":
				h.severity, h.clients = warn, harmless.blocks(goSDK)
				h.why = "The Go client discards the document. The others overlook the fault."
			case overlooked(flaw):
				h.severity, h.clients = warn, harmless
			case flaw.Kind == record.FlawExtraSlash:
				h.severity = fail
			case flaw.Kind == record.FlawMachineOnly && v.signedIn():
				h.why = "A machine can sign in, as this run did, but no person can."
				h.severity = warn
			case document == resourceDocument && flaw.Discards() && fallsBack(a):
				h.severity, h.clients, h.message = warn, harmless, h.message+"; clients then use the issuer at the server's origin"
				h.why = "Clients discard the document, and sign in only because the older layout is served too."
			}
			hits = append(hits, h)
		}
	}
	report(challengeHeader, 0, record.Document{Flaws: a.Challenge.Flaws})
	eachDocument(a, report)
	return hits
}

// missingDocuments reports the documents that were not found: with page, those whose
// URL answered 200 with something else, and otherwise the rest.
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
		switch {
		case e.Sign == record.SignRedirectOrigin:
			h.message, h.fix = h.message+", a redirect to another origin, which the TypeScript SDK does not follow", "Serve the document at this URL, or redirect within the origin."
		case page:
			found := "something that has none of its members"
			if e.Media == record.MediaHTML {
				found = mediaName(e.Media)
			}
			h.message, h.fix = "the URL of the "+document+" serves "+found, "Route /.well-known/ to the document, ahead of any catch-all page."
		}
		h.subject, h.evidence.Document, h.evidence.Position = document, document, position
		hits = append(hits, h)
	}
	eachDocument(a, report)
	return hits
}

func throttled(e record.Exchange) bool { return e.Status == statusTooManyRequests }
