package oauth

import (
	"slices"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

const (
	grantTypes  = "grant_types_supported"
	authMethods = "token_endpoint_auth_methods_supported"
	authAlgs    = "token_endpoint_auth_signing_alg_values_supported"
	pkceMethods = "code_challenge_methods_supported"
)

func (d discovery) checkIssuer(value gjson.Result, facts *record.Document, issuer string) {
	doc := document{value, d, facts}
	facts.Offers = doc.offers()
	if doc.require("issuer", aString) {
		doc.flaw("issuer", mismatch(value.Get("issuer").Str, issuer))
	}
	doc.checkTypes(issuerMembers, record.FlawNull, "")
	if facts.Found == record.PlaceOAuth {
		doc.checkTypes(oauthMembers, record.FlawNull, "")
	} else {
		doc.checkOpenID()
	}
	doc.checkTypes(commonMembers, "", "")
	doc.checkTypes(goMembers, "", record.FlawStrictType)
	if facts.Offers.AuthorizationCode {
		doc.checkCodeFlow()
	} else {
		doc.checkMachineOnly()
	}
	doc.require("token_endpoint", aString)
	for _, member := range []string{"authorization_endpoint", "token_endpoint", "registration_endpoint", "revocation_endpoint", "introspection_endpoint"} {
		if endpoint := value.Get(member).Str; endpoint != "" {
			doc.flaw(member, doc.urlFlaw(endpoint))
		}
	}
	if (doc.lists(authMethods, string(record.AuthPrivateKey)) || doc.lists(authMethods, "client_secret_jwt")) && !value.Get(authAlgs).Exists() {
		doc.flaw(authAlgs, record.FlawIncomplete)
	}
	doc.checkCommon("scopes_supported", grantTypes, "response_modes_supported", authMethods, authAlgs)
}

// offers applies the defaults of RFC 8414 to the lists that are left out.
func (doc document) offers() *record.Offers {
	listed := func(member string) bool { return doc.Get(member).Get("0").Type == gjson.String }
	offers := &record.Offers{
		AuthorizationCode: !listed(grantTypes) || doc.lists(grantTypes, "authorization_code"),
		ClientCredentials: doc.lists(grantTypes, "client_credentials"),
		Registration:      doc.Get("registration_endpoint").Str != "",
		ClientIDDocuments: doc.Get("client_id_metadata_document_supported").Type == gjson.True,
		S256:              doc.lists(pkceMethods, "S256"),
		NamesIssuer:       new(doc.Get("authorization_response_iss_parameter_supported").Type == gjson.True),
	}
	for _, method := range []record.AuthMethod{record.AuthSecretBasic, record.AuthSecretPost, record.AuthPrivateKey, record.AuthNone} {
		if doc.lists(authMethods, string(method)) || method == record.AuthSecretBasic && !listed(authMethods) {
			offers.AuthMethods = append(offers.AuthMethods, method)
		}
	}
	offers.PublicClients = slices.Contains(offers.AuthMethods, record.AuthNone)
	return offers
}

// checkCodeFlow checks what a person needs in order to sign in through a browser.
func (doc document) checkCodeFlow() {
	offers := doc.facts.Offers
	doc.require("authorization_endpoint", aString)
	if doc.require("response_types_supported", aList) && !doc.lists("response_types_supported", "code") {
		doc.flaw("response_types_supported", record.FlawNoCode)
	}
	switch {
	case !doc.Get(pkceMethods).Exists():
		doc.flaw(pkceMethods, record.FlawNoPKCE)
	case !offers.S256:
		doc.flaw(pkceMethods, record.FlawNoS256)
	}
	switch {
	case offers.Registration:
	case !offers.ClientIDDocuments:
		doc.flaw("registration_endpoint", record.FlawNoClients)
	case !offers.PublicClients:
		doc.flaw(authMethods, record.FlawNoPublic)
	}
}

// checkMachineOnly checks an issuer without the code grant. RFC 8414 lets it
// leave out the authorization endpoint, but the SDKs do not.
func (doc document) checkMachineOnly() {
	doc.flaw(grantTypes, record.FlawNoCode)
	doc.flaw("authorization_endpoint", flawUnless(doc.Get("authorization_endpoint").Str != "", record.FlawMachineOnly))
	doc.flaw("response_types_supported", flawUnless(doc.Get("response_types_supported").IsArray(), record.FlawMachineOnly))
}

func (doc document) checkOpenID() {
	const algorithms = "id_token_signing_alg_values_supported"
	for _, member := range []string{"jwks_uri", "subject_types_supported", algorithms} {
		doc.flaw(member, flawUnless(doc.Get(member).Type != gjson.Null, record.FlawOpenID))
	}
	doc.checkTypes(openIDMembers, record.FlawNull, "")
	doc.flaw(algorithms, flawUnless(doc.lists(algorithms, "RS256"), record.FlawIncomplete))
}
