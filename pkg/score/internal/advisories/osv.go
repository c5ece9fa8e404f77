package advisories

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// isOSV allows results to be null, as osv-scanner writes when it found nothing.
func isOSV(report *document.Node) bool {
	return slices.ContainsFunc(report.Members(), func(n *document.Node) bool {
		foreign := slices.ContainsFunc(n.Items(), func(result *document.Node) bool { return result.Get("source", "path") == nil })
		return n.Key == "results" && (n.Is(document.List) || n.Is(document.Null)) && !foreign
	})
}

func fromOSV(report *document.Node) (sources []*record.Source) {
	for _, result := range report.Get("results").Items() {
		var found []record.Advisory
		for _, p := range result.Get("packages").Items() {
			found = append(found, osvPackage(p)...)
		}
		if len(found) > 0 {
			sources = append(sources, lockSource(text.Bounded(result.Get("source", "path").Str(), 4096), found))
		}
	}
	return sources
}

// osvPackage gives one advisory for each group of names that mean the same vulnerability.
func osvPackage(p *document.Node) (found []record.Advisory) {
	groupOf := map[string]*document.Node{}
	for _, group := range p.Get("groups").Items() {
		for id := range group.Get("ids").Names() {
			groupOf[id] = group
		}
	}
	position := map[*document.Node]int{}
	for _, v := range p.Get("vulnerabilities").Items() {
		if v.Get("withdrawn").Str() != "" {
			continue
		}
		group := cmp.Or(groupOf[v.Get("id").Str()], v)
		a := record.Advisory{
			ID: short(v.Get("id")), Package: short(p.Get("package", "name")), Versions: short(p.Get("package", "version")), Title: short(v.Get("summary")),
			Rating: osvRating(v, group), HasFix: hasFixedEvent(v, p.Get("package", "name").Str()), Unreached: isUnreached(group),
			Development: onlyForDevelopment(p.Get("dependency_groups")),
		}
		i, known := position[group]
		if !known {
			position[group], found = len(found), append(found, a)
			continue
		}
		if graverFirst(a.Rating, found[i].Rating) < 0 {
			found[i].Rating = a.Rating
		}
		found[i].Title, found[i].HasFix = cmp.Or(found[i].Title, a.Title), found[i].HasFix || a.HasFix
	}
	return found
}

// onlyForDevelopment reads the groups of npm, Poetry, Composer and Maven.
func onlyForDevelopment(groups *document.Node) bool {
	names := groups.Names()
	return names["dev"] || len(names) == 1 && (names["test"] || names["build-requires"])
}

// osvRating takes the graver of the database's word and the CVSS score.
func osvRating(v, group *document.Node) record.Rating {
	var scored record.Rating
	switch score, err := strconv.ParseFloat(group.Get("max_severity").Str(), 64); {
	case strings.HasPrefix(v.Get("id").Str(), "MAL-"), score >= 9: // malware has no score
		scored = record.RatingCritical
	case score >= 7:
		scored = record.RatingHigh
	case score >= 4:
		scored = record.RatingModerate
	case err == nil:
		scored = record.RatingLow
	}
	return slices.MinFunc([]record.Rating{scored, ratingNamed(v.Get("database_specific", "severity").Str())}, graverFirst)
}

// isUnreached reads the call analysis, by which osv-scanner itself passes such a group.
func isUnreached(group *document.Node) bool {
	analyses := cmp.Or(group.Get("experimental_analysis"), group.Get("experimentalAnalysis")).Members()
	return len(analyses) > 0 && !slices.ContainsFunc(analyses, func(n *document.Node) bool {
		return n.Get("called").Str() != "false" && n.Get("unimportant").Str() != "true"
	})
}

func hasFixedEvent(v *document.Node, name string) bool {
	for _, affected := range v.Get("affected").Items() {
		if other := affected.Get("package", "name"); other != nil && !strings.EqualFold(other.Text, name) {
			continue
		}
		for _, versions := range affected.Get("ranges").Items() {
			if events := versions.Get("events").Items(); len(events) > 0 && events[len(events)-1].Get("fixed") != nil {
				return true
			}
		}
	}
	return false
}
