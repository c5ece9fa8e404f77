package format

import (
	"strings"

	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeChecklists gives one line each to the checklists of a fleet.
func (d document) writeChecklists() {
	lists := d.Checklists()
	if len(lists) > mostCases && !d.all {
		d.section("Checklists")
		listUpTo(d, lists, mostRows, 0, func(list report.Checklist) {
			d.item(0, code(list.Subject.Name), prose(", "+list.Title+": "+list.Tally()))
		})
		return
	}
	for _, list := range lists {
		d.section("Checklist for " + list.Title)
		d.paragraph(code(list.Subject.Name), prose(": "+list.Tally()))
		for _, group := range list.Groups() {
			d.writeRequirements(group)
		}
		if !d.all {
			d.paragraph(faint("Sources: " + strings.Join(list.Citations(), "; ")))
		}
	}
}

// writeRequirements takes items with one state and one remark, and says those once.
func (d document) writeRequirements(items []report.ChecklistItem) {
	word, remark := toned(items[0].Word()+":", items[0].Tone()), items[0].Remark()
	citation := func(item report.ChecklistItem) span { return faint(phrase.If(d.all, " ["+item.Citation()+"]")) }
	if len(items) == 1 {
		d.item(0, word, prose(" "+items[0].Requirement+phrase.Brackets(remark)), citation(items[0]))
		return
	}
	d.item(0, word, prose(" "+remark))
	for _, item := range items {
		d.item(1, prose(item.Requirement), citation(item))
	}
}
