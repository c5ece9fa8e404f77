package rules

import (
	"cmp"
	"fmt"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// The HTTP statuses that rules expect. Importing net/http for them would link it into score.
const (
	statusOK                  = 200
	statusAccepted            = 202
	statusNoContent           = 204
	statusBadRequest          = 400
	statusUnauthorized        = 401
	statusForbidden           = 403
	statusNotFound            = 404
	statusMethodNotAllowed    = 405
	statusNotAcceptable       = 406
	statusUnsupportedMedia    = 415
	statusTooManyRequests     = 429
	statusInternalServerError = 500
)

// outcome completes a sentence that starts with the request: "ping got HTTP 500".
func outcome(e *record.Exchange) string {
	if e == nil {
		return "was not sent"
	}
	status := ""
	if e.Status >= 300 {
		status = fmt.Sprintf("HTTP %d with ", e.Status)
	}
	switch {
	case e.Failure == record.FailureTimeout && e.Broken == spec.SSEMessageType.Name, e.Broken == spec.RPCErrorID.Name && e.Status == statusOK:
		return "got " + brokenEnvelope(e.Broken)
	case e.Failure != "":
		cause, _ := explainFailure(e.Failure)
		return "failed: " + cause
	case e.Sign == record.SignEmptyBody:
		return "got HTTP 200 with an empty body"
	case e.Reply == record.ReplyError && e.Code != 0:
		return fmt.Sprintf("got %sJSON-RPC error %d", status, e.Code)
	case e.Reply == record.ReplyError:
		return "got " + status + "a JSON-RPC error"
	case e.Broken != "":
		return "got " + status + brokenEnvelope(e.Broken)
	case e.Reply == record.ReplyMissing:
		return "got a stream that ended without the response"
	case e.Reply == record.ReplyUnexpected:
		return fmt.Sprintf("got HTTP %d with a body", e.Status)
	case e.Answered() && e.Status > statusOK:
		return fmt.Sprintf("got its result with HTTP %d", e.Status)
	case e.Answered():
		return "got a result"
	case e.Status == statusOK:
		return "got HTTP 200 with " + mediaName(e.Media)
	}
	return fmt.Sprintf("got HTTP %d", e.Status)
}

func mediaName(media record.Media) string {
	names := map[record.Media]string{record.MediaJSON: "JSON", record.MediaSSE: "an event stream", record.MediaHTML: "an HTML page", "": "no Content-Type"}
	return cmp.Or(names[media], "a Content-Type that is neither JSON nor an event stream")
}

func brokenEnvelope(requirement string) string {
	return cmp.Or(brokenEnvelopes[requirement], "a reply that is not one JSON object")
}

var brokenEnvelopes = map[string]string{
	spec.RPCVersionMember.Name:  `a response without "jsonrpc":"2.0"`,
	spec.RPCUTF8.Name:           "a reply that is not valid UTF-8",
	spec.RPCResultID.Name:       "a response with another id than the request's",
	spec.RPCErrorID.Name:        "a response with another id than the request's",
	spec.RPCResultXorError.Name: "a response that has not exactly one of result and error",
	spec.RPCResultObject.Name:   "a result that is not an object",
	spec.RPCNoBatch.Name:        "an array instead of one message",
	spec.RPCErrorShape.Name:     "an error without an integer code and a message",
	spec.SSEEventFraming.Name:   "an event that lacks its closing blank line",
	spec.SSEHasEvents.Name:      "a body that is labelled as an event stream, but holds no event",
	spec.SSEMessageType.Name:    "its response in an event of another type than message, which clients skip",
	spec.SSENoEndpoint.Name:     "the endpoint event of the old HTTP+SSE transport",
	spec.LimitNesting.Name:      "JSON that is nested more than 200 levels deep",
}

const keepSessions = "A 404 says that the server does not know the session. Look in its log for a restart or an eviction, or run it stateless."

// envelopeFix is the fix for a response that could not be read, or "" when it could.
func envelopeFix(e *record.Exchange) string {
	if e.Broken == spec.RPCErrorID.Name && e.Status == statusNotFound {
		return keepSessions
	}
	switch e.Broken {
	case "":
		return ""
	case spec.RPCUTF8.Name:
		return "Encode every message as UTF-8. A program that writes in the system's code page, such as cp1252 on Windows, must set the encoding of its output (in Python, PYTHONUTF8=1)."
	case spec.RPCResultID.Name, spec.RPCErrorID.Name:
		return "Copy the request's id into the response unchanged: a number stays a number."
	case spec.RPCErrorShape.Name:
		return "Give every error an integer code and a string message."
	case spec.SSEEventFraming.Name:
		return "End each event with a blank line."
	case spec.SSEHasEvents.Name:
		return `Send the response as "data: " and its JSON, followed by a blank line, or else as application/json. Send an error with an error status.`
	case spec.SSEMessageType.Name:
		return `Send every response, an error too, under "event: message" or with no event type.`
	case spec.SSENoEndpoint.Name:
		return "Answer a POST to the URL of an HTTP+SSE stream with 405, so that clients fall back to GET."
	case spec.HTTPJSONOneMessage.Name:
		return "Send exactly one JSON object. Common causes are a warning printed before it, NaN or Infinity in it, line breaks in an event's data, and a Content-Length that counts characters instead of bytes."
	case spec.LimitNesting.Name:
		return "Flatten the reply. A schema that was expanded recursively can use $ref."
	}
	return `Answer with one JSON object that has "jsonrpc":"2.0", the request's id, and either a result object or an error. Leave the other out, even as null.`
}

// explainFailure gives the cause of a failure, and a fix where the cause has one of its own.
func explainFailure(failure record.Failure) (cause, fix string) {
	return cmp.Or(failures[failure].cause, string(failure)), failures[failure].fix
}

var failures = map[record.Failure]struct{ cause, fix string }{
	record.FailureTimeout:      {"no complete answer came in time", ""},
	record.FailureTooLarge:     {"the reply is over the size limit", ""},
	record.FailureDNS:          {"DNS has no address for the host", "Correct the host name or its DNS record. Before DNS moves, pass --resolve HOST:PORT:ADDRESS."},
	record.FailureRefused:      {"the connection was refused", "Start the server, and check the port and the interface that it listens on."},
	record.FailureUnreachable:  {"the address is unreachable", "Check the route and the firewall between this machine and the server."},
	record.FailureReset:        {"the connection was reset before the reply was complete", ""},
	record.FailureNotHTTP:      {"the reply is not valid HTTP", "Check that the port serves HTTP, and that the URL's scheme matches it."},
	record.FailureEncoding:     {"the body's Content-Encoding is corrupt, or was not offered", "Send the body as it is, or as valid gzip."},
	record.FailureProxy:        {"the proxy did not open a tunnel", "Check --proxy, and that the proxy permits CONNECT to the server's address."},
	record.FailureProxyLogin:   {"the proxy wants a login (HTTP 407)", proxyLoginFix},
	record.FailureForbidden:    {"the peer is not the address that was checked", "Remove whatever redirects connections on this machine."},
	record.FailureTLS:          {"the TLS handshake failed", "Serve TLS 1.2 or later for this name, without demanding a client certificate."},
	record.FailureNotTLS:       {"the port does not speak TLS", "Use the server's TLS port, or an http URL on loopback."},
	record.FailureUntrusted:    {"the TLS certificate is untrusted", "Serve the full chain of a public authority, or pass --ca-file for a private one."},
	record.FailureExpired:      {"the TLS certificate has expired", "Renew the certificate."},
	record.FailureNotYetValid:  {"the TLS certificate is not valid yet", "Check the certificate's start date, and the clocks of both machines."},
	record.FailureWrongName:    {"the TLS certificate is for another name", "Serve a certificate that lists this host name."},
	record.FailureNotFound:     {"the command was not found", "Install the command, or give its path."},
	record.FailureNotStarted:   {"the system refused to run the command", "Make the file executable, and check its interpreter line."},
	record.FailureNoWorkingDir: {"the working folder does not exist", "Create the folder, or correct cwd."},
	record.FailureNoSandbox:    {"the sandbox could not be set up", "Install bubblewrap or start Docker, and check the image and the package folder. Nothing falls back to running natively."},
	record.FailureExited:       {"the process exited", ""},
}
