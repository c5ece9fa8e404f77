// Package apps checks the widgets of MCP Apps for what would leave them blank.
// It reads their HTML, and neither fetches nor runs what that names.
package apps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	scheme     = "ui://"
	maxAddress = 2048
	// maxListed and maxMetaBytes bound what is held of the list of resources.
	maxListed    = 1000
	maxMetaBytes = 16 << 10
)

// Index collects the widgets that one conversation's lists name. Tools and resources may be noted side by side.
type Index struct {
	widgets []*widget
	// listed holds the _meta of the list's entries by address. Clients use it when the content has none.
	listed map[string]gjson.Result
}

type widget struct {
	record.Widget
	address string
}

// NoteTool gives the traits of a tool's _meta, and remembers its widgets under the identity of first.
func (x *Index) NoteTool(tool gjson.Result, first record.Widget) (traits []record.Trait) {
	meta := tool.Get("_meta")
	if !meta.IsObject() {
		return nil
	}
	nested, flat, openAI := meta.Get("ui.resourceUri"), meta.Get("ui/resourceUri"), meta.Get("openai/outputTemplate")
	address := nested
	switch {
	case given(nested):
		traits = append(traits, record.TraitWidget)
	case given(flat):
		address, traits = flat, append(traits, record.TraitWidgetFlat)
	case given(openAI):
		address, first.OpenAI, traits = openAI, true, append(traits, record.TraitWidgetOpenAI)
	}
	first.PolicyMisplaced = meta.Get("ui.csp").Exists()
	if isAddress(address.Str) {
		x.add(address.Str, first)
	} else if given(address) || meta.Get("ui").Type == gjson.String {
		traits = append(traits, record.TraitWidgetAddress)
	}
	return append(traits, visibility(meta.Get("ui.visibility"))...)
}

func given(value gjson.Result) bool { return value.Type != gjson.Null }

func isAddress(s string) bool { return strings.HasPrefix(s, scheme) && len(s) <= maxAddress }

func (x *Index) add(address string, facts record.Widget) {
	if i := slices.IndexFunc(x.widgets, func(w *widget) bool { return w.address == address }); i >= 0 {
		x.widgets[i].OpenAI = x.widgets[i].OpenAI && facts.OpenAI
	} else if len(x.widgets) <= spec.MaxWidgets { // one more than is read, so that the record shows that some were not
		x.widgets = append(x.widgets, &widget{facts, strings.Clone(address)})
	}
}

func visibility(list gjson.Result) []record.Trait {
	if !given(list) {
		return nil
	}
	seen := map[string]bool{}
	list.ForEach(func(_, item gjson.Result) bool {
		seen[item.Str] = true
		return item.Str == "model" || item.Str == "app"
	})
	switch {
	case list.IsArray() && len(seen) == 1 && seen["app"]:
		return []record.Trait{record.TraitAppOnly}
	case list.IsArray() && seen["model"] && (len(seen) == 1 || len(seen) == 2 && seen["app"]), list.Raw == "[]":
		return nil
	}
	return []record.Trait{record.TraitVisibilityInvalid}
}

// NoteResource takes an entry of resources/list.
func (x *Index) NoteResource(resource gjson.Result) {
	address, meta := resource.Get("uri").Str, resource.Get("_meta")
	if !isAddress(address) || !meta.IsObject() || len(meta.Raw) > maxMetaBytes || len(x.listed) == maxListed {
		return
	}
	if x.listed == nil {
		x.listed = map[string]gjson.Result{}
	}
	x.listed[strings.Clone(address)] = gjson.Parse(strings.Clone(meta.Raw))
}

// Any reports whether a tool has named a widget.
func (x *Index) Any() bool { return len(x.widgets) > 0 }

// Check reads the widgets one at a time, and stops at the first that gets no reply.
func (x *Index) Check(read func(address string) (outcome *record.Exchange, result gjson.Result)) {
	for _, w := range x.widgets[:min(len(x.widgets), spec.MaxWidgets)] {
		var result gjson.Result
		if w.Read, result = read(w.address); w.Read.Answered() {
			w.check(result, x.listed[w.address])
		} else if cmp.Or(w.Read.Failure, record.FailureTooLarge) != record.FailureTooLarge {
			return
		}
	}
}

// Facts describes each widget, whether it was read or not.
func (x *Index) Facts() (facts []record.Widget) {
	for _, w := range x.widgets {
		facts = append(facts, w.Widget)
	}
	return facts
}
