package report

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// sessionEntry is the one entry of a scorecard that is no spec.Part.
const sessionEntry = "session"

// Check is one entry of a scorecard.
type Check struct {
	Name   string
	Status record.Status
	// Value differs from the status only for the session, which has states of its own.
	Value string
}

func newCheck(name string, status record.Status) Check {
	return Check{name, KnownStatus(status), string(KnownStatus(status))}
}

// MainChecks lists the entries that apply, apart from reliability and overall.
func MainChecks(card *record.Scorecard) []Check {
	if card == nil {
		return nil
	}
	var checks []Check
	for _, part := range spec.Parts {
		if !part.InReliability() && part.Status(card) != "" {
			checks = append(checks, newCheck(part.Name, part.Status(card)))
		}
		if part == spec.PartContentType && card.Session != "" {
			checks = append(checks, sessionCheck(card))
		}
	}
	return checks
}

// sessionCheck does not pass an absent session: there was nothing to check.
// Without a handshake, it is not even known to be absent.
func sessionCheck(card *record.Scorecard) Check {
	switch state := card.Session; state {
	case record.SessionValid:
		return Check{sessionEntry, record.StatusPass, string(state)}
	case record.SessionInvalid:
		return Check{sessionEntry, record.StatusFail, string(state)}
	case record.SessionAbsent:
		if card.Initialize == record.StatusSkipped {
			return Check{sessionEntry, record.StatusSkipped, string(state)}
		}
		return Check{sessionEntry, record.StatusUnsupported, string(state)}
	}
	return newCheck(sessionEntry, record.StatusSkipped)
}

func ReliabilityChecks(card *record.Scorecard) []Check {
	if card == nil || card.Reliability == nil {
		return nil
	}
	var checks []Check
	for _, part := range spec.Parts {
		if part.InReliability() {
			checks = append(checks, newCheck(part.Name, part.Status(card)))
		}
	}
	return checks
}

func AllChecks(card *record.Scorecard) []Check {
	return append(MainChecks(card), ReliabilityChecks(card)...)
}

// Ran reports whether the check gave a result.
func (c Check) Ran() bool {
	return c.Status != record.StatusSkipped && c.Status != record.StatusUnsupported
}

// FailsOnReliability reports whether the gate asked for a scorecard that the server does not have.
func (s *Subject) FailsOnReliability() bool {
	return slices.ContainsFunc(s.gateReasons, func(r verdict.Reason) bool { return strings.HasPrefix(r.Text, verdict.Unreliable("").Text) })
}
