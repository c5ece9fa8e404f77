package record

// Deviation is a place where a message departs from the specification.
type Deviation struct {
	// Requirement names what was broken, such as "tool.annotations-shape".
	Requirement string `json:"requirement"`
	Method      string `json:"method,omitempty"`
	// Pointer is a JSON pointer. A key of the server's choosing appears as its
	// position (#0, #1), unless --record-names was given.
	Pointer string `json:"pointer,omitempty"`
	// Found is what stands at the pointer, in a list's item or a call's result.
	Found JSONType `json:"found,omitempty"`
	// Tool is the digest of the tool's name, and ToolName the name under --record-names.
	Tool     string `json:"tool,omitempty"`
	ToolName string `json:"toolName,omitempty"`
	// ItemName is that of a prompt, resource or template, under --record-names.
	ItemName string `json:"itemName,omitempty"`
	// Line is the line of a stdio server's output.
	Line int `json:"line,omitempty"`
	// More counts further places of the same kind.
	More int `json:"more,omitempty"`
}

// JSONType is the type of a value.
type JSONType string

// The types, and the absence of a value.
const (
	JSONAbsent  JSONType = "absent"
	JSONNull    JSONType = "null"
	JSONBoolean JSONType = "boolean"
	JSONNumber  JSONType = "number"
	JSONString  JSONType = "string"
	JSONArray   JSONType = "array"
	JSONObject  JSONType = "object"
)
