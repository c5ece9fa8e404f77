package baseline

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// coverage names the things that a run exercised. A finding that is absent
// counts as resolved only when the run covers what the baseline's did.
type coverage []string

func (c coverage) includes(other coverage) bool {
	return !slices.ContainsFunc(other, func(item string) bool { return !slices.Contains(c, item) })
}

func (c *coverage) addIf(condition bool, item string) {
	if condition {
		*c = append(*c, item)
	}
}

func (c *coverage) addParts(card *record.Scorecard, inReliability bool, statuses ...record.Status) {
	for _, part := range spec.Parts {
		c.addIf(part.InReliability() == inReliability && slices.Contains(statuses, part.Status(card)), part.Name)
	}
}

// What a stage must have run to its end for.
const (
	probeFinished  = "probe finished"
	streamFinished = "stream finished"
)

// covered is what this run exercised.
func covered(server *record.Server, checked bool, card *record.Scorecard) coverage {
	ran := []record.Status{record.StatusPass, record.StatusWarn, record.StatusFail, record.StatusUnsupported}
	c := slices.Concat(probeCoverage(server, card, ran...), streamCoverage(server, card, ran...), trialCoverage(server))
	c.addIf(checked && server.Probe != nil && finished(server.Probe.Visit), probeFinished)
	c.addIf(checked && server.Stream != nil && finished(server.Stream.Visit), streamFinished)
	return c
}

func finished(visit record.Visit) bool {
	return visit.Refusal == nil && !visit.CutShort()
}

// needed gives what a run must cover to show that each of a former server's findings is gone.
// It tells which stage a finding rests on by judging the server again without the later stages.
func needed(server *record.Server, findings []record.Finding) []coverage {
	earlier := *server
	earlier.Stream = nil
	fromProbe := rules.Judge(&earlier).Findings
	earlier.Probe = nil
	fromPlan := rules.Judge(&earlier).Findings

	faulty := []record.Status{record.StatusWarn, record.StatusFail}
	probeNeeds := probeCoverage(server, server.Score.Scorecard, faulty...)
	probeNeeds.addIf(server.Probe != nil, probeFinished)
	streamNeeds := streamCoverage(server, server.Score.Scorecard, faulty...)
	streamNeeds.addIf(server.Stream != nil, streamFinished)

	needs := make([]coverage, len(findings))
	for i, f := range findings {
		same := func(other record.Finding) bool { return other.Fingerprint == f.Fingerprint }
		_, inCatalog := rules.Lookup(f.ID)
		switch {
		case slices.ContainsFunc(fromPlan, same):
		case f.ID == string(rules.ClientLostID):
			needs[i] = slices.Concat(probeNeeds, trialCoverage(server))
		case slices.ContainsFunc(fromProbe, same), rules.JudgedApart(f.ID):
			needs[i] = probeNeeds
		case inCatalog && server.Stream != nil:
			needs[i] = streamNeeds
		default: // a team's rule may have read anything
			needs[i] = slices.Concat(probeNeeds, streamNeeds)
		}
	}
	return needs
}

func trialCoverage(server *record.Server) (c coverage) {
	for _, name := range server.Plan.TryClients {
		run := server.Probe.RunOf(name)
		c.addIf(run != nil && run.Fault == "", "trial of "+string(name))
	}
	return c
}

// probeCoverage includes the scorecard's parts that have one of the statuses.
func probeCoverage(server *record.Server, card *record.Scorecard, statuses ...record.Status) coverage {
	probe := server.Probe
	if probe == nil {
		return nil
	}
	c := visitCoverage("probe", &server.Plan, probe.Visit)
	c.addIf(probe.Legacy.Ready(), "legacy era")
	c.addIf(probe.Modern.Ready(), "modern era")
	c.addIf(probe.Tools != nil, "tools")
	c.addIf(len(probe.ReadOnlyCalls) > 0, "tools/call")
	c.addIf(probe.Auth != nil, "OAuth discovery")
	for _, era := range probe.Eras() {
		for method, list := range era.Lists {
			c.addIf(list != nil && list.Last.Answered(), method)
		}
		for method, call := range era.Calls {
			c.addIf(call != nil && call.Exchange != nil, method)
		}
	}
	if card != nil {
		c.addParts(card, false, statuses...)
	}
	return c
}

func streamCoverage(server *record.Server, card *record.Scorecard, statuses ...record.Status) coverage {
	if server.Stream == nil {
		return nil
	}
	c := visitCoverage("stream", &server.Plan, server.Stream.Visit)
	c.addIf(server.Stream.ExpectEvent, "event expected")
	if card != nil && card.Reliability != nil {
		c.addParts(card, true, statuses...)
	}
	return c
}

func visitCoverage(stage string, plan *record.Plan, visit record.Visit) coverage {
	var c coverage
	c.addIf(plan.Checks != record.LevelBasic, "standard checks")
	c.addIf(plan.Checks == record.LevelFull, "full checks")
	c.addIf(visit.Credential != nil && visit.Credential.Sent, stage+" credential")
	c.addIf(visit.Sessions != nil && visit.Sessions.Delete != nil, stage+" DELETE")
	return c
}
