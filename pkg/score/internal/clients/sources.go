package clients

import "mcplumb/pkg/record"

// Short names for the tables of limits.
const (
	code       = record.ClientClaudeCode
	desktop    = record.ClientClaudeDesktop
	connectors = record.ClientClaudeConnectors
	codex      = record.ClientCodex
	chatGPT    = record.ClientChatGPT
	openAI     = record.ClientOpenAIAPI
	gemini     = record.ClientGemini
	geminiAPI  = record.ClientGeminiAPI
	vscode     = record.ClientVSCode
	cursor     = record.ClientCursor
	windsurf   = record.ClientWindsurf
	bedrock    = record.ClientBedrock
	studio     = record.ClientCopilotStudio
	ts1        = record.ClientTypeScript
	ts2        = record.ClientTypeScript2
	python     = record.ClientPython
	goSDK      = record.ClientGo
)

func in(clients ...record.ClientName) []record.ClientName { return clients }

// The sources that several limits cite. OWNER/REPO#N is an issue on GitHub.
var (
	ts1Run           = evidence{"@modelcontextprotocol/sdk 1.32.3", "2026-12", run}
	ts2Run           = evidence{"@modelcontextprotocol/client 2.6.0", "2026-12", run}
	pythonRun        = evidence{"mcp 1.28.1 for Python", "2026-12", run}
	tsSource         = evidence{"modelcontextprotocol/typescript-sdk at 3924de9", "2026-08", sourceCode}
	claudeCodeDocs   = evidence{"code.claude.com/docs/en/mcp", "2026-08", documented}
	connectorDocs    = evidence{"claude.com/docs/connectors/building", "2026-06", documented}
	claudeNames      = evidence{"anthropics/claude-code#96152, home-assistant/core#147760", "2026-09", reported}
	codexTools       = evidence{"openai/codex, codex-rs/codex-mcp/src/tools.rs at 00a35b1", "2026-08", sourceCode}
	codexSchemas     = evidence{"openai/codex, codex-rs/tools/src/json_schema.rs at 1048c68", "2026-08", sourceCode}
	openAITypes      = evidence{"openai/openai-node, src/resources/shared.ts", "2026-08", sourceCode}
	geminiTypes      = evidence{"googleapis/js-genai, src/types.ts", "2026-08", sourceCode}
	geminiCLI        = evidence{"google-gemini/gemini-cli 0.56, packages/core/src/tools", "2026-08", sourceCode}
	vscodeServer     = evidence{"microsoft/vscode, src/vs/workbench/contrib/mcp/common/mcpServer.ts at 0052d68", "2026-08", sourceCode}
	copilotSchemas   = evidence{"microsoft/vscode-copilot-chat, src/extension/tools/common/toolSchemaNormalizer.ts", "2026-03", sourceCode}
	bedrockDocs      = evidence{"docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html", "2026-08", documented}
	studioDocs       = evidence{"learn.microsoft.com/microsoft-copilot-studio/mcp-troubleshooting", "2026-08", documented}
	studioTransports = evidence{"learn.microsoft.com/microsoft-copilot-studio/mcp-add-existing-server-to-agent", "2026-08", documented}
	zuplo            = evidence{"zuplo.com/learn/mcp/compatibility", "2026-07", weak}
	nothingFound     = evidence{"no statement was found", "2026-08", weak}
)
