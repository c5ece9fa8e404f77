package record

// Exchange is what came of one request. Like every fact, it holds only
// numbers and values from closed sets, so it cannot carry a server's text.
type Exchange struct {
	// Status is the HTTP status. It is absent on stdio, and when no headers came.
	Status  int     `json:"status,omitempty"`
	Media   Media   `json:"media,omitempty"`
	Failure Failure `json:"failure,omitempty"`
	Reply   Reply   `json:"reply,omitempty"`
	// Code is the JSON-RPC error code, where it lies in the range that JSON-RPC reserves.
	Code int `json:"code,omitempty"`
	// Broken names the requirement that the reply's envelope breaks.
	Broken string  `json:"broken,omitempty"`
	Sign   Sign    `json:"sign,omitempty"`
	Millis float64 `json:"ms,omitempty"`
	// Attempts is set when the request was repeated. The other members describe the last attempt.
	Attempts int `json:"attempts,omitempty"`
}

// Answered reports whether the request got a result.
func (e *Exchange) Answered() bool { return e != nil && e.Reply == ReplyResult }

// Accepted reports whether the HTTP status was a success.
func (e *Exchange) Accepted() bool { return e != nil && e.Status/100 == 2 }

// Unauthorized reports whether the server asked for other credentials.
func (e *Exchange) Unauthorized() bool {
	return e != nil && (e.Status == 401 || e.Sign == SignAuthChallenge)
}

// Media is the class of a reply's Content-Type.
type Media string

// The media classes.
const (
	MediaJSON  Media = "json"
	MediaSSE   Media = "sse"
	MediaHTML  Media = "html"
	MediaOther Media = "other"
)

// Failure is why an exchange did not run to its end.
type Failure string

// The failures of a connection, and then of a process.
const (
	FailureTimeout      Failure = "timeout"
	FailureTooLarge     Failure = "too_large"
	FailureDNS          Failure = "dns"
	FailureRefused      Failure = "refused"
	FailureUnreachable  Failure = "unreachable"
	FailureReset        Failure = "reset"
	FailureNotHTTP      Failure = "not_http"
	FailureEncoding     Failure = "encoding"
	FailureProxy        Failure = "proxy"
	FailureProxyLogin   Failure = "proxy_login"
	FailureForbidden    Failure = "forbidden_address"
	FailureTLS          Failure = "tls"
	FailureNotTLS       Failure = "not_tls"
	FailureUntrusted    Failure = "certificate_untrusted"
	FailureExpired      Failure = "certificate_expired"
	FailureNotYetValid  Failure = "certificate_not_yet_valid"
	FailureWrongName    Failure = "certificate_name"
	FailureOutOfBudget  Failure = "out_of_budget"
	FailureNotStarted   Failure = "not_started"
	FailureNotFound     Failure = "command_not_found"
	FailureNoSandbox    Failure = "sandbox_unavailable"
	FailureNoWorkingDir Failure = "cwd_missing"
	FailureExited       Failure = "exited"
)

// Reply is what the body held, as JSON-RPC sees it.
type Reply string

// The replies. An exchange with an empty body has none.
const (
	ReplyResult    Reply = "result"
	ReplyError     Reply = "error"
	ReplyWrongID   Reply = "wrong_id"
	ReplyMalformed Reply = "malformed"
	// ReplyMissing is a stream that ended before the response.
	ReplyMissing Reply = "missing"
	// ReplyUnexpected is a body where there must be none.
	ReplyUnexpected Reply = "unexpected"
)
