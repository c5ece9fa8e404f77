package baseline

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/drift"
	"mcplumb/pkg/score/internal/rules"
)

// Rules is what a comparison must know of this run's rules.
type Rules interface {
	// Runs reports whether the rule was applied. Only then can its finding be resolved.
	Runs(ruleID string) bool
	// Overrides reports whether a policy sets the rule's severity.
	Overrides(ruleID string) bool
}

// Comparison says how far a server's catalog could be compared.
type Comparison int

const (
	// NotCompared is a new server, or one whose tools the baseline lacks.
	NotCompared Comparison = iota
	// Compared is one whose tools both runs listed.
	Compared
	// Unlisted is one whose tools only the baseline has.
	Unlisted
)

// CompareSource marks a config's findings as new or known, and adds those that are resolved.
func (b *Baseline) CompareSource(source *record.Source, score *record.Score, run Rules) error {
	versions, err := readAll(b, b.sources[source.Path], (*record.Record).Source)
	// A manifest may also stand for its package's advisories, in a record of its own.
	versions = slices.DeleteFunc(versions, func(v *record.Source) bool { return (v.Advisories == nil) != (source.Advisories == nil) })
	var known []record.Finding
	for _, version := range versions {
		known = append(known, version.Score.Findings...)
	}
	mark(score.Findings, known, run)
	if len(versions) > 0 && !blocked(score.Findings) {
		score.Resolved = absent(versions[len(versions)-1].Score.Findings, score.Findings, run)
	}
	return err
}

// ToolsGone counts the tools that the baseline had of a server which now declares tools and lists none.
// A baseline that was made while they were gone remembers them in its finding.
func (b *Baseline) ToolsGone(server *record.Server) int {
	declares := func(era *record.Era) bool { return slices.Contains(era.Capabilities, "tools") }
	if !drift.Listed(server) || len(server.Probe.Tools) > 0 || !slices.ContainsFunc(server.Probe.Eras(), declares) {
		return 0
	}
	former, _ := b.counterpart(server)
	if former == nil {
		return 0
	}
	versions, _ := readAll(b, former.records, (*record.Record).Server) // CompareServer reports the error
	count := 0
	for _, before := range versions {
		if i := slices.IndexFunc(before.Score.Findings, func(f record.Finding) bool { return f.ID == string(rules.ToolsGoneID) }); i >= 0 {
			count = before.Score.Findings[i].Evidence.Count
		} else if drift.Listed(before) {
			count = len(before.Probe.Tools)
		}
	}
	return count
}

// Probe returns what the baseline saw of a server, or nil.
func (b *Baseline) Probe(server *record.Server) *record.Probe {
	former, _ := b.counterpart(server)
	if former == nil {
		return nil
	}
	versions, err := readAll(b, former.records, (*record.Record).Server)
	if err != nil { // CompareServer reports it
		return nil
	}
	return versions[len(versions)-1].Probe
}

// CompareServer does the same for a server, and adds its drift.
func (b *Baseline) CompareServer(server *record.Server, checked bool, score *record.Score, run Rules) (Comparison, error) {
	former, sameDestination := b.counterpart(server)
	if former == nil {
		mark(score.Findings, nil, run)
		score.Drift = []record.Drift{{Kind: record.DriftServerAdded, Message: "The baseline has no such server, so nothing was compared.", Breaking: new(false)}}
		return NotCompared, nil
	}
	former.present.Store(true)
	versions, err := readAll(b, former.records, (*record.Record).Server)
	var known []record.Finding
	for _, version := range versions {
		known = append(known, version.Score.Findings...)
	}
	mark(score.Findings, known, run)
	if err != nil || !server.Plan.Active() {
		return NotCompared, err
	}
	former.enabled.Store(true)
	before := versions[len(versions)-1]
	score.Drift = drift.Between(before, server)
	if missing := absent(before.Score.Findings, score.Findings, run); sameDestination && len(missing) > 0 {
		exercised := covered(server, checked && !blocked(score.Findings), score.Scorecard)
		for i, needs := range needed(before, missing) {
			if exercised.includes(needs) {
				score.Resolved = append(score.Resolved, missing[i])
			}
		}
	}
	switch {
	case !drift.Listed(before):
		return NotCompared, nil
	case !drift.Listed(server):
		return Unlisted, nil
	}
	return Compared, nil
}

// mark says which findings are new. One that the catalog now rates worse than
// before is new too, unless the policy fixes its severity.
func mark(findings, known []record.Finding, run Rules) {
	earlier := byFingerprint(known)
	for i := range findings {
		f := &findings[i]
		f.Baseline = record.NoveltyNew
		for _, before := range earlier[f.Fingerprint] {
			noWorse := run.Overrides(f.ID) || verdict.Weight(f.Severity) <= verdict.Weight(before.Severity)
			if noWorse && sameFault(before.Evidence, f.Evidence) {
				f.Baseline = record.NoveltyKnown
			}
		}
	}
}

// sameFault tells apart the faults that share a fingerprint, such as a 502 and
// an unknown method on one list. Counts, lines and positions move without the
// fault changing. A detail that one release did not record is not compared.
func sameFault(before, now record.Evidence) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	// Where a finding stands for several places, it shows only the first.
	samePlace := before.Count > 1 || agree(before.Method, now.Method) && agree(lastKeyword(before.Pointer), lastKeyword(now.Pointer))
	return before.Status == now.Status && before.Failure == now.Failure && before.Code == now.Code &&
		agree(before.Requirement, now.Requirement) && samePlace
}

// lastKeyword is the end of a pointer, unless that is a position.
func lastKeyword(pointer string) string {
	last := pointer[strings.LastIndex(pointer, "/")+1:]
	if strings.Trim(last, "#0123456789") == "" {
		return ""
	}
	return last
}

// absent lists the former findings that a rule which still runs no longer gives.
func absent(former, findings []record.Finding, run Rules) (missing []record.Finding) {
	current := byFingerprint(findings)
	for _, f := range former {
		if current[f.Fingerprint] == nil && run.Runs(f.ID) {
			f.Baseline, f.Suppression = record.NoveltyResolved, nil
			missing = append(missing, f)
		}
	}
	return missing
}

func byFingerprint(findings []record.Finding) map[string][]*record.Finding {
	index := make(map[string][]*record.Finding, len(findings))
	for i := range findings {
		index[findings[i].Fingerprint] = append(index[findings[i].Fingerprint], &findings[i])
	}
	return index
}

// blocked reports whether a fault kept the other checks from running.
func blocked(findings []record.Finding) bool {
	return slices.ContainsFunc(findings, func(f record.Finding) bool { return f.Severity != record.SeverityInfo && rules.Blocking(f.ID) })
}
