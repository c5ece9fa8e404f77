//go:build interop

package e2e

import (
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestTypeScriptSDKs(t *testing.T) {
	checkSDKs(t, testkit.NodeServer, []sdkServer{
		{"ts1-stateful", []string{servesAnyOrigin}},
		{"ts1-events", []string{servesAnyOrigin}},
		{"ts1-stateless", []string{servesAnyOrigin}},
		{"ts2-dual", nil},
		{"ts2-modern", nil},
		{"everything-http", []string{servesAnyOrigin, "warn mcp.session.deleted_not_404", "warn mcp.stream.replay_refused"}},
	})
	checkProtectedSDK(t, testkit.NodeServer(t, "ts1-auth", "TEST_TOKEN="+token))
	checkOldSSE(t, testkit.NodeServer(t, "everything-sse"))
	node := "node '" + testkit.NodeServerPath(t) + "' "
	checkStdioSDK(t, node+"everything-stdio")
	// Once a stdio connection has chosen 2026-07-28, this SDK no longer looks at each request's version.
	checkStdioSDK(t, node+"ts2-stdio", "warn mcp.modern.contradiction_accepted")
	checkStdioSDK(t, node+"ts2-stdio-modern", "warn mcp.modern.contradiction_accepted")
}
