package record

// List is the outcome of one list method, read page by page.
type List struct {
	// Last is the request for the last page that was asked for.
	Last  Exchange `json:"last"`
	Pages int      `json:"pages"`
	Items int      `json:"items"`
	Bytes int      `json:"bytes"`
	// Truncated says that more pages were left than are read.
	Truncated bool `json:"truncated,omitempty"`
}

// Call is a tools/call, resources/read or prompts/get.
type Call struct {
	// Exchange is absent when nothing was safe to call.
	Exchange *Exchange `json:"exchange,omitempty"`
	Position int       `json:"position"`
	Bytes    int       `json:"bytes,omitempty"`
}

// Tool identifies a tool by digests of its name, schemas and description.
type Tool struct {
	NameDigest        string `json:"nameDigest"`
	SchemaDigest      string `json:"schemaDigest"`
	DescriptionDigest string `json:"descriptionDigest"`
	// Name is recorded under --record-names.
	Name string `json:"name,omitempty"`
}
