package clients

import "mcplumb/pkg/record"

const CopilotStudio record.ClientName = "copilot-studio"

var (
	studioDocs       = Evidence{"learn.microsoft.com/microsoft-copilot-studio/mcp-troubleshooting", "2026-08", documented}
	studioTransports = Evidence{"learn.microsoft.com/microsoft-copilot-studio/mcp-add-existing-server-to-agent", "2026-08", documented}
)

func copilotStudio() Client {
	return Client{
		Name: CopilotStudio, Title: "Copilot Studio", Kind: Application,
		SignIn: SignIn{Registers: dynamic, TakesID: true, Evidence: studioTransports},
		Limits: []Limit{
			{"studio.stdio", remoteOnly, blocked, studioTransports, stdioOnly()},
			notLocal("studio.local", studioTransports),
			{"studio.sse", "Its support for HTTP+SSE ended in August 2025.", blocked, studioTransports, oldSSE()},
			revisionUnknown(),
			{"studio.reference", "A tool with $ref in its inputs is left out.", blocked, studioDocs, withKeyword("with $ref", "$ref").mend("write the definition in its place")},
			{"studio.exclusive_minimum", "A numeric exclusiveMinimum raises an error.", blocked, studioDocs, withKeyword("with exclusiveMinimum", "exclusiveMinimum").mend("use minimum")},
			{"studio.type_array", "A list of types cuts the schema short.", degraded, studioDocs, typeArray()},
			{"studio.enum", "An enum becomes a plain string.", degraded, studioDocs, withKeyword("with an enum", "enum")},
			{"studio.tools", "An agent takes 128 tools.", degraded, zuplo, toolsOver(128)},
		},
	}
}
