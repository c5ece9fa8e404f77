package e2e

import (
	"net/http"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

// having is the part of a case's card that gives some clients one verdict.
func having(fit record.Fit, names string) (card string) {
	for name := range strings.FieldsSeq(names) {
		card += " clients." + name + ".verdict=" + string(fit)
	}
	return card
}

const everySDK = "sdk-typescript sdk-typescript-2 sdk-python sdk-go"

func TestClientVerdicts(t *testing.T) {
	invalidMetadata := fails(remote + "authorization.metadata.invalid")
	badToken := func(answer func(*exchange)) func(*fake) {
		return func(f *fake) {
			f.hooks = append([]func(*exchange) bool{func(x *exchange) bool {
				madeUp := strings.HasPrefix(x.header("Authorization"), "Bearer mcplumb-")
				if madeUp {
					answer(x)
				}
				return madeUp
			}}, f.hooks...)
		}
	}
	signedIn := func(name, method string) verdict {
		return verdict{name: name, plan: withToken, flags: tokenAllowed, fault: answers(method, page(http.StatusForbidden, "Request blocked")),
			want: fails("mcp.deployment.filtered"), says: "firewall or filter"}
	}
	checkVerdicts(t, record.LevelFull, []verdict{
		{name: "GET gets 404 in every session", fault: answers("GET", status(404)), want: warns(reliability + "session_restart.failed"),
			card: "gate=pass" + having(record.FitWorks, everySDK), says: "other requests can use"},
		{name: "GET gets 404 once", base: firstOnly("GET", status(404)), card: "status=pass sessionRestart=pass" + having(record.FitWorks, everySDK)},
		{name: "type int", fault: listsTool(schemaOf(`"properties":{"n":{"type":"int"}}`)), want: warns("mcp.tool.schema_invalid"),
			card: having(record.FitBlocked, "claude-code claude-desktop vscode openai-api gemini-api") + having(record.FitWorks, everySDK)},
		{name: "an outputSchema of an array", fault: listsTool(`{"name":"t","inputSchema":{"type":"object","properties":{}},"outputSchema":{"type":"array"}}`),
			want: fails(runtime + "tools_list.invalid"), card: having(record.FitBlocked, "claude-desktop cursor gemini sdk-typescript sdk-typescript-2") + having(record.FitWorks, "claude-code")},
		{name: "a gateway without a server", fault: answers("*", status(502)), want: fails(remote + "http_status.invalid"), card: having(record.FitBlocked, "claude-code codex copilot-cli gemini")},
		{name: "no issuer", fault: protection{issuer: members{"issuer": nil}}.apply, want: invalidMetadata, card: having(record.FitBlocked, everySDK+" claude-code")},
		{name: "a relative resource_metadata", fault: protection{challenge: `Bearer resource_metadata="` + pathDocument + `"`}.apply,
			want: invalidMetadata, card: having(record.FitBlocked, "sdk-python")},
		{name: "a public name on another port", tls: trusted, base: func(*fake) {}, card: "status=pass" + having(record.FitBlocked, "claude-connectors")},
		{name: "a made-up token gets 500", base: protection{}.apply, fault: badToken(status(500)), want: warns("mcp.auth.bad_token_not_401"), says: "HTTP 500"},
		{name: "a made-up token gets 403", base: protection{}.apply, fault: badToken(status(403)), want: warns("mcp.auth.bad_token_not_401")},
		signedIn("a filter refuses everything", "*"),
		signedIn("a filter refuses a list", "tools/list"),
		{name: "an empty 200 everywhere", fault: answers("*", func(x *exchange) { x.send(200, "text/plain", "") }),
			want: fails(remote + "content_type.invalid"), says: "path is probably wrong; the usual ones are /mcp and /sse"},
		{name: "empty JSON everywhere", fault: answers("*", jsonBody("")), want: fails(remote + "initialize.invalid"), says: "path is probably wrong"},
		{name: "404 everywhere", fault: answers("*", page(404, "")), want: fails(remote + "http_status.invalid"), says: "path is probably wrong"},
	})
}
