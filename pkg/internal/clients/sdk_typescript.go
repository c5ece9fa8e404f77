package clients

import "mcplumb/pkg/record"

const TypeScript record.ClientName = "sdk-typescript"

var (
	ts1Run   = Evidence{"@modelcontextprotocol/sdk 1.32.3", "2026-12", run}
	tsSource = Evidence{"modelcontextprotocol/typescript-sdk at 3924de9", "2026-08", sourceCode}
)

func typeScript() Client {
	return Client{
		Name: TypeScript, Title: "TypeScript SDK 1", Kind: SDK, LegacyOnly: true,
		SignIn: SignIn{Registers: dynamicOrDocument, TakesID: true, Evidence: tsSource},
		Limits: []Limit{
			{"typescript.revision", legacyOnly, blocked, tsSource, modernOnly()},
			typescriptStart(),
			typescriptRootType(),
			typescriptBooleanSchema(),
			{"typescript.output_schema", "One outputSchema that cannot be compiled loses the whole list.", blocked, ts1Run, uncompilableOutput()},
		},
	}
}

func typescriptRootType() Limit {
	return Limit{"typescript.root_type", objectRoots, blocked, ts1Run, rootNotObject()}
}

func typescriptBooleanSchema() Limit {
	return Limit{"typescript.boolean_schema", objectProperties, blocked, ts1Run, booleanProperty()}
}

func typescriptStart() Limit {
	return Limit{"typescript.start", "A request times out after 60 s.", blocked, tsSource, startOver(60)}
}
