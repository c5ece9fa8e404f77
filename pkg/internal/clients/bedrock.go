package clients

import "mcplumb/pkg/record"

const Bedrock record.ClientName = "bedrock"

var bedrockDocs = Evidence{"docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html", "2026-08", documented}

func bedrock() Client {
	return Client{
		Name: Bedrock, Title: "Bedrock", Kind: ModelAPI,
		Limits: []Limit{
			{"bedrock.name_characters", plainText, blocked, bedrockDocs, plainNames()},
			{"bedrock.name_length", "A tool's name has at most 64 characters.", blocked, bedrockDocs, namesOver(64)},
			{"bedrock.argument_name", "With Claude models, an argument's name is 1 to 64 letters, digits, _, dots and -.", blocked,
				Evidence{"vantage-sh/vantage-mcp-server#43", "2026-08", reported}, oddArgument()},
			{"bedrock.description", "A description, if there is one, is not empty.", blocked, bedrockDocs, withTrait("description", "empty", record.TraitEmptyDescription)},
		},
	}
}
