package oauth

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// document notes the flaws of one metadata document.
type document struct {
	gjson.Result
	discovery
	facts *record.Document
}

// flaw keeps only the first flaw of a member, from which any other follows.
func (doc document) flaw(member string, kind record.FlawKind) {
	known := member != "" && slices.ContainsFunc(doc.facts.Flaws, func(f record.Flaw) bool { return f.Member == member })
	if kind != "" && !known {
		doc.facts.Flaws = append(doc.facts.Flaws, record.Flaw{Member: member, Kind: kind})
	}
}

// require reports whether a member is there, with the right type.
func (doc document) require(member string, check memberType) bool {
	value := doc.Get(member)
	kind := check(value)
	if value.Type == gjson.Null || value.Raw == `""` || kind == "" && len(value.Array()) == 0 {
		kind = record.FlawMissing
	}
	doc.flaw(member, kind)
	return kind == ""
}

func (doc document) lists(member, value string) bool {
	return slices.ContainsFunc(doc.Get(member).Array(), func(v gjson.Result) bool { return v.Str == value })
}

// checkResource returns the issuers that the document lists.
func (d discovery) checkResource(value gjson.Result, facts *record.Document, namedURL string) (issuers []string) {
	doc := document{value, d, facts}
	if doc.require("resource", aString) {
		fromRoot := facts.Found == record.PlaceRoot || strings.TrimSuffix(namedURL, "/") == d.origin()+resourceSuffix
		doc.flaw("resource", d.resourceMismatch(value.Get("resource").Str, fromRoot))
	}
	doc.checkTypes(resourceMembers, record.FlawNull, "")
	if methods := "bearer_methods_supported"; len(value.Get(methods).Array()) > 0 && !doc.lists(methods, "header") {
		doc.flaw(methods, record.FlawLacksValue)
	}
	doc.checkCommon("scopes_supported", "resource_signing_alg_values_supported")
	if !doc.require("authorization_servers", aList) {
		return nil
	}
	for _, issuer := range value.Get("authorization_servers").Array() {
		// Clients refuse the whole list for one entry that is no URL.
		if kind := aURL(issuer); kind != "" {
			doc.flaw("authorization_servers", kind)
			return nil
		}
		issuers = append(issuers, issuer.Str)
	}
	return issuers
}

// resourceMismatch compares the resource with the URL that was asked for. The
// root document may name the origin instead.
func (d discovery) resourceMismatch(resource string, fromRoot bool) record.FlawKind {
	asked := d.client.URL
	bare, _, _ := strings.Cut(asked.String(), "?")
	if resource == asked.String() || resource == bare || fromRoot && resource == d.origin() {
		return ""
	}
	kind := mismatch(resource, bare)
	if kind == record.FlawFinalSlash && len(resource) > len(bare) && asked.Path != "" {
		return record.FlawExtraSlash
	}
	if kind != record.FlawOtherPath {
		return kind
	}
	named, _ := address.Parse(resource)
	switch prefix := strings.TrimSuffix(named.Path, "/"); {
	case fromRoot && prefix == "":
		return record.FlawFinalSlash
	case strings.HasPrefix(asked.Path, prefix+"/"):
		return record.FlawPathPrefix
	}
	return kind
}

// mismatch names how two identifiers that should be identical differ.
func mismatch(got, want string) record.FlawKind {
	g, refusal := address.Parse(got)
	w, _ := address.Parse(want)
	switch {
	case got == want:
		return ""
	case strings.TrimSuffix(got, "/") == strings.TrimSuffix(want, "/"):
		return record.FlawFinalSlash
	case refusal == record.RefusedURLFragment:
		return record.FlawFragment
	case g.URL == nil:
		return record.FlawNotURL
	case g.Scheme == "http" && w.Scheme == "https":
		return record.FlawPlainHTTP
	case g.Origin() != w.Origin():
		return record.FlawOtherOrigin
	case strings.Contains(got, "{tenantid}"):
		return record.FlawTenant
	case strings.TrimSuffix(g.Path, "/") != strings.TrimSuffix(w.Path, "/"):
		return record.FlawOtherPath
	case g.RawQuery != w.RawQuery:
		return record.FlawQuery
	}
	return record.FlawSpelling
}

// checkCommon applies what both RFCs ask, to the given lists among others.
func (doc document) checkCommon(lists ...string) {
	for _, member := range lists {
		if list := doc.Get(member); list.IsArray() && len(list.Array()) == 0 {
			doc.flaw(member, record.FlawEmptyArray)
		} else if strings.Contains(member, "signing_alg") && doc.lists(member, "none") {
			doc.flaw(member, record.FlawAlgNone)
		}
	}
	if keys := doc.Get("jwks_uri").Str; keys != "" {
		doc.flaw("jwks_uri", doc.urlFlaw(keys))
	}
	if signed := doc.Get("signed_metadata"); signed.Exists() && !isSignedJWT(signed.Str) {
		doc.flaw("signed_metadata", record.FlawNotSigned)
	}
}
