package report

import (
	"fmt"
	"strconv"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
)

// TrustLine gives the trust score and what lowered it. It is empty when there is no score,
// and for a full score of running servers, which would read as a verdict on them.
func (r *Report) TrustLine() string {
	const mostReasons = 3
	if r.Summary.TrustScore == nil || r.Visited && r.Summary.Packages == 0 && len(r.Summary.TrustReasons) == 0 {
		return ""
	}
	var reasons []string
	for i, reason := range r.Summary.TrustReasons {
		if i == mostReasons {
			reasons = append(reasons, fmt.Sprintf("and %d more", len(r.Summary.TrustReasons)-i))
			break
		}
		reasons = append(reasons, fmt.Sprintf("-%d for %s%s", reason.Points, reason.ID, phrase.If(reason.Count > 1, " ×"+strconv.Itoa(reason.Count))))
	}
	return fmt.Sprintf("trust score: %d of 100%s", *r.Summary.TrustScore, phrase.Brackets(reasons...))
}

// RepairLine says how many findings plan fix repairs. It is empty when there is none.
func (r *Report) RepairLine() string {
	fixable := 0
	for _, s := range r.Subjects() {
		fixable += count(s.Findings, func(f Finding) bool { return f.Fixable && f.Suppression == nil })
	}
	return phrase.If(fixable > 0, cli.AsTyped("plan fix can repair ")+text.Plural(fixable, "finding")+"; it shows a diff, and writes it under --apply")
}

// ConfigFiles splits off the manifests of packages that declare no server
// themselves and could be read, of which a repository may hold hundreds.
func (r *Report) ConfigFiles() (configs, bareManifests []*Subject) {
	declares := map[string]bool{}
	for _, s := range r.Servers {
		declares[s.Source.Path] = true
	}
	for _, s := range r.Sources {
		if s.Package && !declares[s.Source.Path] && len(s.Problems) == 0 {
			bareManifests = append(bareManifests, s)
		} else {
			configs = append(configs, s)
		}
	}
	return configs, bareManifests
}
