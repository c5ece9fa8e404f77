package sign

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// contents gathers what a statement says about a stream.
type contents struct {
	gates verdict.Tracker
	// summaryText is the last summary as it was written, unknown members included.
	summaryText json.RawMessage
	policies    []record.Policy
	configs     []resource
	oldest      time.Time
	undated     bool
	unscored    bool
}

// observeInput sees every record that was read, so that --where cannot hide a failed gate.
func (c *contents) observeInput(r *record.Record) {
	c.gates.Observe(r)
	if r.Kind != record.KindEnd {
		return
	}
	// A malformed end record has already made the stream incomplete.
	if end, err := r.End(); err == nil && end.Summary != nil {
		c.summaryText = r.Get("summary")
		if policy := end.Summary.Policy; policy != nil && !slices.Contains(c.policies, *policy) {
			c.policies = append(c.policies, *policy)
		}
	}
}

// add notes a record that is passed on.
func (c *contents) add(r *record.Record) error {
	switch r.Kind {
	case record.KindSource:
		source, err := r.Source()
		config := resource{Name: source.Path, Digest: digestSet{SHA256: strings.TrimPrefix(source.Digest, "sha256:")}}
		if err == nil && !slices.Contains(c.configs, config) {
			c.configs = append(c.configs, config)
		}
		return err
	case record.KindServer:
		// Decoding the whole server would take as long as its canonical form.
		if gjson.GetBytes(r.Get("plan"), "transport").Str == "" {
			_, err := r.Server()
			return err
		}
		c.unscored = c.unscored || !isObject(r.Get("score"))
		c.noteVisit(r.Get("probe"))
		c.noteVisit(r.Get("stream"))
	}
	return nil
}

func isObject(member json.RawMessage) bool { return len(member) > 0 && member[0] == '{' }

func (c *contents) noteVisit(visit json.RawMessage) {
	if !isObject(visit) {
		return
	}
	if observed := gjson.GetBytes(visit, "observedAt").Time(); observed.IsZero() {
		c.undated = true
	} else if c.oldest.IsZero() || observed.Before(c.oldest) {
		c.oldest = observed.UTC()
	}
}

func (c *contents) predicate(end record.End) predicate {
	p := predicate{
		Signer: "mcplumb " + cli.Version(), Format: record.Version, Servers: *end.Servers, Partial: end.Partial,
		PlanDigest: end.PlanDigest, Configs: c.configs, Policies: c.policies,
	}
	if !c.undated {
		p.OldestObservation = c.oldest
	}
	if summary := end.Summary; summary != nil && !c.unscored {
		p.Verdict = &outcome{
			Status: summary.Status, Gate: record.StatusPass, PlanOnly: summary.PlanOnly,
			Judged: summary.Servers.Pass + summary.Servers.Warn + summary.Servers.Fail,
		}
	}
	if c.gates.Failed() {
		if p.Verdict == nil {
			p.Verdict = new(outcome)
		}
		p.Verdict.Gate = record.StatusFail
	}
	return p
}
