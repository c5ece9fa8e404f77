package report

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const needsSignIn = "it lies behind the sign-in; --login signs in, and --header sends a token"

// WhyNotRun says why a check gave no result, and which flag would run it. It is empty for one that ran.
func (s *Subject) WhyNotRun(c Check) string {
	switch card := s.Scorecard; {
	case c.Ran():
		return ""
	case c.Status == record.StatusUnsupported && c.Name == sessionEntry:
		return "the server uses no sessions"
	case c.Status == record.StatusUnsupported:
		return "the server does not offer it"
	case s.Plan == nil || card == nil:
		return s.WhyUnchecked()
	case !s.Plan.Active():
		return whyInactive(s.Plan)
	case !s.contacted && s.Plan.Remote():
		return "the server was not contacted; that needs a plan without faults, and --allow-network"
	case !s.contacted:
		return "the server was not started; that needs a plan without faults, and --allow-exec"
	case slices.Contains(s.Gaps, record.GapSignIn) && card.Initialize != record.StatusPass:
		return needsSignIn
	case card.Initialize == record.StatusFail || card.Initialize == record.StatusSkipped:
		return "it needs a handshake that works; mend this server's findings first"
	}
	return s.whyLeftOut(c.Name)
}

// whyLeftOut is for a server that answered.
func (s *Subject) whyLeftOut(check string) string {
	sessionless := s.Scorecard.Session == record.SessionAbsent
	onStream := slices.ContainsFunc(spec.Parts, func(p *spec.Part) bool { return p.Name == check && p.InReliability() })
	switch {
	case check == spec.PartAuthorization.Name && !slices.Contains(s.Gaps, record.GapSignIn):
		return "the server asked for no sign-in"
	case onStream && slices.Contains(s.Gaps, record.GapStream):
		return "the stream was not observed; sse-observe does that"
	case sessionless && slices.Contains([]string{spec.PartSessionPropagation.Name, spec.PartSessionRestart.Name, spec.PartTermination.Name}, check):
		return "the server uses no sessions"
	case check == spec.PartTermination.Name && s.leftSessions:
		return "no session was deleted; --allow-session-lifecycle allows that"
	case slices.Contains(s.Gaps, record.GapCutShort):
		return "a rate limit or the deadline cut the run short"
	case check == spec.PartResumability.Name:
		return "no event had an id to resume from; --window waits longer for one"
	case check == spec.PartSessionRestart.Name:
		return "the server lost no session, so there was none to restart"
	case onStream && s.Scorecard.Reliability.GetSSE == record.StatusPass:
		return "the server kept no stream open to try it on"
	case !onStream && s.Plan.Checks == record.LevelBasic:
		return "the basic level leaves it out; --checks standard runs it"
	case check == columnCalls:
		return "no call was made; --allow-calls allows them"
	case check == spec.PartToolsCall.Name:
		return "no tool gave a result; --call NAME JSON calls one"
	case check == spec.PartResourceRead.Name || check == spec.PartPromptGet.Name:
		return "there was nothing to try, or it was refused; plan one with --calls and --allow-calls"
	case slices.Contains(s.Gaps, record.GapSignIn):
		return needsSignIn
	}
	return "it depends on a step that failed; mend this server's findings first"
}
