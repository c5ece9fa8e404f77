package oauth

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// memberType gives the flaw of a value that is present and not null, or "".
type memberType func(gjson.Result) record.FlawKind

func flawUnless(sound bool, kind record.FlawKind) record.FlawKind {
	if sound {
		return ""
	}
	return kind
}

func aString(v gjson.Result) record.FlawKind {
	return flawUnless(v.Type == gjson.String, record.FlawWrongType)
}

func aBoolean(v gjson.Result) record.FlawKind { return flawUnless(v.IsBool(), record.FlawWrongType) }

func aNumber(v gjson.Result) record.FlawKind {
	return flawUnless(v.Type == gjson.Number, record.FlawWrongType)
}

func aURLOrEmpty(v gjson.Result) record.FlawKind { return flawUnless(v.Raw == `""`, aURL(v)) }

func aList(v gjson.Result) record.FlawKind {
	onlyStrings := !slices.ContainsFunc(v.Array(), func(item gjson.Result) bool { return item.Type != gjson.String })
	return flawUnless(v.IsArray() && onlyStrings, record.FlawWrongType)
}

func aURL(v gjson.Result) record.FlawKind {
	if v.Type != gjson.String {
		return record.FlawWrongType
	}
	u, err := url.Parse(strings.TrimSpace(v.Str))
	return flawUnless(err == nil && !slices.Contains([]string{"", "javascript", "data", "vbscript"}, u.Scheme), record.FlawNotURL)
}

// optionalMembers are members of one type.
type optionalMembers struct {
	check memberType
	names string
}

// The optional members that the TypeScript SDK reads. It discards a whole
// document when one of them is null or of another type.
var (
	resourceMembers = []optionalMembers{
		{aURL, "jwks_uri resource_policy_uri resource_tos_uri"},
		{aString, "resource_name resource_documentation"},
		{aBoolean, "tls_client_certificate_bound_access_tokens dpop_bound_access_tokens_required"},
		{aList, `scopes_supported bearer_methods_supported resource_signing_alg_values_supported
			authorization_details_types_supported dpop_signing_alg_values_supported`},
	}
	issuerMembers = []optionalMembers{
		{aURL, "registration_endpoint"},
		{aBoolean, "client_id_metadata_document_supported"},
		{aList, `scopes_supported response_modes_supported grant_types_supported code_challenge_methods_supported
			token_endpoint_auth_methods_supported token_endpoint_auth_signing_alg_values_supported`},
	}
	oauthMembers = []optionalMembers{
		{aURL, "service_documentation revocation_endpoint"},
		{aString, "introspection_endpoint"},
		endpointLists,
	}
	endpointLists = optionalMembers{aList, `revocation_endpoint_auth_methods_supported revocation_endpoint_auth_signing_alg_values_supported
		introspection_endpoint_auth_methods_supported introspection_endpoint_auth_signing_alg_values_supported`}
	openIDMembers = []optionalMembers{
		{aURL, "jwks_uri userinfo_endpoint op_policy_uri op_tos_uri"},
		{aString, "service_documentation"},
		{aBoolean, "claims_parameter_supported request_parameter_supported request_uri_parameter_supported require_request_uri_registration"},
		{aList, `subject_types_supported id_token_signing_alg_values_supported acr_values_supported
			id_token_encryption_alg_values_supported id_token_encryption_enc_values_supported
			userinfo_signing_alg_values_supported userinfo_encryption_alg_values_supported userinfo_encryption_enc_values_supported
			request_object_signing_alg_values_supported request_object_encryption_alg_values_supported request_object_encryption_enc_values_supported
			display_values_supported claim_types_supported claims_supported claims_locales_supported ui_locales_supported`},
	}
)

// The other members of an issuer that both the Go and the Python SDK read, and those that only Go's does. Both take null.
var (
	commonMembers = []optionalMembers{
		{aString, "op_policy_uri op_tos_uri revocation_endpoint introspection_endpoint"}, {aList, "ui_locales_supported"}, endpointLists,
	}
	goMembers = []optionalMembers{{aString, "jwks_uri"}, {aBoolean, "authorization_response_iss_parameter_supported"}}
)

// The optional members that the TypeScript SDK reads in the replies of the token and registration endpoints.
var (
	tokenMembers        = []optionalMembers{{aString, "id_token scope refresh_token"}}
	registrationMembers = []optionalMembers{
		{aString, "client_secret token_endpoint_auth_method client_name scope policy_uri software_id software_version software_statement"},
		{aNumber, "client_id_issued_at client_secret_expires_at"},
		{aList, "grant_types response_types contacts"},
		{aURL, "client_uri jwks_uri"},
		{aURLOrEmpty, "logo_uri tos_uri"},
	}
)

// replyFlaws checks a reply that has one required member.
func replyFlaws(reply gjson.Result, optional []optionalMembers, required string, check memberType) []record.Flaw {
	doc := document{Result: reply, facts: new(record.Document)}
	doc.flaw(required, flawUnless(reply.Get(required).Exists(), record.FlawMissing))
	doc.checkTypes(append([]optionalMembers{{check, required}}, optional...), record.FlawNull, "")
	return doc.facts.Flaws
}

// checkTypes gives the flaw null to a member that is null, and mistyped, when set, to one of another type.
func (doc document) checkTypes(groups []optionalMembers, null, mistyped record.FlawKind) {
	for _, group := range groups {
		for name := range strings.FieldsSeq(group.names) {
			switch value := doc.Get(name); {
			case !value.Exists():
			case value.Type == gjson.Null:
				doc.flaw(name, null)
			case group.check(value) != "":
				doc.flaw(name, cmp.Or(mistyped, group.check(value)))
			}
		}
	}
}
