package clients

import (
	"strings"

	"mcplumb/pkg/record"
)

const ChatGPT record.ClientName = "chatgpt"

func chatGPT() Client {
	return Client{
		Name: ChatGPT, Title: "ChatGPT", Kind: Application, Widgets: chatGPTWidgets,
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

var chatGPTWidgets = &Widgets{OpenAIKeys: true, Evidence: extensionMatrix}

func chatGPTDirectory() *Directory {
	const characters = "character"
	readiness := Evidence{"MCPJam/inspector, sdk/src/openai-readiness", "2026-08", documented}
	return &Directory{
		Name: "chatgpt", Title: "ChatGPT's directory", Takes: record.SubmissionPlugin, Input: "a run on the plugin's folder or archive",
		Requirements: []Requirement{
			{"chatgpt.https", "It is served over https, with no redirect to plain http, and not over stdio", readiness, servedOverHTTPS()},
			{"chatgpt.reachable", "It answers at a public address", readiness, reachable()},
			{"chatgpt.registration", "It needs no sign-in, or OAuth for which a client registers without a manual step", readiness, registersItself(ChatGPT, dynamicOrDocument)},
			{"chatgpt.issuers", "Every authorization server has usable metadata", readiness, usableIssuers(true)},
			{"chatgpt.pkce", "Every authorization server offers PKCE with S256", readiness, offersS256(true)},
			{"chatgpt.iss", "Every authorization server puts iss in its responses", readiness,
				issuersAdvertise(true, "authorization_response_iss_parameter_supported", func(o *record.Offers) *bool { return o.NamesIssuer })},
			{"chatgpt.tool_descriptions", "Every tool has a description", readiness, everyTool("Say what the tool does, and when to use it.", func(t *record.ToolFacts) string {
				return saying(t.DescriptionLength == 0, "has no description")
			})},
			{"chatgpt.tool_names", "Tool names have at most 64 characters", readiness, toolNamesUpTo(64)},
			{"chatgpt.tool_schemas", "Every tool's input schema is an object", readiness, everyTool(`Give the schema "type": "object".`, func(t *record.ToolFacts) string {
				return saying(t.Has(record.TraitRootNotObject), "has another kind")
			})},
			{"chatgpt.tool_hints", "Every tool declares readOnlyHint, destructiveHint and openWorldHint", readiness,
				everyTool("Set all three in annotations, also where they are false.", func(t *record.ToolFacts) string {
					names := lacking(t, record.MemberReadOnly, record.MemberDestructive, record.MemberOpenWorld)
					return saying(names != nil, "lacks "+strings.Join(names, ", "))
				})},
			{"chatgpt.widgets", "Each widget is declared and served as MCP Apps requires", readiness, widgetsShow(chatGPTWidgets)},
			{"chatgpt.widget_domains", "Each widget has a ui.domain of its own", readiness, test{server: ownWidgetDomains, Fix: "Give each resource its own _meta.ui.domain."}},
			{"chatgpt.widget_output", "A tool with a widget has an outputSchema", readiness, widgetOutputSchemas()},
			{"chatgpt.bundles", "The package has no .mcpb bundle", readiness, without(record.SubmissionBundle, "Deploy the server, and name its URL instead.")},
			{"chatgpt.user_config", "The package uses no ${user_config.*}", readiness, without(record.SubmissionUserConfig, "Write the value out, or ask for it in the sign-in.")},
			{"chatgpt.archive", "The archive has at most 100 MiB, 512 MiB unpacked, and 5,000 entries", readiness,
				archiveUpTo(record.ArchiveSize{Bytes: 100 << 20, Unpacked: 512 << 20, Entries: 5000})},
			{"chatgpt.names", "The name and the display name have at most 100 characters", readiness, sizeUpTo(record.SizeName, 100, characters)},
			{"chatgpt.short_description", "The short description has at most 255 characters", readiness, sizeUpTo(record.SizeShortDescription, 255, characters)},
			{"chatgpt.description", "The description has at most 2,000 characters", readiness, sizeUpTo(record.SizeDescription, 2000, characters)},
			{"chatgpt.skill_names", "A skill's name has at most 64 characters", readiness, sizeUpTo(record.SizeSkillName, 64, characters)},
			{"chatgpt.icons", "Icons are square, 48 to 4,096 px, at most 5 MiB, and PNG, JPEG, WebP or SVG", readiness, squareIcons(48, 4096, 5<<20)},
			{"chatgpt.challenge", "/.well-known/openai-apps-challenge serves the token that the portal gave you", readiness, byPerson},
			{"chatgpt.test_cases", "There are five test cases that succeed, and three that fail", readiness, byPerson},
			{"chatgpt.demo_credentials", "Reviewers get demo credentials, if it has a sign-in", readiness, byPerson},
			{"chatgpt.pages", "There are a privacy page and a support page", readiness, byPerson},
			{"chatgpt.policies", "It keeps to OpenAI's policies", readiness, byPerson},
		},
	}
}

func ownWidgetDomains(s *Server) Outcome {
	for _, era := range s.probe.Eras() {
		taken := map[string]bool{}
		for _, w := range era.Widgets {
			switch {
			case !w.Read.Answered():
			case w.Domain == "":
				return notMet("a widget has no valid ui.domain")
			case taken[w.Domain]:
				return notMet("two widgets share a domain")
			}
			taken[w.Domain] = true
		}
	}
	return s.widgetsSeen()
}

func widgetOutputSchemas() test {
	tools := everyTool("Describe the structuredContent that the widget shows.", func(t *record.ToolFacts) string {
		return saying(t.HasWidget() && lacking(t, record.MemberOutputSchema) != nil, "has none")
	})
	return test{Fix: tools.Fix, server: func(s *Server) Outcome {
		if o := tools.server(s); o.State != record.ItemMet || len(s.widgets()) > 0 {
			return o
		}
		return s.widgetsSeen()
	}}
}
