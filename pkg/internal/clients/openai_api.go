package clients

import "mcplumb/pkg/record"

const OpenAIAPI record.ClientName = "openai-api"

var openAITypes = Evidence{"openai/openai-node, src/resources/shared.ts", "2026-08", sourceCode}

func openAIAPI() Client {
	return Client{
		Name: OpenAIAPI, Title: "OpenAI API", Kind: ModelAPI,
		Limits: []Limit{
			{"openai.name_characters", plainText, blocked, openAITypes, plainNames()},
			{"openai.name_length", "A tool's name has at most 64 characters.", blocked, openAITypes, namesOver(64)},
			{"openai.root", "An inputSchema has the type object, and no oneOf, anyOf, allOf, enum or not at its root.", blocked,
				Evidence{"langchain-ai/langchainjs#9804", "2026-01", reported}, schemas("with a root that is no plain object", record.TraitRootNotObject, record.TraitRootCombinator, record.TraitRootNotOrEnum)},
			{"openai.root_properties", "An inputSchema has properties, even if it is empty.", blocked,
				Evidence{"bnb-chain/bnbchain-mcp#68", "2026-03", reported}, schemas("without properties", record.TraitRootNoProperties)},
			{"openai.array_items", "Every array has items.", blocked, Evidence{"anomalyco/opencode#20273", "2026-03", reported}, noItems()},
			{"openai.tools", "Chat Completions takes at most 128 tools.", blocked, Evidence{"zed-industries/zed#32946, Spshulem/openAGI#53", "2026-08", reported}, toolsOver(128)},
		},
	}
}
