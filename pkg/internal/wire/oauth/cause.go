package oauth

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/record"
)

// RefusalError is the reason that a server gives for refusing a token, in its challenge or else in its body.
func RefusalError(header http.Header, body []byte) (record.OAuthError, record.OAuthCause) {
	challenge := readChallenge(header)
	code, cause := errorIn(body)
	return cmp.Or(challenge.Error, code), cmp.Or(causeIn(challenge.description), cause)
}

// errorIn reads an OAuth error from JSON, or its code alone from an error page.
func errorIn(body []byte) (record.OAuthError, record.OAuthCause) {
	if value, _ := mcp.ParseJSON(body); value.IsObject() {
		return knownError(value.Get("error").Str), causeIn(value.Get("error_description").Str)
	}
	for word := range strings.FieldsFuncSeq(string(body), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' }) {
		if code := knownError(word); code != "" {
			return code, ""
		}
	}
	return "", ""
}

// knownError lets only the codes of the RFCs into a record.
func knownError(code string) record.OAuthError {
	known := []record.OAuthError{
		record.OAuthInvalidRequest, record.OAuthInvalidClient, record.OAuthInvalidGrant, record.OAuthUnauthorizedClient, record.OAuthUnsupportedGrant,
		record.OAuthInvalidScope, record.OAuthInvalidTarget, record.OAuthAccessDenied, record.OAuthInvalidToken, record.OAuthInsufficientScope,
		record.OAuthUnsupportedResponse, record.OAuthServerError, record.OAuthUnavailable, record.OAuthInvalidRedirect, record.OAuthInvalidMetadata,
	}
	if i := slices.Index(known, record.OAuthError(code)); i >= 0 {
		return known[i]
	}
	return ""
}

// causeIn classifies an error's description. One that names several things, as in "invalid, expired or for another audience", names none.
func causeIn(description string) (cause record.OAuthCause) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(description), func(r rune) bool { return !unicode.IsLetter(r) }) {
		var named record.OAuthCause
		switch word {
		case "aud", "audience":
			named = record.CauseAudience
		case "iss", "issuer":
			named = record.CauseIssuer
		case "scope", "scopes":
			named = record.CauseScope
		case "resource":
			named = record.CauseResource
		case "redirect":
			named = record.CauseRedirect
		case "exp", "expired":
			named = record.CauseExpired
		}
		if named != "" && cause != "" && named != cause {
			return ""
		}
		cause = cmp.Or(cause, named)
	}
	return cause
}
