package oauth

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/record"
)

// document notes the flaws of one metadata document.
type document struct {
	gjson.Result
	discovery
	facts *record.Document
}

func (doc document) flaw(member string, kind record.FlawKind) {
	if kind != "" {
		doc.facts.Flaws = append(doc.facts.Flaws, record.Flaw{Member: member, Kind: kind})
	}
}

// require reports whether a member is there, with the right type.
func (doc document) require(member string, hasType func(gjson.Result) bool) bool {
	switch value := doc.Get(member); {
	case value.Type == gjson.Null:
		doc.flaw(member, record.FlawMissing)
	case !hasType(value):
		doc.flaw(member, record.FlawWrongType)
	case value.IsArray() && len(value.Array()) == 0:
		doc.flaw(member, record.FlawMissing)
	default:
		return true
	}
	return false
}

func isString(v gjson.Result) bool { return v.Type == gjson.String }

func (doc document) lists(member, value string) bool {
	return slices.ContainsFunc(doc.Get(member).Array(), func(v gjson.Result) bool { return v.Str == value })
}

// checkResource returns the issuers that the document lists.
func (d discovery) checkResource(value gjson.Result, facts *record.Document, namedURL string) []gjson.Result {
	doc := document{value, d, facts}
	if doc.require("resource", isString) {
		fromRoot := facts.Found == record.PlaceRoot || strings.TrimSuffix(namedURL, "/") == d.origin()+resourceSuffix
		doc.flaw("resource", d.resourceMismatch(value.Get("resource").Str, fromRoot))
	}
	if methods := "bearer_methods_supported"; len(value.Get(methods).Array()) > 0 && !doc.lists(methods, "header") {
		doc.flaw(methods, record.FlawLacksValue)
	}
	doc.checkCommon("scopes_supported", "resource_signing_alg_values_supported")
	if !doc.require("authorization_servers", gjson.Result.IsArray) {
		return nil
	}
	return value.Get("authorization_servers").Array()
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

func (d discovery) checkIssuer(value gjson.Result, facts *record.Document, issuer string) {
	doc := document{value, d, facts}
	if doc.require("issuer", isString) {
		doc.flaw("issuer", mismatch(value.Get("issuer").Str, issuer))
	}
	doc.checkEndpoints()
	if doc.interactive() {
		if doc.require("response_types_supported", gjson.Result.IsArray) && !doc.lists("response_types_supported", "code") {
			doc.flaw("response_types_supported", record.FlawNoCode)
		}
		if !doc.lists("code_challenge_methods_supported", "S256") {
			doc.flaw("code_challenge_methods_supported", record.FlawNoS256)
		}
	} else {
		doc.flaw("grant_types_supported", record.FlawNoCode)
	}
	if value.Get("registration_endpoint").Str == "" && value.Get("client_id_metadata_document_supported").Type != gjson.True {
		doc.flaw("registration_endpoint", record.FlawNoClients)
	}
	const algorithms = "token_endpoint_auth_signing_alg_values_supported"
	if methods := "token_endpoint_auth_methods_supported"; (doc.lists(methods, "private_key_jwt") || doc.lists(methods, "client_secret_jwt")) && !value.Get(algorithms).Exists() {
		doc.flaw(algorithms, record.FlawIncomplete)
	}
	if facts.Found != record.PlaceOAuth {
		doc.checkOpenID()
	}
	doc.checkCommon("scopes_supported", "grant_types_supported", "response_modes_supported", "token_endpoint_auth_methods_supported", algorithms)
}

// interactive reports whether a person can sign in through a browser.
func (doc document) interactive() bool {
	return len(doc.Get("grant_types_supported").Array()) == 0 || doc.lists("grant_types_supported", "authorization_code")
}

func (doc document) checkEndpoints() {
	for _, member := range []string{"authorization_endpoint", "token_endpoint", "registration_endpoint", "revocation_endpoint", "introspection_endpoint"} {
		required := member == "token_endpoint" || member == "authorization_endpoint" && doc.interactive()
		if (required || doc.Get(member).Str != "") && doc.require(member, isString) {
			doc.flaw(member, doc.urlFlaw(doc.Get(member).Str))
		}
	}
}

func (doc document) checkOpenID() {
	for _, member := range []string{"jwks_uri", "subject_types_supported"} {
		if !doc.Get(member).Exists() {
			doc.flaw(member, record.FlawIncomplete)
		}
	}
	if !doc.lists("id_token_signing_alg_values_supported", "RS256") {
		doc.flaw("id_token_signing_alg_values_supported", record.FlawIncomplete)
	}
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

// isSignedJWT checks the form alone: a signature, an algorithm and an issuer.
func isSignedJWT(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 || parts[2] == "" {
		return false
	}
	claim := func(part, name string) string {
		decoded, _ := base64.RawURLEncoding.DecodeString(part) // what does not decode has no claim
		value, _ := mcp.ParseJSON(decoded)
		return value.Get(name).Str
	}
	algorithm := claim(parts[0], "alg")
	return algorithm != "" && algorithm != "none" && claim(parts[1], "iss") != ""
}
