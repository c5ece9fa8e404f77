package rules

import (
	"slices"

	"mcplumb/pkg/record"
)

const (
	transportsSpec = legacySpec + "basic/transports"
	securityAdvice = "https://modelcontextprotocol.io/docs/2025-11-25/tutorials/security/security_best_practices"
	pluginGuide    = "https://developers.openai.com/codex/plugins/build/"
)

// planRules need nothing but the plan.
func planRules() []Rule {
	return slices.Concat(configFileRules(), configEntryRules(), pluginRules(), riskRules(), launchRules(), startRules())
}

func fileProblems(kind record.ProblemKind) func(*record.Source) []hit {
	return func(s *record.Source) []hit { return problemHits(s.Problems, kind) }
}

func entryProblems(kind record.ProblemKind) func(*record.Server) []hit {
	return func(s *record.Server) []hit { return problemHits(s.Plan.Problems, kind) }
}

// entryFailures only warns about a server that is not in use.
func entryFailures(kind record.ProblemKind) func(*record.Server) []hit {
	return func(s *record.Server) []hit {
		hits := problemHits(s.Plan.Problems, kind)
		if !s.Plan.InUse() {
			for i := range hits {
				hits[i].severity = warn
				hits[i].why = "The entry is switched off or has nothing to check, but the fault is in the file all the same."
			}
		}
		return hits
	}
}

func problemHits(problems []record.Problem, kind record.ProblemKind) []hit {
	var hits []hit
	for _, p := range problems {
		if p.Kind != kind {
			continue
		}
		message := p.Detail
		if p.Member != "" {
			message = p.Member + ": " + message
		}
		hits = append(hits, hit{message: message, subject: p.Member, fixable: p.Fixable, evidence: record.Evidence{Member: p.Member, Line: p.Line, Column: p.Column}})
	}
	return hits
}
