package rules

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// view arranges a server's facts for the rules, whichever stages ran.
type view struct {
	*record.Server
	// probe and stream are never nil.
	probe  *record.Probe
	stream *record.Stream
	visits []*record.Visit
	// openings holds the first request of each conversation, and eras those that the probe completed.
	openings   []opening
	eras       []*record.Era
	deviations []record.Deviation
	// streams are those that a client opens without Last-Event-ID.
	streams []*record.Watch
}

type opening struct {
	method string
	*record.Exchange
	// era is empty when the server was not reached far enough to have one.
	era *record.Era
}

var (
	noProbe  record.Probe
	noStream record.Stream
	noEra    record.Era
)

func newView(s *record.Server) *view {
	v := &view{Server: s, probe: &noProbe, stream: &noStream}
	if p := s.Probe; p != nil {
		v.probe, v.visits = p, append(v.visits, &p.Visit)
		v.addOpenings(p.Legacy, p.Modern, p.Discover, p.Endpoint)
		for _, era := range p.Eras() {
			v.deviations = append(v.deviations, era.Deviations...)
			if era.Complete {
				v.eras = append(v.eras, era)
			}
		}
	}
	if st := s.Stream; st != nil {
		v.stream, v.visits = st, append(v.visits, &st.Visit)
		v.addOpenings(st.Legacy, st.Modern, st.Discover, st.Endpoint)
		v.streams = []*record.Watch{st.Get, st.Listen}
		if st.Restart != nil {
			v.streams = append(v.streams, st.Restart.Get)
		}
		v.streams = slices.DeleteFunc(v.streams, func(w *record.Watch) bool { return w == nil })
		for _, w := range v.streams {
			v.deviations = append(v.deviations, w.Deviations...)
		}
	}
	return v
}

func (v *view) addOpenings(legacy, modern *record.Era, discover *record.Exchange, endpoint *record.Endpoint) {
	if legacy != nil {
		v.openings = append(v.openings, opening{"initialize", &legacy.Handshake, legacy})
	}
	switch {
	case modern != nil:
		v.openings = append(v.openings, opening{"server/discover", &modern.Handshake, modern})
	case legacy != nil:
	case discover != nil:
		v.openings = append(v.openings, opening{"server/discover", discover, &noEra})
	case endpoint != nil:
		v.openings = append(v.openings, opening{"GET", &endpoint.Exchange, &noEra})
	}
}

func (v *view) stdio() bool { return v.Plan.Transport == record.TransportStdio }

func (v *view) thorough() bool { return v.Plan.Checks.Includes(record.LevelStandard) }

func contacted(s *record.Server) bool {
	return s.Probe != nil && s.Probe.Refusal == nil || s.Stream != nil && s.Stream.Refusal == nil
}

func (v *view) checked() bool {
	return v.probe.Connected() || v.stream.Legacy.Ready() || v.stream.Modern.Ready() || v.probe.Credential == nil && v.discovered()
}

// eachOpening applies check to the openings whose outcome speaks of the server itself.
func (v *view) eachOpening(check func(opening) []hit) (hits []hit) {
	for _, o := range v.openings {
		if conclusive(o.Exchange) {
			hits = append(hits, check(o)...)
		}
	}
	return hits
}

// eachTrial applies check to the named trials that were conclusive, in each era.
func (v *view) eachTrial(check func(era *record.Era, name record.Trial, e *record.Exchange) []hit, names ...record.Trial) (hits []hit) {
	for _, era := range v.eras {
		for _, name := range names {
			if e := era.Trials[name]; conclusive(e) && e.Failure != record.FailureExited {
				for _, h := range check(era, name, e) {
					h.evidence.Revision = era.Revision
					hits = append(hits, h)
				}
			}
		}
	}
	return hits
}

// The acting stages decide what to repeat by the same two tests.
var conclusive, alive = spec.Conclusive, spec.Alive

// when returns one hit about an exchange, if broken is true.
func when(broken bool, method string, e *record.Exchange, message string) []hit {
	if !broken {
		return nil
	}
	return []hit{about(method, e, message)}
}

func about(method string, e *record.Exchange, message string) hit {
	return hit{message: message, evidence: record.Evidence{
		Method: method, Status: e.Status, Media: e.Media, Failure: e.Failure, Code: e.Code, Requirement: e.Broken,
	}}
}

// eachRequest visits the requests that every client makes. An exchange may be nil.
func (v *view) eachRequest(check func(method string, e *record.Exchange)) {
	for _, o := range v.openings {
		check(o.method, o.Exchange)
		check("notifications/initialized", o.era.Initialized)
	}
	for _, era := range v.eras {
		for _, method := range listMethods {
			if list := era.Lists[method]; list != nil {
				check(method, &list.Last)
			}
		}
		if ping := era.Trials[record.TrialPing]; ping.Unauthorized() {
			check("ping", ping)
		}
	}
	for _, w := range v.streams {
		check(v.streamMethod(w), &w.Exchange)
	}
}
