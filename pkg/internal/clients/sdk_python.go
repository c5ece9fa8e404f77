package clients

import "mcplumb/pkg/record"

const Python record.ClientName = "sdk-python"

var pythonRun = Evidence{"mcp 1.28.1 for Python", "2026-12", run}

func python() Client {
	return Client{
		Name: Python, Title: "Python SDK", Kind: SDK, LegacyOnly: true,
		Limits: []Limit{
			{"python.revision", "Version 1 speaks no revision after 2025-11-25.", blocked, pythonRun, modernOnly()},
			{"python.output_schema", "Calls can fail for a tool whose outputSchema cannot be compiled, as with a $ref to nothing.", degraded, pythonRun, uncompilableOutput()},
		},
	}
}
