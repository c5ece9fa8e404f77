package score

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/policy"
	"mcplumb/pkg/score/internal/rules"
)

// baseline is what is kept of an earlier scored capture.
type baseline struct {
	digest  string
	policy  *policy.Policy
	ruleIDs []string
	// severities holds every finding, by fingerprint.
	severities map[string]record.Severity
	sources    map[string][]record.Finding
	servers    []*formerServer
	byIdentity map[string]*formerServer
	// byEntry finds a configured server whose destination changed. It holds nil where that is ambiguous.
	byEntry map[configEntry]*formerServer
}

type configEntry struct{ path, scope, name string }

type formerServer struct {
	name     string
	surface  surface
	findings []formerFinding
	seen     atomic.Bool
}

type formerFinding struct {
	record.Finding
	// needs is what a run must cover to show that the fault is gone.
	needs coverage
}

func loadBaseline(path string, p *policy.Policy) (*baseline, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := &baseline{
		policy: p, ruleIDs: p.RuleIDs(), severities: map[string]record.Severity{}, sources: map[string][]record.Finding{},
		byIdentity: map[string]*formerServer{}, byEntry: map[configEntry]*formerServer{},
	}
	hash := sha256.New()
	reader := record.NewReader(file, path)
	var frames stream.Frames
	for {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = cmp.Or(frames.Read(r), b.add(r))
		}
		if err != nil {
			return nil, err
		}
		hash.Write(append(r.AppendJSON(nil), '\n'))
	}
	switch {
	case frames.Open():
		return nil, fmt.Errorf("%s was cut: it has a begin record but no end", path)
	case len(b.servers) == 0 && len(frames.Summaries) == 0:
		return nil, fmt.Errorf("%s holds no scored capture", path)
	}
	b.digest = record.FormatDigest(hash.Sum(nil))
	return b, nil
}

func (b *baseline) add(r *record.Record) error {
	switch r.Kind {
	case record.KindSource:
		source, err := r.Source()
		if err != nil || source.Score == nil {
			return err
		}
		b.sources[source.Path] = source.Score.Findings
		b.remember(source.Score.Findings)
	case record.KindServer:
		server, err := r.Server()
		if err != nil {
			return err
		}
		if server.Score == nil {
			return &record.LineError{File: r.File, Line: r.Line, Cause: "the server has no .score; a baseline is the output of score"}
		}
		b.addServer(server)
		b.remember(server.Score.Findings)
	}
	return nil
}

func (b *baseline) remember(findings []record.Finding) {
	for _, f := range findings {
		b.severities[f.Fingerprint] = f.Severity
	}
}

func (b *baseline) addServer(server *record.Server) {
	former, repeated := b.byIdentity[identity(server)]
	if !repeated {
		former = &formerServer{name: server.Name}
		b.servers = append(b.servers, former)
		b.byIdentity[identity(server)] = former
	}
	former.surface, former.findings = surfaceOf(server), traceFindings(server)
	if entry, configured := entryOf(server); configured && !repeated {
		if _, taken := b.byEntry[entry]; taken {
			former = nil
		}
		b.byEntry[entry] = former
	}
}

func identity(server *record.Server) string { return rules.Fingerprint("", server, "") }

func entryOf(server *record.Server) (entry configEntry, configured bool) {
	if server.Source == nil {
		return configEntry{}, false
	}
	return configEntry{server.Source.Path, server.Source.Scope, server.Name}, true
}

// mark says which findings are new. One that the catalog now rates worse than
// before is new too, unless the policy fixes its severity.
func (b *baseline) mark(findings []record.Finding) {
	for i := range findings {
		f := &findings[i]
		before, known := b.severities[f.Fingerprint]
		f.Baseline = record.NoveltyNew
		if known && (b.policy.Overrides(f.ID) || verdict.Weight(f.Severity) <= verdict.Weight(before)) {
			f.Baseline = record.NoveltyKnown
		}
	}
}

// resolve lists a former finding as resolved, if its rule still runs and no longer finds it.
func (b *baseline) resolve(former record.Finding, score *record.Score) {
	persists := slices.ContainsFunc(score.Findings, func(f record.Finding) bool { return f.Fingerprint == former.Fingerprint })
	if !persists && slices.Contains(b.ruleIDs, former.ID) {
		former.Baseline, former.Suppression = record.NoveltyResolved, nil
		score.Resolved = append(score.Resolved, former)
	}
}

func (b *baseline) compareSource(source *record.Source, score *record.Score) {
	b.mark(score.Findings)
	if blocked(score.Findings) {
		return
	}
	for _, former := range b.sources[source.Path] {
		b.resolve(former, score)
	}
}

// blocked reports whether a fault kept the other checks from running.
func blocked(findings []record.Finding) bool {
	return slices.ContainsFunc(findings, func(f record.Finding) bool { return rules.Blocking(f.ID) })
}

func (b *baseline) compareServer(server *record.Server, checked bool, score *record.Score) {
	b.mark(score.Findings)
	former, sameDestination := b.byIdentity[identity(server)]
	if entry, configured := entryOf(server); !sameDestination && configured {
		former = b.byEntry[entry]
	}
	if former == nil {
		return
	}
	former.seen.Store(true)
	score.Drift = surfaceOf(server).driftSince(former.surface)
	if !sameDestination || !server.Plan.Active() || len(former.findings) == 0 {
		return
	}
	covered := covered(server, checked && !blocked(score.Findings), score.Scorecard)
	for _, f := range former.findings {
		if covered.includes(f.needs) {
			b.resolve(f.Finding, score)
		}
	}
}

// goneServers is only meaningful once a whole stream has been compared.
func (b *baseline) goneServers() []record.Drift {
	var gone []record.Drift
	for _, former := range b.servers {
		if !former.seen.Load() {
			gone = append(gone, record.Drift{Kind: record.DriftServerGone, Server: former.name, Message: "The server is no longer in the plan."})
		}
	}
	slices.SortStableFunc(gone, func(a, b record.Drift) int { return cmp.Compare(a.Server, b.Server) })
	return gone
}
