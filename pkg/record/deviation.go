package record

// Deviation is a place where a message departs from the specification.
type Deviation struct {
	// Requirement names what was broken, such as "tool.annotations-shape".
	Requirement string `json:"requirement"`
	Method      string `json:"method,omitempty"`
	// Pointer is a JSON pointer. A key of the server's choosing appears as its position: #0, #1.
	Pointer string `json:"pointer,omitempty"`
	// Tool is the digest of the tool's name, and ToolName the name under --record-names.
	Tool     string `json:"tool,omitempty"`
	ToolName string `json:"toolName,omitempty"`
	// Line is the line of a stdio server's output.
	Line int `json:"line,omitempty"`
	// More counts further places of the same kind.
	More int `json:"more,omitempty"`
}
