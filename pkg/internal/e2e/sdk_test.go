package e2e

import (
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// sdkServer is a server on a real SDK, and the deviations that the full level finds in it.
type sdkServer struct {
	mode       string
	deviations []string
}

const (
	servesAnyOrigin = "fail mcp.security.foreign_origin_served"
	keepsDeleted    = "fail mcp.session.deleted_not_404"
	refusesAsText   = "warn mcp.rpc.refusal_malformed"
)

func checkSDKs(t *testing.T, start func(testing.TB, string, ...string) string, sdks []sdkServer) {
	for _, sdk := range sdks {
		t.Run(sdk.mode, func(t *testing.T) {
			url := "URL=" + start(t, sdk.mode)
			for _, script := range []string{
				`plan --checks basic "$URL"` + pipeline(consented),
				`plan "$URL"` + pipeline(local),
				`plan "$URL"` + pipeline(consented),
				`plan "$URL" | sse-observe ` + consented + ` | score `,
			} {
				server, code := shellServer(t, script+"--require-remote-reliability", url)
				status := "status=pass"
				if strings.HasSuffix(sdk.mode, "-modern") && server.Get("probe").Exists() { // most command-line clients do not speak it yet
					status = "status=warn"
				}
				if expect(t, server, nil, "", status+" overall=pass reliability.overall=pass"); code != 0 {
					t.Errorf("%s: exit %d", script, code)
				}
			}
			server, _ := shellServer(t, `plan --checks full "$URL"`+pipeline(consented), url)
			found := slices.DeleteFunc(findings(server), func(f string) bool { return f == "info mcp.http.allow_missing" })
			if !slices.Equal(found, sdk.deviations) {
				t.Errorf("at full: got %q %s, want %q", found, server.Get("score.findings.#.message"), sdk.deviations)
			}
		})
	}
}

func checkProtectedSDK(t *testing.T, url string) {
	server, _ := shellServer(t, `plan --checks full "$URL"`+pipeline(local), "URL="+url)
	expect(t, server, nil, "", "authorization=pass initialize=skipped gate=pass")
	server, _ = shellServer(t, `plan --header 'Authorization: Bearer ${TEST_TOKEN}' "$URL"`+
		pipeline(consented+` --allow-env "TEST_TOKEN=${URL%/*}"`)+"--require-remote-reliability", "URL="+url)
	expect(t, server, nil, "", "authorization=pass initialize=pass reliability.overall=pass gate=pass")
}

func checkOldSSE(t *testing.T, url string) {
	server, _ := shellServer(t, `plan "$URL"`+pipeline(local), "URL="+url)
	expect(t, server, warns("mcp.transport.deprecated_sse"), "", "initialize=pass getSse=pass")
}

func checkStdioSDK(t *testing.T, command string, deviations ...string) {
	server, _ := shellServer(t, "plan -- "+command+" | probe --allow-exec | score")
	expect(t, server, nil, "", "status=pass toolsList=pass toolsCall=pass resourceRead=pass promptGet=pass")
	server, _ = shellServer(t, "plan --checks full -- "+command+" | probe --allow-exec | score")
	expect(t, server, deviations, "", "")
}

func TestGoSDKs(t *testing.T) {
	checkSDKs(t, testkit.GoServer, []sdkServer{
		{"gosdk-stateful", []string{servesAnyOrigin, refusesAsText}},
		{"gosdk-events", []string{servesAnyOrigin, refusesAsText}},
		{"gosdk-stateless", []string{servesAnyOrigin, refusesAsText}},
		{"mcpgo-default", []string{servesAnyOrigin, keepsDeleted}},
		{"mcpgo-stateful", []string{servesAnyOrigin}},
	})
	checkProtectedSDK(t, testkit.GoServer(t, "gosdk-auth", "TEST_TOKEN="+token))
	checkOldSSE(t, testkit.GoServer(t, "gosdk-sse"))
	for _, mode := range []string{"gosdk-stdio", "mcpgo-stdio"} {
		checkStdioSDK(t, "'"+testkit.GoServerPath(t)+"' "+mode)
	}
}
