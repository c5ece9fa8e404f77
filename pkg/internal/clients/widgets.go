package clients

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Widgets is how a client shows those of MCP Apps.
type Widgets struct {
	// OpenAIKeys says that it also finds a widget in openai/outputTemplate.
	OpenAIKeys bool
	// Domain gives the only ui.domain that it takes from the server at a URL. It is nil where any will do.
	Domain func(url string) string
	Evidence
}

var (
	extensionMatrix = Evidence{"modelcontextprotocol.io/extensions/client-matrix", "2026-08", documented}
	showsWidgets    = &Widgets{Evidence: extensionMatrix}
	claudeWidgets   = &Widgets{Domain: claudeWidgetDomain, Evidence: Evidence{"MCPJam/inspector, sdk/src/claude-readiness", "2026-08", documented}}
)

func claudeWidgetDomain(url string) string {
	return strings.TrimPrefix(record.Digest([]byte(url)), "sha256:")[:32] + ".claudemcpcontent.com"
}

// WidgetHosts lists the clients that show widgets.
func WidgetHosts() (names []record.ClientName) {
	for _, c := range Judged() {
		if c.Widgets != nil {
			names = append(names, c.Name)
		}
	}
	return names
}

func (w *Widgets) limits(name record.ClientName) (limits []Limit) {
	if w != nil && !w.OpenAIKeys {
		limits = append(limits, Limit{string(name) + ".widget_key", "It does not find a widget that is named only in openai/outputTemplate.", degraded, w.Evidence,
			toolsThat("widget", "not shown", func(t *record.ToolFacts) bool { return t.Has(record.TraitWidgetOpenAI) }).mend("set _meta.ui.resourceUri")})
	}
	if w != nil && w.Domain != nil {
		limits = append(limits, Limit{string(name) + ".widget_domain", "A widget's ui.domain must be the one that it derives from the server's URL.", degraded, w.Evidence,
			serverThat("a widget's domain is refused", func(s *Server) bool { return w.checkDomain(s).State == record.ItemNotMet }).mend("score --listing claude gives the right one")})
	}
	return limits
}

// WidgetMissing reports whether the server failed to give a widget. A limit of the run or a sign-in does not show that.
func WidgetMissing(w *record.Widget) bool {
	return w.Read != nil && !w.Read.Answered() && spec.Conclusive(w.Read) && !w.Read.Unauthorized() && w.Read.Failure != record.FailureTooLarge
}

// Blanks reports whether a fault keeps a widget from showing as it was written.
func Blanks(f record.WidgetFault) bool {
	return f.Kind != record.WidgetPreference && f.Kind != record.WidgetOtherLoad
}

// widgets gives those of every era.
func (s *Server) widgets() (all []record.Widget) {
	for _, era := range s.probe.Eras() {
		all = append(all, era.Widgets...)
	}
	return all
}

func (s *Server) anyWidget(holds func(record.Widget) bool) bool {
	return slices.ContainsFunc(s.widgets(), holds)
}

func (s *Server) anyTool(traits ...record.Trait) bool {
	return slices.ContainsFunc(s.probe.Tools, func(t record.Tool) bool { return t.Facts.Has(traits...) })
}

// Rendering says what the client makes of the server's widgets. It is empty for a server without any.
func (c *Client) Rendering(s *Server) record.Rendering {
	switch {
	case c.Kind != Application || !s.anyTool(record.TraitWidget, record.TraitWidgetFlat, record.TraitWidgetOpenAI):
		return ""
	case c.Widgets == nil:
		return record.RenderingUnsupported
	}
	switch shown, domain := c.Widgets.checkShown(s).State, c.Widgets.checkDomain(s).State; {
	case shown == record.ItemNotMet || domain == record.ItemNotMet:
		return record.RenderingBlank
	case shown == record.ItemMet && domain == record.ItemMet:
		return record.RenderingShown
	}
	return record.RenderingUnknown
}

func (w *Widgets) checkShown(s *Server) Outcome {
	switch {
	case !w.OpenAIKeys && s.anyTool(record.TraitWidgetOpenAI):
		return notMet("a widget is named only in openai/outputTemplate")
	case s.anyTool(record.TraitWidgetAddress, record.TraitVisibilityInvalid),
		s.anyWidget(func(w record.Widget) bool { return WidgetMissing(&w) || slices.ContainsFunc(w.Faults, Blanks) }):
		return notMet("a widget would stay blank, as the mcp.app findings explain")
	}
	return s.widgetsSeen()
}

func (w *Widgets) checkDomain(s *Server) Outcome {
	if s.anyWidget(func(w record.Widget) bool {
		return slices.ContainsFunc(w.Faults, func(f record.WidgetFault) bool { return f.Kind == record.WidgetDomain })
	}) {
		return notMet("a widget's domain is malformed")
	}
	if w.Domain == nil || !s.anyWidget(func(w record.Widget) bool { return w.Domain != "" && !w.OpenAI }) {
		return s.widgetsSeen()
	}
	if !s.Plan.Remote() || s.urlHidden() {
		return forPerson("the URL that users enter is not in the plan")
	}
	right := w.Domain(s.Plan.URL)
	if s.anyWidget(func(w record.Widget) bool {
		return w.Domain != "" && !w.OpenAI && w.Domain != record.Digest([]byte(right))
	}) {
		return notMet("for this URL it must be " + right)
	}
	return s.widgetsSeen()
}

func (s *Server) urlHidden() bool {
	return strings.Contains(s.Plan.URL, template.Mask) || strings.Contains(s.Plan.URL, "${")
}

// widgetsSeen is met when no widget is left that might break a requirement.
func (s *Server) widgetsSeen() Outcome {
	const flags = "--call-read-only --allow-calls"
	hasResources := slices.ContainsFunc(s.probe.Eras(), func(e *record.Era) bool { return slices.Contains(e.Capabilities, "resources") })
	switch tools, named := s.toolsSeen(), len(s.widgets()) > 0; {
	case tools.State != record.ItemMet:
		return tools
	case named && !s.probe.CallsAllowed:
		return undecided("the widgets were not read", flags)
	case s.anyWidget(func(w record.Widget) bool { return !w.Read.Answered() }):
		return forPerson("a widget could not be read")
	case named:
		return met("")
	case hasResources && !s.probe.CallsAllowed:
		return undecided("a server may name widgets only to a client that shows them", flags)
	}
	return met("no tool has a widget")
}
