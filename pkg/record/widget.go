package record

// Widget is an HTML resource of MCP Apps, which a client shows beside a tool's result.
type Widget struct {
	// Tool is the digest of the name of the first tool that names it, and Position that tool's place in the list.
	Tool     string `json:"tool"`
	Position int    `json:"position"`
	// ToolName is recorded under --record-names.
	ToolName string `json:"toolName,omitempty"`
	// OpenAI marks one that is named only in OpenAI's own key.
	OpenAI bool `json:"openai,omitempty"`
	// Read is absent when the resource was not asked for.
	Read   *Exchange     `json:"read,omitempty"`
	Faults []WidgetFault `json:"faults,omitempty"`
	// Domain is the digest of its _meta.ui.domain.
	Domain string `json:"domain,omitempty"`
	// PolicyMisplaced says that it has no policy where clients look, and has one elsewhere.
	PolicyMisplaced bool `json:"policyMisplaced,omitempty"`
}

// WidgetFault is the first fault of its kind in a widget.
type WidgetFault struct {
	Kind WidgetFaultKind `json:"kind"`
	// Member is one that the specification names.
	Member string `json:"member,omitempty"`
	// Line lies in the HTML.
	Line  int `json:"line,omitempty"`
	Count int `json:"count"`
}

// WidgetFaultKind is one of a closed set.
type WidgetFaultKind string

// The faults of the resource, of its _meta.ui, and of what its HTML loads.
const (
	WidgetNoContent WidgetFaultKind = "no_content"
	WidgetSeveral   WidgetFaultKind = "several_contents"
	WidgetNotHTML   WidgetFaultKind = "not_html"
	WidgetMIMEType  WidgetFaultKind = "mime_type"

	WidgetPolicy WidgetFaultKind = "policy"
	WidgetDomain WidgetFaultKind = "domain"
	// WidgetPreference is a malformed permissions or prefersBorder.
	WidgetPreference WidgetFaultKind = "preference"

	WidgetScript WidgetFaultKind = "script_origin"
	WidgetStyle  WidgetFaultKind = "style_origin"
	// WidgetRelative is a script or style at a relative address.
	WidgetRelative WidgetFaultKind = "relative_address"
	// WidgetOtherLoad is an image, font, frame or request, without which the page still shows.
	WidgetOtherLoad WidgetFaultKind = "other_origin"
)

// The traits of a tool's _meta.
const (
	// TraitWidget names a widget in ui.resourceUri, TraitWidgetFlat only in
	// ui/resourceUri, and TraitWidgetOpenAI only in openai/outputTemplate.
	TraitWidget       Trait = "widget"
	TraitWidgetFlat   Trait = "widget_flat"
	TraitWidgetOpenAI Trait = "widget_openai"
	// TraitWidgetAddress is a widget's address that does not begin with ui://.
	TraitWidgetAddress     Trait = "widget_address"
	TraitVisibilityInvalid Trait = "visibility_invalid"
	// TraitAppOnly is a tool that only a widget may call.
	TraitAppOnly Trait = "app_only"
)

// HasWidget reports whether the tool names a widget, in any way.
func (f *ToolFacts) HasWidget() bool { return f.Has(TraitWidget, TraitWidgetFlat, TraitWidgetOpenAI) }

// ModelTools counts the tools that a client offers its model.
func (p *Probe) ModelTools() (count int) {
	for i := range p.Tools {
		if !p.Tools[i].Facts.Has(TraitAppOnly) {
			count++
		}
	}
	return count
}

// Rendering is what a client makes of a server's widgets.
type Rendering string

// The renderings. Unsupported is a client that is not known to show widgets.
const (
	RenderingShown       Rendering = "renders"
	RenderingBlank       Rendering = "blank"
	RenderingUnsupported Rendering = "unsupported"
	RenderingUnknown     Rendering = "unknown"
)

// Extensions are keys of a server's capabilities.extensions.
type Extensions struct {
	// Names holds the well-known ones, and under --record-names the others too.
	Names []string `json:"names,omitempty"`
	// Others counts those that are not named.
	Others int `json:"others,omitempty"`
}

// Unexamined is what a server offers beyond the core protocol, and the run did not look into.
type Unexamined struct {
	Extensions Extensions `json:"extensions,omitzero"`
	Widgets    int        `json:"widgets,omitempty"`
}
