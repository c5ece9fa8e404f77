package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const appsSpec = "https://modelcontextprotocol.io/extensions/apps/overview"

func widgetRules() []Rule {
	// The tool itself still answers.
	blank := harmless.but(degraded, clients.WidgetHosts()...)
	const staysBlank = "Clients that show widgets show an empty frame or an error."
	return []Rule{{
		ID: "mcp.app.resource_missing", Severity: fail, Clients: blank,
		Summary:  "A tool names a widget that cannot be read",
		Why:      staysBlank,
		Fix:      "Register a resource at exactly the ui:// address in the tool's _meta.ui.resourceUri, and ship the file that it reads.",
		Example:  "A tool that names ui://map/view.html, when the resource is ui://map/index.html",
		Citation: appsSpec,
		seen: func(v *view) []hit {
			return slices.Concat(v.toolsWith(record.TraitWidgetAddress, "names a widget whose address does not begin with ui://"),
				v.eachWidget(unreadWidget), v.widgetFaults(record.WidgetNoContent))
		},
	}, {
		ID: "mcp.app.mime_type", Severity: fail, Clients: blank,
		Summary:  "A widget has the wrong MIME type",
		Why:      "Clients take a resource for a widget by this type alone.",
		Fix:      "Give the content that resources/read returns the mimeType " + spec.WidgetMIMEType + ".",
		Example:  `"mimeType": "text/html"`,
		Citation: appsSpec,
		seen:     func(v *view) []hit { return v.widgetFaults(record.WidgetMIMEType) },
	}, {
		ID: "mcp.app.content_invalid", Severity: fail, Clients: blank,
		Summary:  "A widget is not one HTML document",
		Why:      staysBlank,
		Fix:      "Return one entry in contents, with the whole HTML as its text, or in base64 as its blob.",
		Example:  "A resource whose text is the path of the HTML file",
		Citation: appsSpec,
		seen:     func(v *view) []hit { return v.widgetFaults(record.WidgetSeveral, record.WidgetNotHTML) },
	}, {
		ID: "mcp.app.metadata_invalid", Severity: fail, Clients: blank,
		Summary:  "A widget's policy, domain or visibility is malformed",
		Why:      "Clients refuse the widget, or ignore the setting and block what it was to allow.",
		Fix:      `Make _meta.ui.visibility a list of "model" and "app".`,
		Example:  `"csp": {"resourceDomains": "https://cdn.example.com"}`,
		Citation: appsSpec,
		seen: func(v *view) []hit {
			return append(v.toolsWith(record.TraitVisibilityInvalid, "has a _meta.ui.visibility that is not valid"),
				v.widgetFaults(record.WidgetPolicy, record.WidgetDomain, record.WidgetPreference)...)
		},
	}, {
		ID: "mcp.app.origin_blocked", Severity: fail, Clients: blank,
		Summary:  "A widget loads something that its policy does not allow",
		Why:      "Clients block every origin that the policy does not list, and show no error.",
		Fix:      "Put it into the HTML itself, or list its origin in _meta.ui.csp of the content that resources/read returns.",
		Example:  `<script src="https://cdn.example.com/app.js"> with no resourceDomains`,
		Citation: appsSpec,
		seen: func(v *view) []hit {
			return v.widgetFaults(record.WidgetScript, record.WidgetStyle, record.WidgetRelative, record.WidgetOtherLoad)
		},
	}, {
		ID: "mcp.app.key_outdated", Severity: warn, Clients: leftToLimits,
		Summary:  "A tool names its widget in an older key",
		Why:      "ui/resourceUri is deprecated, and openai/outputTemplate is OpenAI's own.",
		Fix:      "Name the widget in _meta.ui.resourceUri too, and serve it as " + spec.WidgetMIMEType + ".",
		Example:  `"_meta": {"openai/outputTemplate": "ui://widget/map.html"}`,
		Citation: appsSpec,
		seen: func(v *view) []hit {
			return append(v.toolsWith(record.TraitWidgetFlat, "names its widget only in ui/resourceUri"),
				v.toolsWith(record.TraitWidgetOpenAI, "names its widget only in openai/outputTemplate")...)
		},
	}}
}

func widgetTool(name string, position int) string {
	if name == "" {
		return "tool at index " + strconv.Itoa(position)
	}
	return "tool " + strconv.Quote(name)
}

// toolsWith gives one hit for all the tools that have a trait.
func (v *view) toolsWith(trait record.Trait, fault string) (hits []hit) {
	for i, tool := range v.probe.Tools {
		if !tool.Facts.Has(trait) {
			continue
		}
		if hits == nil {
			hits = []hit{{
				subject: string(trait), message: "the " + widgetTool(tool.Name, i) + " " + fault,
				evidence: record.Evidence{Method: "tools/list", Tool: tool.Name, Position: i},
			}}
		}
		hits[0].evidence.Count++
	}
	if hits != nil && hits[0].evidence.Count > 1 {
		hits[0].message += " (and " + text.Plural(hits[0].evidence.Count-1, "more tool") + ")"
	}
	return hits
}

// eachWidget completes the hits of check, whose messages go on from "the widget of the tool".
func (v *view) eachWidget(check func(*record.Widget) []hit) (hits []hit) {
	for _, era := range v.eras {
		for i := range era.Widgets {
			w := &era.Widgets[i]
			for _, h := range check(w) {
				h.subject, h.message = w.Tool+h.subject, "the widget of the "+widgetTool(w.ToolName, w.Position)+" "+h.message
				h.evidence.Method, h.evidence.Revision, h.evidence.Tool, h.evidence.Position = "resources/read", era.Revision, w.ToolName, w.Position
				if w.OpenAI && h.clients == nil {
					h.clients = harmless.but(degraded, clients.ChatGPT)
				}
				hits = append(hits, h)
			}
		}
	}
	return hits
}

func unreadWidget(w *record.Widget) []hit {
	return when(clients.WidgetMissing(w), "", w.Read, "cannot be read: resources/read "+outcome(w.Read))
}

func (v *view) widgetFaults(kinds ...record.WidgetFaultKind) []hit {
	return v.eachWidget(func(w *record.Widget) (hits []hit) {
		for _, f := range w.Faults {
			if !slices.Contains(kinds, f.Kind) {
				continue
			}
			h := hit{subject: string(f.Kind), evidence: record.Evidence{Member: f.Member}}
			h.message, h.fix = describeWidgetFault(f)
			if f.Line > 0 {
				h.message += fmt.Sprintf(", on line %d of its HTML", f.Line)
			}
			if f.Count > 1 {
				h.evidence.Count = f.Count
				h.message += " (and " + text.Plural(f.Count-1, "more place") + ")"
			}
			if w.PolicyMisplaced && f.Line > 0 && f.Member != "" {
				h.fix = "Move the policy to _meta.ui.csp of the content that resources/read returns. Clients do not look where it is now."
			}
			if !clients.Blanks(f) {
				h.severity, h.clients = warn, harmless
				h.why = "The widget still shows, but without what the client refuses."
			}
			hits = append(hits, h)
		}
		return hits
	})
}

// describeWidgetFault leaves the fix empty where the rule's own fits.
func describeWidgetFault(f record.WidgetFault) (message, fix string) {
	member := "_meta." + f.Member
	if what := map[record.WidgetFaultKind]string{record.WidgetScript: "a script", record.WidgetStyle: "a style sheet", record.WidgetOtherLoad: "something"}[f.Kind]; what != "" {
		return "loads " + what + " from an origin that " + member + " does not list", ""
	}
	malformed := "has a malformed " + member
	words := map[record.WidgetFaultKind][2]string{
		record.WidgetNoContent:  {"has no contents"},
		record.WidgetSeveral:    {"has more than one entry in contents"},
		record.WidgetNotHTML:    {"has no HTML as its text or blob"},
		record.WidgetMIMEType:   {"is not of type " + spec.WidgetMIMEType},
		record.WidgetPolicy:     {malformed, "Make csp an object of lists: resourceDomains, connectDomains, frameDomains or baseUriDomains. Each item is one origin, such as https://cdn.example.com."},
		record.WidgetDomain:     {malformed, "Make it a host name without a path, or leave it out."},
		record.WidgetPreference: {malformed, `Make permissions an object of objects, such as {"camera": {}}, and prefersBorder true or false.`},
		record.WidgetRelative:   {"loads a script or style from a relative address, where nothing is served", "Build the widget into one HTML file, or use full https addresses and list their origin in _meta.ui.csp.resourceDomains."},
	}[f.Kind]
	return cmp.Or(words[0], "has a fault"), words[1]
}
