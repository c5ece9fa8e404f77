package record

// Drift is a change since the baseline.
type Drift struct {
	Kind    DriftKind `json:"kind"`
	Message string    `json:"message"`
	// Server is set in the summary, where the server itself is gone.
	Server string `json:"server,omitempty"`
	// Subject is a tool's name digest, a revision, a prompt's name or a URI template.
	Subject string `json:"subject,omitempty"`
	// Tool is a tool's name, or the start of its digest where no name was recorded.
	Tool string `json:"tool,omitempty"`
	// Member is the path of what changed, such as inputSchema/properties/path/type.
	Member string `json:"member,omitempty"`
	// Before and After need a recorded catalog on both sides, and are the server's
	// own text: plain for a title, description or instructions, and otherwise JSON.
	// One is absent when the member was.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Breaking is absent in an older capture. Use [Drift.Breaks].
	Breaking *bool `json:"breaking,omitempty"`
}

// Breaks reports whether the change may break existing callers. One that was not classified may.
func (d Drift) Breaks() bool { return d.Breaking == nil || *d.Breaking }

// DriftKind is one of a closed set.
type DriftKind string

// The kinds of drift.
const (
	DriftServerGone          DriftKind = "server_gone"
	DriftServerAdded         DriftKind = "server_added"
	DriftToolAdded           DriftKind = "tool_added"
	DriftToolRemoved         DriftKind = "tool_removed"
	DriftSchemaChanged       DriftKind = "schema_changed"
	DriftDescriptionChanged  DriftKind = "description_changed"
	DriftTitleChanged        DriftKind = "title_changed"
	DriftAnnotationsChanged  DriftKind = "annotations_changed"
	DriftInstructionsChanged DriftKind = "instructions_changed"
	DriftCapabilitiesChanged DriftKind = "capabilities_changed"
	DriftPromptAdded         DriftKind = "prompt_added"
	DriftPromptRemoved       DriftKind = "prompt_removed"
	DriftPromptsChanged      DriftKind = "prompts_changed"
	DriftTemplateAdded       DriftKind = "template_added"
	DriftTemplateRemoved     DriftKind = "template_removed"
	DriftTemplatesChanged    DriftKind = "templates_changed"
	DriftRevisionDropped     DriftKind = "revision_dropped"
	DriftAuthDropped         DriftKind = "authorization_dropped"
)

// ChangeCounts adds up the drift of a stream.
type ChangeCounts struct {
	// Compared counts the servers whose tools were listed in both runs.
	Compared   int `json:"compared"`
	Breaking   int `json:"breaking"`
	Compatible int `json:"compatible"`
}
