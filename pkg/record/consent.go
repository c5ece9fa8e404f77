package record

// Refusal is why an acting stage did not contact a server.
type Refusal struct {
	Reason RefusalReason `json:"reason"`
	// Variable is the environment variable concerned.
	Variable string `json:"variable,omitempty"`
}

// RefusalReason is one of a closed set.
type RefusalReason string

// The reasons for not contacting a server, or not sending its credential.
const (
	RefusedNetwork      RefusalReason = "network_not_allowed"
	RefusedLoopback     RefusalReason = "loopback_not_allowed"
	RefusedPrivate      RefusalReason = "private_not_allowed"
	RefusedForbidden    RefusalReason = "address_forbidden"
	RefusedURLSyntax    RefusalReason = "url_syntax"
	RefusedURLUserinfo  RefusalReason = "url_credentials"
	RefusedURLQuery     RefusalReason = "url_query"
	RefusedURLPathKey   RefusalReason = "url_path_key"
	RefusedURLFragment  RefusalReason = "url_fragment"
	RefusedURLLiteral   RefusalReason = "url_ip_literal"
	RefusedURLPlainHTTP RefusalReason = "url_plain_http"
	RefusedURLVariable  RefusalReason = "url_variable"
	RefusedExec         RefusalReason = "exec_not_allowed"
	RefusedDenied       RefusalReason = "denied"
	RefusedNoCommand    RefusalReason = "no_command"

	RefusedVariable        RefusalReason = "variable_not_allowed"
	RefusedVariableUnbound RefusalReason = "variable_not_bound"
	RefusedClientKey       RefusalReason = "client_key_unreadable"
	RefusedVariableUnset   RefusalReason = "variable_unset"
	RefusedVariableEmpty   RefusalReason = "variable_empty"
	RefusedHeader          RefusalReason = "header_unsafe"
	RefusedSecrets         RefusalReason = "config_secrets_not_allowed"
	RefusedLogin           RefusalReason = "login_not_allowed"
	RefusedConfigChanged   RefusalReason = "config_changed"
)

// Credential tells whether the configured credential was used.
type Credential struct {
	Sent bool `json:"sent"`
	// Withheld is why it was not.
	Withheld *Refusal `json:"withheld,omitempty"`
	// SignIn is set when a token was to be fetched with client credentials.
	SignIn *SignIn `json:"signIn,omitempty"`
	// Error is the reason that the server's challenge gave for refusing the credential.
	Error OAuthError `json:"error,omitempty"`
	// Cause is what the words of that refusal were about.
	Cause OAuthCause `json:"cause,omitempty"`
}
