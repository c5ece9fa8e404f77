package score

import (
	"cmp"
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// addChecklists holds a record to each directory of --listing. For a config file, subject has only its path.
func (j *judge) addChecklists(score *record.Score, subject *record.Server, hold func(*clients.Directory) []clients.Result) {
	for _, d := range j.directories {
		list := record.Checklist{Directory: d.Name, Title: d.Title}
		for _, r := range hold(d) {
			list.Items = append(list.Items, record.ChecklistItem{
				ID: r.ID, Requirement: r.Text, State: r.State, Detail: r.Detail, DecidedBy: r.DecidedBy, Source: r.Source, Date: r.Date,
			})
			if r.State == record.ItemNotMet {
				score.Findings = append(score.Findings, listingFinding(d, r, subject))
			}
		}
		if list.Items != nil {
			score.Listings = append(score.Listings, list)
			slices.SortStableFunc(score.Findings, verdict.WorstFirst)
		}
	}
}

func listingFinding(d *clients.Directory, r clients.Result, subject *record.Server) record.Finding {
	evidence := record.Evidence{Requirement: r.ID, Member: r.Spot.Member, Line: r.Spot.Line}
	if r.Spot.File != "" {
		evidence.File = filepath.Join(filepath.Dir(subject.Source.Path), r.Spot.File)
	}
	f := rules.Report(rules.ListingID, subject, r.ID, r.Detail+"; required: "+r.Text, evidence)
	f.Title, f.SuggestedFix, f.Reference = "A requirement of "+d.Title+" is not met", r.Fix, ""
	return f
}

// listingReasons fails the gate where the findings do not: a directory knows no baseline.
func (j *judge) listingReasons(score *record.Score) (reasons []verdict.Reason) {
	if score.Gate == record.StatusPass && slices.ContainsFunc(score.Findings, func(f record.Finding) bool {
		return f.ID == string(rules.ListingID) && f.Severity == record.SeverityFail && f.Suppression == nil
	}) {
		reasons = append(reasons, verdict.ListingNotMet)
	}
	for _, list := range score.Listings {
		if j.opts.RequireCoverage && slices.ContainsFunc(list.Items, func(item record.ChecklistItem) bool { return item.DecidedBy != "" }) {
			return append(reasons, verdict.ListingUndecided)
		}
	}
	return reasons
}

// decidedDirectories names those of which any record decided any requirement.
type decidedDirectories []string

func (d *decidedDirectories) add(score *record.Score) {
	for _, list := range score.Listings {
		decided := slices.ContainsFunc(list.Items, func(item record.ChecklistItem) bool { return item.State != record.ItemForPerson })
		if decided && !slices.Contains(*d, list.Directory) {
			*d = append(*d, list.Directory)
		}
	}
}

// reasons keeps a run from passing a directory on nothing.
func (d decidedDirectories) reasons(asked []*clients.Directory) (reasons []verdict.Reason) {
	for _, directory := range asked {
		if !slices.Contains(d, directory.Name) {
			reasons = append(reasons, verdict.NothingListed(directory.Name, cmp.Or(directory.Input, "a run that contacts the server")))
		}
	}
	return reasons
}
