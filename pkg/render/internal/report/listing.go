package report

import (
	"fmt"
	"slices"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Checklist is how one subject stands with one directory.
type Checklist struct {
	Subject *Subject
	Title   string
	// Items has those that need work first.
	Items []ChecklistItem
}

// ChecklistItem is one requirement.
type ChecklistItem record.ChecklistItem

// Checklists is empty without score --listing.
func (r *Report) Checklists() (lists []Checklist) {
	for _, s := range slices.Concat(r.Sources, r.Servers) {
		for _, stored := range s.listings {
			list := Checklist{Subject: s, Title: stored.Title}
			for _, item := range stored.Items {
				list.Items = append(list.Items, ChecklistItem(item))
			}
			slices.SortStableFunc(list.Items, func(a, b ChecklistItem) int { return a.rank() - b.rank() })
			lists = append(lists, list)
		}
	}
	return lists
}

func (i ChecklistItem) rank() int {
	switch {
	case i.State == record.ItemNotMet:
		return 0
	case i.State == record.ItemMet:
		return 3
	case i.DecidedBy != "":
		return 1
	}
	return 2
}

// Word and Tone take a state of a later release for one that a person must check.
func (i ChecklistItem) Word() string {
	return [...]string{"not met", "to check", "to check", "met"}[i.rank()]
}

func (i ChecklistItem) Tone() record.Status {
	return [...]record.Status{record.StatusFail, record.StatusWarn, record.StatusSkipped, record.StatusPass}[i.rank()]
}

// Remark is what was seen, and what would decide the item.
func (i ChecklistItem) Remark() string {
	return phrase.Join([]string{i.Detail, phrase.If(i.DecidedBy != "", i.DecidedBy+" would decide it")}, "; ")
}

// Groups puts together the undecided items that one thing would decide. Any other item stands alone.
func (c Checklist) Groups() (groups [][]ChecklistItem) {
	for _, item := range c.Items {
		alike := func(group []ChecklistItem) bool { return item.DecidedBy != "" && group[0].Remark() == item.Remark() }
		if i := slices.IndexFunc(groups, alike); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups = append(groups, []ChecklistItem{item})
		}
	}
	return groups
}

// Citation is the item's source and date.
func (i ChecklistItem) Citation() string { return i.Source + phrase.Brackets(i.Date) }

// Citations lists each once.
func (c Checklist) Citations() (citations []string) {
	for _, item := range c.Items {
		citations = append(citations, item.Citation())
	}
	return SortedSet(citations)
}

// Tally counts the items by state.
func (c Checklist) Tally() string {
	var byRank [4]int
	for _, item := range c.Items {
		byRank[item.rank()]++
	}
	return fmt.Sprintf("%d met, %d not met, %d for a person to check", byRank[3], byRank[0], byRank[1]+byRank[2])
}

// listingCaveat keeps a pass from being read as an acceptance.
func (r *Report) listingCaveat() string {
	open := map[string]bool{}
	for _, s := range slices.Concat(r.Sources, r.Servers) {
		for _, list := range s.listings {
			for _, item := range list.Items {
				if item.State != record.ItemMet && item.State != record.ItemNotMet {
					open[item.ID] = true
				}
			}
		}
	}
	return phrase.If(len(open) > 0, fmt.Sprintf("Listing: a person must still check %d of the requirements.", len(open)))
}
