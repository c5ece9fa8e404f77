package clients

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// Directory is a public list of servers, and what it asks of one.
type Directory struct {
	// Name is the value of score --listing.
	Name, Title string
	// Takes is the kind of package that is handed in, if any is, and Input says how to give it to a run.
	Takes        record.SubmissionKind
	Input        string
	Requirements []Requirement
}

// Requirement is one line of a directory's checklist.
type Requirement struct {
	ID, Text string
	Evidence
	test
}

// test has one of its two functions, or neither when only a person can tell.
type test struct {
	server     func(*Server) Outcome
	submission func(*record.Submission) Outcome
	// Fix says how to meet the requirement.
	Fix string
}

var byPerson test

// Outcome is how a requirement stands.
type Outcome struct {
	State             record.ItemState
	Detail, DecidedBy string
	// Spot is where a package breaks it.
	Spot record.Spot
}

func met(detail string) Outcome       { return Outcome{State: record.ItemMet, Detail: detail} }
func notMet(detail string) Outcome    { return Outcome{State: record.ItemNotMet, Detail: detail} }
func forPerson(detail string) Outcome { return undecided(detail, "") }
func undecided(detail, by string) Outcome {
	return Outcome{State: record.ItemForPerson, Detail: detail, DecidedBy: by}
}

// Directories lists those that score --listing knows.
func Directories() []*Directory {
	return []*Directory{claudeDirectory(), chatGPTDirectory(), registryDirectory()}
}

// ParseDirectories reads their names, which may be joined by commas.
func ParseDirectories(values []string) (chosen []*Directory, _ error) {
	if len(values) == 0 {
		return nil, nil
	}
	all := Directories()
	for name := range strings.SplitSeq(strings.Join(values, ","), ",") {
		i := slices.IndexFunc(all, func(d *Directory) bool { return strings.EqualFold(d.Name, strings.TrimSpace(name)) })
		if i < 0 {
			return nil, fmt.Errorf("%q is not claude, chatgpt or registry", name)
		} else if !slices.Contains(chosen, all[i]) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}

// Result is a requirement, and how it stands.
type Result struct {
	*Requirement
	Outcome
}

// Server holds a server to the directory. One that came without a package also gets
// the requirements on a package, undecided, so that its checklist is whole.
func (d *Directory) Server(r *record.Server) (results []Result) {
	onServers := slices.ContainsFunc(d.Requirements, func(q Requirement) bool { return q.server != nil })
	if !onServers && r.Source != nil {
		return nil
	}
	s, config := Read(r), new(Config)
	if r.Source != nil && d.Takes != "" {
		config = cmp.Or(ConfigNamed(r.Source.Client), config)
	}
	for i := range d.Requirements {
		switch q := &d.Requirements[i]; {
		case q.server != nil:
			results = append(results, Result{q, q.server(s)})
		case config.Packaged: // the package's own checklist has the rest
		case q.submission == nil:
			results = append(results, Result{q, forPerson("")})
		case config.Manifests == nil: // otherwise the config may be a package's
			results = append(results, Result{q, undecided("", d.Input)})
		}
	}
	return results
}

// Source holds a package to the directory, if it is of the kind that the directory takes.
func (d *Directory) Source(source *record.Source) (results []Result) {
	if source.Submission == nil || source.Submission.Kind != d.Takes {
		return nil
	}
	for i := range d.Requirements {
		if q := &d.Requirements[i]; q.submission != nil {
			results = append(results, Result{q, q.submission(source.Submission)})
		} else if q.server == nil {
			results = append(results, Result{q, forPerson("")})
		}
	}
	return results
}
