package clients

import "mcplumb/pkg/record"

const ChatGPT record.ClientName = "chatgpt"

func chatGPT() Client {
	return Client{
		Name: ChatGPT, Title: "ChatGPT", Kind: Application,
		SignIn: SignIn{Registers: dynamicOrDocument, Sends: chatGPTSends, Evidence: zuplo},
		Limits: []Limit{
			{"chatgpt.stdio", "ChatGPT on the web reaches only remote servers, and starts no command.", blocked,
				Evidence{"zuplo.com/learn/mcp/compatibility, developersdigest.tech/mcp-servers/clients/chatgpt", "2026-07", reported}, stdioOnly()},
			notLocal("chatgpt.local", Evidence{"zuplo.com/learn/mcp/compatibility, developersdigest.tech/mcp-servers/clients/chatgpt", "2026-07", reported}),
			{"chatgpt.sse", "Sources differ on whether it speaks HTTP+SSE.", degraded, zuplo, oldSSE()},
			revisionUnknown(),
			{"chatgpt.fixed_key", "It signs in with OAuth as a person, or not at all.", degraded, zuplo, fixedKey()},
			{"chatgpt.name_length", "An app's tools have names of at most 64 characters.", degraded,
				Evidence{"MCPJam/inspector, sdk/src/openai-readiness/profile.ts", "2026-08", weak}, namesOver(64)},
			{"chatgpt.tool_tokens", "A tool's name, description and schema seem to be held to 5,000 tokens.", degraded, Evidence{"directus/mcp#14", "2025-11", weak}, toolsThat("tool", "over 5,000 tokens", func(t *record.ToolFacts) bool { return t.Tokens > 5000 })},
			{"chatgpt.total_tokens", "All tools together may be held to 16,000 tokens, depending on the plan.", degraded, Evidence{"homeassistant-ai/ha-mcp#614", "2026-02", weak}, summarised("over 16,000 tokens in all", func(s *record.CatalogSummary) bool { return s.Tokens > 16_000 })},
		},
	}
}

// A newer connector has an address of its own, under https://chatgpt.com/connector/oauth/.
var chatGPTSends = []*Metadata{{
	Redirects: []string{"https://chatgpt.com/connector_platform_oauth_redirect"}, MayHaveSecret: true,
	Evidence: Evidence{"makeplane/plane-mcp-server#165", "2026-06", reported},
}}
