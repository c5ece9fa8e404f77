package act

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/oauth"
)

const (
	maxShownErrors    = 20
	maxErrorLength    = 300
	maxRequestIDBytes = 100
	// maxErrorBytes is how much of an error is searched for credentials. It is far more than is shown.
	maxErrorBytes = 8 << 10
)

// requestIDHeaders are where gateways and clouds put the id under which they log a request.
var requestIDHeaders = []string{
	"X-Request-Id", "Request-Id", "X-Correlation-Id", "X-Amzn-Requestid", "X-Amz-Request-Id", "Apigw-Requestid", "X-Ms-Request-Id",
	"Fly-Request-Id", "X-Vercel-Id", "Cf-Ray", "X-Trace-Id", "X-Amzn-Trace-Id", "X-Cloud-Trace-Context", "Traceparent",
}

// listen has the JSON-RPC errors under the context shown.
func (t *Target) listen(ctx context.Context) context.Context {
	if !t.Settings.ShowErrors {
		return ctx
	}
	return mcp.WithErrorListener(ctx, func(method string, reply mcp.Reply, sessionID string) {
		if isRoutineError(method, reply.Code) {
			return
		}
		outcome := "JSON-RPC error"
		if reply.Code != 0 {
			outcome += fmt.Sprint(" ", reply.Code)
		}
		if reply.Status != 0 {
			outcome = fmt.Sprintf("HTTP %d, %s", reply.Status, outcome)
		}
		t.show(method+": "+outcome, reply.Header, rpcErrorText(reply.Error), sessionID)
	})
}

func (t *Target) showFailedReply(reply netguard.FailedReply, signedIn bool) {
	body, _ := mcp.ParseJSON(reply.Body)
	if isRoutineRefusal(reply, signedIn) || reply.Status == http.StatusBadRequest && isRoutineError(reply.Purpose, int(body.Get("error.code").Int())) {
		return
	}
	const sessionHeader = "Mcp-Session-Id"
	message := cmp.Or(bodyText(body, reply.Body), reply.Header.Get("WWW-Authenticate"))
	t.show(fmt.Sprintf("%s %s: HTTP %d", reply.Method, reply.Purpose, reply.Status), reply.Header, message,
		reply.Sent.Get(sessionHeader), reply.Header.Get(sessionHeader), reply.Sent.Get("Last-Event-Id"))
}

// isRoutineError reports an error by which a healthy server says which revisions it serves.
func isRoutineError(method string, code int) bool {
	return method == "server/discover" && code != -32603 || code == spec.CodeUnsupportedVersion
}

// isRoutineRefusal reports a status that a healthy server gives on every run.
func isRoutineRefusal(reply netguard.FailedReply, signedIn bool) bool {
	switch reply.Status {
	case http.StatusUnauthorized:
		return !signedIn && reply.Purpose != oauth.TokenPurpose && reply.Purpose != oauth.MetadataPurpose
	case http.StatusNotFound:
		return reply.Purpose == oauth.MetadataPurpose || reply.Purpose == "server/discover"
	case http.StatusMethodNotAllowed:
		return reply.Method != http.MethodPost
	}
	return false
}

func rpcErrorText(rpcError gjson.Result) string {
	return strings.TrimSpace(rpcError.Get("message").String() + " " + rpcError.Get("data").String())
}

var markup = text.Pattern(`(?is)<style.*?</style>|<script.*?</script>|<[^>]*>`)

// bodyText is the message of an error body: JSON-RPC's, OAuth's, a page's words, or else the body itself.
func bodyText(value gjson.Result, body []byte) string {
	switch failure := value.Get("error"); {
	case failure.Get("message").Exists():
		return rpcErrorText(failure)
	case failure.Type == gjson.String && value.Get("error_description").Exists():
		return failure.Str + ": " + value.Get("error_description").String()
	}
	message := strings.TrimSpace(string(body))
	if strings.HasPrefix(message, "<") {
		return strings.Join(strings.Fields(markup().ReplaceAllString(message, " ")), " ")
	}
	return message
}

// ShowError prints the start of an error's text under --show-errors.
func (t *Target) ShowError(what, message string) {
	if t.Settings.ShowErrors {
		t.show(what, nil, message)
	}
}

// show prints each different error once. The ids are masked like credentials.
func (t *Target) show(what string, header http.Header, message string, ids ...string) {
	safe := func(s string, limit int) string {
		s = s[:min(len(s), maxErrorBytes)]
		return text.Bounded(maskLookalikes(maskFragments(s, append(t.sent.formsFor(s), ids...))), limit)
	}
	if message != "" {
		message = ": " + safe(message, maxErrorLength)
	}
	t.mu.Lock()
	isNew := len(t.shown) < maxShownErrors && !slices.Contains(t.shown, what+message)
	if isNew {
		t.shown = append(t.shown, what+message)
	}
	t.mu.Unlock()
	if !isNew {
		return
	}
	for _, name := range requestIDHeaders {
		if id := header.Get(name); id != "" {
			what += ", request id " + safe(id, maxRequestIDBytes)
			break
		}
	}
	t.Say("%s%s", what, message)
}
