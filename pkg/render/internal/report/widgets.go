package report

import (
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// widgetLine says where a server's widgets render. It is empty when that is known of no client.
func widgetLine(verdicts map[record.ClientName]record.ClientVerdict) string {
	titles := map[record.Rendering][]string{}
	for _, c := range clients.Judged() {
		rendering := verdicts[c.Name].Widgets
		titles[rendering] = append(titles[rendering], c.Title)
	}
	line := phrase.Join([]string{
		phrase.Labelled("render in ", phrase.List(titles[record.RenderingShown])),
		phrase.Labelled("would stay blank in ", phrase.List(titles[record.RenderingBlank])),
	}, "; ")
	if line == "" {
		return ""
	}
	return "widgets " + line + phrase.Labelled("; not known for ", phrase.List(titles[record.RenderingUnknown]))
}

// unexaminedCaveat names what the servers have beyond the core protocol, and the run did not look into.
func (r *Report) unexaminedCaveat() string {
	const mostNames = 8
	var names []string
	var others, widgets int
	hint := ""
	for _, s := range r.Servers {
		if left := s.unexamined; left != nil {
			names, others, widgets = append(names, left.Extensions.Names...), others+left.Extensions.Others, widgets+left.Widgets
			if left.Widgets > 0 && !s.Plan.CallReadOnly {
				hint = " (--call-read-only --allow-calls reads widgets)"
			}
		}
	}
	if names = SortedSet(names); len(names) > mostNames {
		names, others = names[:mostNames], others+len(names)-mostNames
	}
	label := "the extension"
	if len(names) > 1 {
		label += "s"
	}
	line := phrase.Join([]string{
		phrase.Labelled(label+" ", phrase.List(names)),
		phrase.If(others > 0, text.Plural(others, phrase.If(len(names) > 0, "other ")+"extension")+" (--record-names names them)"),
		phrase.If(widgets > 0, text.Plural(widgets, "widget")+hint),
	}, "; ")
	return phrase.If(line != "", "Not checked: "+line+".")
}

func (s *Subject) withWidgets(clientLine string) string {
	return phrase.Join([]string{clientLine, s.widgetLine}, "; ")
}

// openCaveats say what a pass leaves open beyond the gaps.
func (r *Report) openCaveats() []string {
	return slices.DeleteFunc([]string{r.unexaminedCaveat(), r.listingCaveat()}, func(caveat string) bool { return caveat == "" })
}
