package record

import "encoding/json"

// Catalog is what a server offers a model, as it was served, except that any
// credential that was sent is masked. It is recorded under --record-catalog.
// A list that was not read is absent.
type Catalog struct {
	Instructions      string            `json:"instructions,omitempty"`
	Capabilities      json.RawMessage   `json:"capabilities,omitempty"`
	Tools             []json.RawMessage `json:"tools,omitzero"`
	Prompts           []json.RawMessage `json:"prompts,omitzero"`
	ResourceTemplates []json.RawMessage `json:"resourceTemplates,omitzero"`
	// Truncated says that something was left out, for its size or because its
	// page was not read. An item is never kept in part.
	Truncated bool `json:"truncated,omitempty"`
}

// CatalogSummary describes a catalog without its text. Probe.Tools has the tools.
type CatalogSummary struct {
	// A digest is absent only when the run did not establish it. Having no
	// instructions, or no prompts, has a digest too.
	InstructionsDigest string `json:"instructionsDigest,omitempty"`
	CapabilitiesDigest string `json:"capabilitiesDigest,omitempty"`
	PromptsDigest      string `json:"promptsDigest,omitempty"`
	TemplatesDigest    string `json:"templatesDigest,omitempty"`
	// InstructionsLength is in characters.
	InstructionsLength int `json:"instructionsLength,omitempty"`
	// Tokens estimates what the instructions and the tools that were read cost
	// a model. It is absent when the tools were not asked for.
	Tokens int `json:"tokens,omitempty"`
}
