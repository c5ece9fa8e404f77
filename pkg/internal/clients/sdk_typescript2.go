package clients

import "mcplumb/pkg/record"

const TypeScript2 record.ClientName = "sdk-typescript-2"

var ts2Run = Evidence{"@modelcontextprotocol/client 2.6.0", "2026-12", run}

func typeScript2() Client {
	return Client{
		Name: TypeScript2, Title: "TypeScript SDK 2", Kind: SDK,
		SignIn: SignIn{Registers: dynamicOrDocument, TakesID: true, Evidence: tsSource},
		Limits: []Limit{
			typescriptStart(),
			{"typescript2.pages", "It gives up on a list after 64 pages.", blocked, tsSource, serverThat("over 64 pages of tools", func(s *Server) bool { return s.toolPages() > 64 })},
			{"typescript2.root_type", objectRoots, blocked, ts2Run, rootNotObject()},
			{"typescript2.output_schema", "Calls fail for a tool whose outputSchema cannot be compiled.", blocked, ts2Run, uncompilableOutput()},
			{"typescript2.output_dialect", "Calls fail for a tool whose outputSchema declares draft 4.", blocked, ts2Run, withTrait("outputSchema", "in draft 4", record.TraitOutputDraft4)},
		},
	}
}
