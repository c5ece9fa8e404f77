package record

// ClientName names an MCP client, a model API or an official SDK.
type ClientName string

// The clients that get a verdict.
const (
	ClientClaudeCode       ClientName = "claude-code"
	ClientClaudeDesktop    ClientName = "claude-desktop"
	ClientClaudeConnectors ClientName = "claude-connectors"
	ClientCodex            ClientName = "codex"
	ClientChatGPT          ClientName = "chatgpt"
	ClientOpenAIAPI        ClientName = "openai-api"
	ClientGemini           ClientName = "gemini"
	ClientGeminiAPI        ClientName = "gemini-api"
	ClientVSCode           ClientName = "vscode"
	ClientCursor           ClientName = "cursor"
	ClientWindsurf         ClientName = "windsurf"
	ClientBedrock          ClientName = "bedrock"
	ClientCopilotStudio    ClientName = "copilot-studio"
	ClientTypeScript       ClientName = "sdk-typescript"
	ClientTypeScript2      ClientName = "sdk-typescript-2"
	ClientPython           ClientName = "sdk-python"
	ClientGo               ClientName = "sdk-go"
)

var clientTitles = []struct {
	name  ClientName
	title string
}{
	{ClientClaudeCode, "Claude Code"},
	{ClientClaudeDesktop, "Claude Desktop"},
	{ClientClaudeConnectors, "Claude connectors"},
	{ClientCodex, "Codex"},
	{ClientChatGPT, "ChatGPT"},
	{ClientOpenAIAPI, "OpenAI API"},
	{ClientGemini, "Gemini CLI"},
	{ClientGeminiAPI, "Gemini API"},
	{ClientVSCode, "VS Code"},
	{ClientCursor, "Cursor"},
	{ClientWindsurf, "Windsurf"},
	{ClientBedrock, "Bedrock"},
	{ClientCopilotStudio, "Copilot Studio"},
	{ClientTypeScript, "TypeScript SDK 1"},
	{ClientTypeScript2, "TypeScript SDK 2"},
	{ClientPython, "Python SDK"},
	{ClientGo, "Go SDK"},
}

// ClientNames lists the clients in the order of a report.
func ClientNames() []ClientName {
	names := make([]ClientName, len(clientTitles))
	for i, client := range clientTitles {
		names[i] = client.name
	}
	return names
}

// Title is the name that people know a client by.
func (n ClientName) Title() string {
	for _, client := range clientTitles {
		if client.name == n {
			return client.title
		}
	}
	return string(n)
}

// Fit is how well a server suits a client.
type Fit string

// The fits.
const (
	// FitWorks means that no known limit of the client is broken.
	FitWorks Fit = "works"
	// FitDegraded means that the client alters something, or that one weak report says it fails.
	FitDegraded Fit = "degraded"
	// FitBlocked means that the client cannot connect, or cannot use some tool.
	FitBlocked Fit = "blocked"
	// FitUnknown means that facts are missing, about the server or about the client.
	FitUnknown Fit = "unknown"
)

// ClientVerdict is what one client makes of a server.
type ClientVerdict struct {
	Verdict Fit `json:"verdict"`
	// Reasons has the worst first.
	Reasons []ClientReason `json:"reasons,omitempty"`
}

// ClientReason is one limit of a client that a server breaks, or a fact that is missing.
type ClientReason struct {
	// Limit is an id that score clients lists, or the id of a rule. A missing fact has none.
	Limit   string `json:"limit,omitempty"`
	Verdict Fit    `json:"verdict"`
	// Message is a few words on what was seen, and Detail the limit as a sentence.
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	// Tool is the first tool concerned: its name, or else "index" and its position from 0.
	Tool string `json:"tool,omitempty"`
}

// ClientTally counts servers by their verdict for one client.
type ClientTally struct {
	Works    int `json:"works"`
	Degraded int `json:"degraded"`
	Blocked  int `json:"blocked"`
	Unknown  int `json:"unknown"`
}
