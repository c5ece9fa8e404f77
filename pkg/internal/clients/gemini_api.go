package clients

import "mcplumb/pkg/record"

const GeminiAPI record.ClientName = "gemini-api"

var geminiTypes = Evidence{"googleapis/js-genai, src/types.ts", "2026-08", sourceCode}

func geminiAPI() Client {
	return Client{
		Name: GeminiAPI, Title: "Gemini API", Kind: ModelAPI,
		Limits: []Limit{
			{"gemini_api.name_characters", "A tool's name starts with a letter or _, and goes on with those, digits, dots, colons and -.", blocked, geminiTypes, withTrait("name", "with other characters", record.TraitNameStart, record.TraitNameSlash, record.TraitNameOther)},
			{"gemini_api.name_length", "A tool's name has at most 128 characters.", blocked, geminiTypes, namesOver(128)},
			{"gemini_api.keywords", "The parameters form takes only anyOf, default, description, enum, example, format, items, nullable, pattern, properties, propertyOrdering, required, title, type and inclusive bounds.",
				blocked, geminiTypes, keywordsBeyond("anyOf", "default", "enum", "example", "format", "items", "minItems", "maxItems", "minLength", "maxLength",
					"minProperties", "maxProperties", "minimum", "maximum", "nullable", "pattern", "propertyOrdering", "title")},
			{"gemini_api.type_array", "A type is one name, not a list.", blocked, geminiTypes, typeArray()},
			{"gemini_api.subschemas", "Each subschema is one object: not true or false, and not a list of items.", blocked, geminiTypes, schemas("with a boolean or a tuple", record.TraitBooleanProperty, record.TraitNestedBoolean, record.TraitTupleItems)},
			{"gemini_api.enum", "The values of an enum are strings.", blocked, Evidence{"weave-os/router#65", "2026-05", reported}, schemas("with an enum that is not strings", record.TraitNonStringEnum)},
			geminiReference(),
			geminiTools(),
		},
	}
}

func geminiReference() Limit {
	return Limit{"gemini.reference", "Every $ref must resolve.", blocked, Evidence{"anomalyco/opencode#12295, google-gemini/gemini-cli#13326", "2026-08", reported}, schemas("with a $ref to nothing", record.TraitDanglingRef).mend("define what it names").within(BeyondRun)}
}

func geminiTools() Limit {
	return Limit{"gemini.tools", "A request takes at most 512 tools.", blocked, geminiTypes, toolsOver(512).within(BeyondRun)}
}
