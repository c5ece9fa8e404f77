package apps

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// openAIMIMEType is that of the widgets which ChatGPT had before MCP Apps.
const openAIMIMEType = "text/html+skybridge"

// domainForm takes a host name, as Claude has it, or an origin, as ChatGPT has.
var domainForm = text.Pattern(`(?i)^(?:https://)?[a-z0-9-]+(?:\.[a-z0-9-]+)+(?::\d+)?/?$`)

func (w *widget) fault(kind record.WidgetFaultKind, member string, line int) {
	if i := slices.IndexFunc(w.Faults, func(f record.WidgetFault) bool { return f.Kind == kind }); i >= 0 {
		w.Faults[i].Count++
		return
	}
	w.Faults = append(w.Faults, record.WidgetFault{Kind: kind, Member: member, Line: line, Count: 1})
}

// check takes the result of resources/read, and the _meta of the resource in the list.
func (w *widget) check(result, listed gjson.Result) {
	contents := shape.First(2, result.Get("contents"))
	switch len(contents) {
	case 0:
		w.fault(record.WidgetNoContent, "", 0)
		return
	case 2:
		w.fault(record.WidgetSeveral, "", 0)
		return
	}
	content := contents[0]
	// Clients compare the whole string.
	if mimeType := content.Get("mimeType").Str; mimeType != spec.WidgetMIMEType && !(w.OpenAI && mimeType == openAIMIMEType) {
		w.fault(record.WidgetMIMEType, "", 0)
	}
	member := func(path string) gjson.Result {
		if own := content.Get("_meta").Get(path); given(own) {
			return own
		}
		return listed.Get(path)
	}
	ui, openAIPolicy := member("ui"), member("openai/widgetCSP")
	w.checkPreferences(ui)
	w.checkDomain(ui.Get("domain"), member("openai/widgetDomain"))
	csp, spelling := ui.Get("csp"), standardLists
	w.PolicyMisplaced = !given(csp) && !w.OpenAI && (w.PolicyMisplaced || given(openAIPolicy) || given(result.Get("_meta.ui.csp")) || given(listed.Get("ui.csp")))
	if !given(csp) && w.OpenAI {
		csp, spelling = openAIPolicy, openAILists
	}
	allowed, malformed := readPolicy(csp, spelling)
	if given(ui) && !ui.IsObject() {
		malformed = "ui"
	}
	if malformed != "" {
		w.fault(record.WidgetPolicy, malformed, 0)
	}
	if html := payload(content); !strings.Contains(html, "<") {
		w.fault(record.WidgetNotHTML, "", 0)
	} else if malformed == "" { // otherwise what is blocked only follows from that
		w.checkLoads(html, allowed)
	}
}

// payload is empty for a blob that is no base64.
func payload(content gjson.Result) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(content.Get("blob").Str, "=\r\n"))
	if err != nil {
		return ""
	}
	return cmp.Or(string(decoded), content.Get("text").Str)
}

func (w *widget) checkDomain(domain, openAI gjson.Result) {
	if !given(domain) && w.OpenAI {
		domain = openAI
	}
	if domainForm().MatchString(domain.Str) {
		w.Domain = record.Digest([]byte(domain.Str))
	} else if given(domain) {
		w.fault(record.WidgetDomain, "ui.domain", 0)
	}
}

func (w *widget) checkPreferences(ui gjson.Result) {
	permissions, border := ui.Get("permissions"), ui.Get("prefersBorder")
	valid := !given(permissions) || permissions.IsObject()
	for _, name := range []string{"camera", "microphone", "geolocation", "clipboardWrite"} {
		valid = valid && (!given(permissions.Get(name)) || permissions.Get(name).IsObject())
	}
	if !valid {
		w.fault(record.WidgetPreference, "ui.permissions", 0)
	}
	if given(border) && !border.IsBool() {
		w.fault(record.WidgetPreference, "ui.prefersBorder", 0)
	}
}
