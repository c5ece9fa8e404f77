package render

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// check is one entry of a scorecard.
type check struct {
	name   string
	status record.Status
	// value differs from the status only for the session, which has states of its own.
	value string
}

func newCheck(name string, status record.Status) check {
	return check{name, known(status), string(known(status))}
}

// mainChecks lists the entries that apply, apart from reliability and overall.
func mainChecks(card *record.Scorecard) []check {
	if card == nil {
		return nil
	}
	var checks []check
	for _, part := range spec.Parts {
		if !part.InReliability() && part.Status(card) != "" {
			checks = append(checks, newCheck(part.Name, part.Status(card)))
		}
		if part == spec.PartContentType && card.Session != "" {
			checks = append(checks, sessionCheck(card.Session))
		}
	}
	return checks
}

// sessionCheck does not pass an absent session: there was nothing to check.
func sessionCheck(state record.SessionState) check {
	switch state {
	case record.SessionValid:
		return check{"session", record.StatusPass, string(state)}
	case record.SessionInvalid:
		return check{"session", record.StatusFail, string(state)}
	case record.SessionAbsent:
		return check{"session", record.StatusUnsupported, string(state)}
	}
	return newCheck("session", record.StatusSkipped)
}

func reliabilityChecks(card *record.Scorecard) []check {
	if card == nil || card.Reliability == nil {
		return nil
	}
	var checks []check
	for _, part := range spec.Parts {
		if part.InReliability() {
			checks = append(checks, newCheck(part.Name, part.Status(card)))
		}
	}
	return checks
}

func allChecks(card *record.Scorecard) []check {
	return append(mainChecks(card), reliabilityChecks(card)...)
}

// ran reports whether the check gave a result.
func (c check) ran() bool {
	return c.status != record.StatusSkipped && c.status != record.StatusUnsupported
}
