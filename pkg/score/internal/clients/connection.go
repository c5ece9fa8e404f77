package clients

import (
	"slices"

	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// connectionLimits cover transports, revisions and time. A model API has none,
// since the program that calls it makes the connection.
func connectionLimits() []Limit {
	stdio := serverThat("stdio only", func(f *facts) bool { return f.transport == record.TransportStdio })
	oldSSE := serverThat("HTTP+SSE only", func(f *facts) bool { return f.transport == record.TransportSSE })
	modernOnly := serverThat("2026-07-28 only", (*facts).modernOnly)
	modernStdio := serverThat("2026-07-28 only", func(f *facts) bool { return f.modernOnly() && f.transport == record.TransportStdio })
	manyPages := serverThat("over 64 pages of tools", func(f *facts) bool {
		return slices.ContainsFunc(f.probe.Eras(), func(e *record.Era) bool { return e.Lists["tools/list"] != nil && e.Lists["tools/list"].Pages > 64 })
	})
	const remoteOnly, legacyOnly = "It reaches only remote servers, and starts no command.", "It speaks no revision after 2025-11-25."
	return []Limit{
		{"connectors.stdio", remoteOnly, blocked, connectorDocs, in(connectors), stdio},
		{"chatgpt.stdio", "ChatGPT on the web reaches only remote servers, and starts no command.", blocked,
			evidence{"zuplo.com/learn/mcp/compatibility, developersdigest.tech/mcp-servers/clients/chatgpt", "2026-07", reported}, in(chatGPT), stdio},
		{"studio.stdio", remoteOnly, blocked, studioTransports, in(studio), stdio},
		{"connectors.sse", "Its support for HTTP+SSE is being retired.", degraded, connectorDocs, in(connectors), oldSSE},
		{"codex.sse", "It speaks stdio and Streamable HTTP, and not HTTP+SSE.", blocked,
			evidence{"openai/codex, McpServerTransportConfig", "2026-08", sourceCode}, in(codex), oldSSE},
		{"chatgpt.sse", "Sources differ on whether it speaks HTTP+SSE.", degraded, zuplo, in(chatGPT), oldSSE},
		{"studio.sse", "Its support for HTTP+SSE ended in August 2025.", blocked, studioTransports, in(studio), oldSSE},

		{"typescript.revision", legacyOnly, blocked, tsSource, in(ts1), modernOnly},
		{"python.revision", "Version 1 speaks no revision after 2025-11-25.", blocked, pythonRun, in(python), modernOnly},
		{"gemini.revision", legacyOnly, blocked, geminiCLI, in(gemini), modernOnly},
		{"vscode.revision", "It opens every connection with initialize.", blocked,
			evidence{"microsoft/vscode, mcpServerRequestHandler.ts at 0f02991", "2026-12", sourceCode}, in(vscode), modernOnly},
		{"code.revision", "By default it speaks 2026-07-28 only over HTTP.", blocked, claudeCodeDocs, in(code), modernStdio},
		{"revision.unknown", "Whether it speaks 2026-07-28 is not known.", unknown, nothingFound,
			in(desktop, connectors, codex, chatGPT, cursor, windsurf, studio), modernOnly},

		{"code.start", "It waits 30 s for a server to start.", blocked, claudeCodeDocs, in(code), startOver(30)},
		{"codex.start", "It waits 30 s for a server to start.", blocked,
			evidence{"openai/codex, codex-mcp/src/rmcp_client.rs at 02b89ce", "2026-08", sourceCode}, in(codex), startOver(30)},
		{"codex.start_older", "Some versions wait only 10 s for a server to start.", degraded,
			evidence{"openai/codex, other versions of rmcp_client.rs", "2026-08", weak}, in(codex), startOver(10)},
		{"typescript.start", "A request times out after 60 s.", blocked, tsSource, in(ts1, ts2), startOver(60)},
		{"typescript2.pages", "It gives up on a list after 64 pages.", blocked, tsSource, in(ts2), manyPages},
	}
}

func signInLimits() []Limit {
	offering := func(problem string, lacks func(*record.Offers) bool) test {
		return serverThat(problem, func(f *facts) bool { return f.offers() != nil && lacks(f.offers()) })
	}
	const byHand = "no way to register"
	noRegistration := offering(byHand, func(o *record.Offers) bool { return !o.Registration })
	noRegistrationOrDocument := offering(byHand, func(o *record.Offers) bool { return !o.Registration && !o.ClientIDDocuments })
	noPublicClient := offering(byHand, func(o *record.Offers) bool { return !o.Registration && !(o.ClientIDDocuments && o.PublicClients) })
	machinesOnly := offering("no sign-in for people", func(o *record.Offers) bool { return !o.AuthorizationCode })
	noS256 := offering("S256 is not advertised", func(o *record.Offers) bool { return !o.S256 })
	fixedKey := serverThat("needs a fixed key", (*facts).needsFixedKey)
	firstBroken := serverThat("the first issuer is broken", func(f *facts) bool {
		auth := f.probe.Auth
		return auth != nil && len(auth.Issuers) > 1 && !rules.IssuerReady(auth.Issuers[0])
	})
	otherResource := serverThat("resource is not the URL", func(f *facts) bool {
		return f.probe.Auth != nil && slices.ContainsFunc(f.probe.Auth.Resource.Flaws, func(flaw record.Flaw) bool { return flaw.Member == "resource" })
	})
	const needsID = ", or else needs a client id entered by hand."
	return []Limit{
		{"connectors.registration", "It registers dynamically, or by a client-id document if the token endpoint takes none as a method.", blocked, connectorDocs, in(connectors), noPublicClient},
		{"connectors.first_issuer", "It uses only the first authorization server.", blocked, connectorDocs, in(connectors), firstBroken},
		{"connectors.resource", "The resource in the metadata must equal the URL that the user typed.", blocked, connectorDocs, in(connectors), otherResource},
		{"connectors.pkce", "It needs PKCE with S256.", blocked, connectorDocs, in(connectors), noS256},
		{"connectors.grant", "It signs in as a person, and has no client credentials grant.", blocked, connectorDocs, in(connectors), machinesOnly},
		{"connectors.fixed_key", "Whether it can send a fixed key is not known.", unknown, nothingFound, in(connectors), fixedKey},
		{"typescript.first_issuer", "It uses only the first authorization server.", blocked, tsSource, in(ts1, ts2), firstBroken},
		{"typescript.registration", "It registers dynamically or by a client-id document" + needsID, degraded, tsSource, in(ts1, ts2), noRegistrationOrDocument},
		{"code.registration", "It registers dynamically or by a client-id document" + needsID, degraded, claudeCodeDocs, in(code), noRegistrationOrDocument},
		{"codex.registration", "It registers dynamically, or by a client-id document if the token endpoint takes none as a method" + needsID, degraded,
			evidence{"openai/codex#13200, anomalyco/opencode#47743", "2026-09", reported}, in(codex), noPublicClient},
		{"chatgpt.registration", "It registers by a client-id document or dynamically.", degraded, zuplo, in(chatGPT), noRegistrationOrDocument},
		{"chatgpt.fixed_key", "It signs in with OAuth as a person, or not at all.", degraded, zuplo, in(chatGPT), fixedKey},
		{"gemini.registration", "It registers dynamically" + needsID, degraded, geminiCLI, in(gemini), noRegistration},
		{"vscode.registration", "It registers dynamically, and in part by a client-id document" + needsID, degraded, zuplo, in(vscode), noRegistration},
		{"studio.registration", "It registers dynamically" + needsID, degraded, studioTransports, in(studio), noRegistration},
		{"registration.unknown", "How it signs in without dynamic registration is not known.", unknown, nothingFound, in(desktop, cursor, windsurf), noRegistration},
	}
}
