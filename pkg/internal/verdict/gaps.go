package verdict

import (
	"slices"

	"mcplumb/pkg/record"
)

// Gaps lists what a run left unchecked on a server. It reads only facts, so it
// serves older captures too. A handshake that failed is a fault, and no gap.
func Gaps(s *record.Server) []record.Gap {
	if !s.Plan.Active() {
		return nil
	}
	probed := s.Probe != nil && s.Probe.Refusal == nil
	observed := s.Stream != nil && s.Stream.Refusal == nil
	if !probed && !observed {
		return []record.Gap{record.GapProbe}
	}
	var gaps []record.Gap
	if stoppedAtSignIn(s) {
		gaps = append(gaps, record.GapSignIn)
	}
	if !probed || slices.ContainsFunc(s.Probe.Eras(), hasUnreadPages) {
		gaps = append(gaps, record.GapLists)
	}
	if s.Plan.Remote() && s.Probe.Connected() && !streamTried(s.Stream) {
		gaps = append(gaps, record.GapStream)
	}
	if probed && slices.ContainsFunc(s.Plan.TryClients, func(name record.ClientName) bool {
		run := s.Probe.RunOf(name)
		return run == nil && s.Probe.Connected() || run != nil && run.Fault != ""
	}) {
		gaps = append(gaps, record.GapClients)
	}
	if probed && s.Probe.CutShort() || observed && s.Stream.CutShort() {
		gaps = append(gaps, record.GapCutShort)
	}
	return gaps
}

// stoppedAtSignIn reports whether the server asked for a credential that a stage did not send.
func stoppedAtSignIn(s *record.Server) bool {
	if p := s.Probe; p != nil && p.Auth != nil && !sentCredential(&p.Visit) {
		return true
	}
	st := s.Stream
	if st == nil || sentCredential(&st.Visit) {
		return false
	}
	return st.Legacy != nil && st.Legacy.Handshake.Unauthorized() || st.Discover.Unauthorized() && !st.Legacy.Ready() ||
		st.Get != nil && st.Get.Unauthorized() || st.Listen != nil && st.Listen.Unauthorized()
}

func sentCredential(visit *record.Visit) bool {
	return visit.Credential != nil && visit.Credential.Sent
}

func hasUnreadPages(era *record.Era) bool {
	for _, list := range era.Lists {
		if list != nil && list.Truncated {
			return true
		}
	}
	return false
}

func streamTried(s *record.Stream) bool {
	return s != nil && (s.Get != nil || s.Listen != nil || s.Endpoint != nil)
}

// GapWords completes "not checked: ".
func GapWords(gap record.Gap) string {
	switch gap {
	case record.GapProbe:
		return "the running server"
	case record.GapSignIn:
		return "what lies behind the sign-in"
	case record.GapLists:
		return "the lists in full"
	case record.GapStream:
		return "the stream"
	case record.GapClients:
		return "what a real client does"
	case record.GapCutShort:
		return "what a rate limit or deadline cut short"
	}
	return string(gap)
}

// CountGaps adds one server's gaps.
func CountGaps(summary *record.Summary, gaps []record.Gap) {
	for _, gap := range gaps {
		addGap(summary, gap, 1)
	}
}

func addGap(summary *record.Summary, gap record.Gap, servers int) {
	if summary.Gaps == nil {
		summary.Gaps = map[record.Gap]int{}
	}
	summary.Gaps[gap] += servers
}
