package e2e

const (
	signInFailed        = "mcp.auth.sign_in_failed"
	credentialRefused   = "mcp.auth.credential_refused"
	certificateRequired = "mcp.tls.client_certificate_required"
	certificateRefused  = "mcp.tls.client_certificate_refused"
)
