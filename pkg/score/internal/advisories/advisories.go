// Package advisories reads the JSON reports of dependency scanners: npm audit and osv-scanner.
package advisories

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// maxAdvisories keeps a lock file's scored record within the limit on a line.
const maxAdvisories = 2000

// Load gives a source for each lock file that the report finds fault with. The report may be a pipe.
func Load(path string) ([]*record.Source, error) {
	report, err := read(path)
	if err != nil {
		return nil, err
	}
	var sources []*record.Source
	switch {
	case report.Get("vulnerabilities").Is(document.Object):
		sources = npmSource(path, fromNPM(report.Get("vulnerabilities"), installedBy(lockFor(path))))
	case report.Get("advisories").Is(document.Object):
		sources = npmSource(path, fromOldNPM(report.Get("advisories")))
	case isOSV(report):
		sources = fromOSV(report)
	case report.Get("error") != nil:
		return nil, fmt.Errorf("%s: the scanner failed, and wrote an error in place of a report; run it again", path)
	default:
		return nil, fmt.Errorf("%s: not the output of npm audit --json or osv-scanner --format json", path)
	}
	for _, source := range sources {
		if len(source.Advisories) > maxAdvisories {
			return nil, fmt.Errorf("%s: a lock file has more advisories than the limit of %d", path, maxAdvisories)
		}
		slices.SortStableFunc(source.Advisories, mostUrgentFirst)
	}
	return sources, nil
}

func read(path string) (*document.Node, error) {
	raw, err := document.ReadInput(path, document.MaxBytes)
	if err != nil {
		return nil, err
	}
	var report *document.Node
	data, syntaxErr := document.Decode(raw)
	if syntaxErr == nil {
		report, _, syntaxErr = document.ParseJSON(data)
	}
	switch {
	case syntaxErr != nil:
		return nil, fmt.Errorf("%s:%w; the report must be JSON alone, from npm audit --json or osv-scanner --format json", path, syntaxErr)
	case report == nil:
		return nil, errors.New(path + ": the report is empty; did the scanner run?")
	}
	return report, nil
}

var ratings = []record.Rating{record.RatingCritical, record.RatingHigh, record.RatingModerate, record.RatingLow, ""}

func ratingNamed(name string) record.Rating {
	switch rating := record.Rating(strings.ToLower(name)); {
	case rating == "medium":
		return record.RatingModerate
	case rating == "info":
		return record.RatingLow
	case slices.Contains(ratings, rating):
		return rating
	}
	return ""
}

func graverFirst(a, b record.Rating) int { return slices.Index(ratings, a) - slices.Index(ratings, b) }

func mostUrgentFirst(a, b record.Advisory) int {
	trueFirst := map[bool]int{true: 0, false: 1}
	return cmp.Or(graverFirst(a.Rating, b.Rating), trueFirst[a.Direct]-trueFirst[b.Direct], trueFirst[a.HasFix]-trueFirst[b.HasFix])
}

// short bounds text from a report.
func short(n *document.Node) string { return text.Bounded(n.Str(), 200) }

// lockSource gives each advisory the line on which the lock file first names its package, if it can be read.
func lockSource(path string, found []record.Advisory) *record.Source {
	lock, _ := document.ReadFile(path)
	for i, a := range found {
		found[i].Line = 0
		for _, spelling := range []string{`node_modules/` + a.Package + `"`, `"` + a.Package + `"`, a.Package + "@", a.Package + "==", a.Package + " "} {
			if before, _, named := bytes.Cut(lock, []byte(spelling)); named {
				found[i].Line = 1 + bytes.Count(before, []byte("\n"))
				break
			}
		}
	}
	return &record.Source{Path: paths.Display(path), Advisories: found}
}
