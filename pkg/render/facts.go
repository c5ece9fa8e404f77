package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// facts are the observations that reports show beside the verdict.
type facts struct {
	digest     string
	problems   []record.Problem
	connection *record.Connection
	revisions  []record.Revision
	// speaks names the transport and the revisions of the completed handshakes.
	speaks string
	// tools is nil unless they were listed.
	tools   *int
	steps   []step
	watches []watch
}

// step is one timed request.
type step struct {
	label  string
	millis float64
}

// watch is one event stream that was open for a while.
type watch struct {
	label                    string
	open, keepAlive, silence float64
	events, comments         int
	cut                      bool
}

// longWatchMillis tells a watch that was asked for from the brief look of every run.
const longWatchMillis = 2000

func (f *facts) noteProbe(probe *record.Probe) {
	f.connection, f.revisions = probe.Connection, probe.Revisions
	if probe.Tools != nil {
		f.tools = new(len(probe.Tools))
	}
	var spoken []string
	for _, era := range probe.Eras() {
		if era.Ready() && era.Revision != "" {
			spoken = append(spoken, era.Revision)
		}
	}
	f.speaks = strings.Join(spoken, " and ")
	if probe.Modern == nil {
		f.noteStep("server/discover", probe.Discover)
	}
	f.noteEra("server/discover", probe.Modern)
	if probe.Endpoint != nil {
		f.noteStep("GET endpoint", &probe.Endpoint.Exchange)
	}
	f.noteEra("initialize", probe.Legacy)
}

func (f *facts) noteEra(opening string, era *record.Era) {
	if era == nil {
		return
	}
	f.noteStep(opening, &era.Handshake)
	f.noteStep("initialized", era.Initialized)
	for _, method := range slices.Sorted(maps.Keys(era.Lists)) {
		if list := era.Lists[method]; list != nil {
			f.noteStep(method, &list.Last)
		}
	}
	for _, method := range slices.Sorted(maps.Keys(era.Calls)) {
		if call := era.Calls[method]; call != nil {
			f.noteStep(method, call.Exchange)
		}
	}
}

func (f *facts) noteStream(stream *record.Stream) {
	f.noteWatch("GET stream", stream.Get)
	f.noteWatch("GET resume", stream.Resume)
	f.noteWatch("subscriptions/listen", stream.Listen)
}

func (f *facts) noteWatch(label string, w *record.Watch) {
	if w == nil {
		return
	}
	f.noteStep(label, &w.Exchange)
	if w.Cut || w.OpenMillis >= longWatchMillis {
		f.watches = append(f.watches, watch{label, w.OpenMillis, w.KeepAliveMillis, w.LongestSilenceMillis, w.Events, w.Comments, w.Cut})
	}
}

func (f *facts) noteStep(label string, exchange *record.Exchange) {
	if exchange != nil && exchange.Millis > 0 {
		f.steps = append(f.steps, step{label, exchange.Millis})
	}
}

// phases are the parts of the first request, which follow one another.
func (f *facts) phases() []step {
	c := f.connection
	if c == nil {
		return nil
	}
	phases := []step{{"dns", c.DNSMillis}, {"connect", c.ConnectMillis}, {"tls", c.TLSMillis}, {"first byte", c.FirstByteMillis}}
	return slices.DeleteFunc(phases, func(s step) bool { return s.millis <= 0 })
}

// outline is a few words on what was found at the other end.
func (s *subject) outline() string {
	parts := []string{s.whyUnchecked(), s.speaks}
	if s.tools != nil {
		parts = append(parts, text.Plural(*s.tools, "tool"))
	}
	if c := s.connection; c != nil {
		if c.CertificateDays != nil {
			parts = append(parts, "certificate valid for "+text.Plural(*c.CertificateDays, "day"))
		}
		if c.FirstByteMillis > 0 {
			parts = append(parts, "first byte in "+formatMillis(c.FirstByteMillis))
		}
	}
	return joinSet(parts, ", ")
}

func (w watch) String() string {
	keepAlive, ending := "no regular keep-alive", "not cut"
	if w.keepAlive > 0 {
		keepAlive = "keep-alive every " + formatMillis(w.keepAlive)
	}
	if w.cut {
		ending = "cut before the watch ended"
	}
	return fmt.Sprintf("%s open for %s, %s, %s, %s, longest silence %s, %s", w.label, formatMillis(w.open),
		text.Plural(w.events, "event"), text.Plural(w.comments, "comment"), keepAlive, formatMillis(w.silence), ending)
}

// revisionTally counts the servers that list, accept and refuse one revision.
type revisionTally struct {
	revision                  string
	listed, accepted, refused int
}

func tallyRevisions(servers ...*subject) []revisionTally {
	tallies := map[string]revisionTally{}
	for _, s := range servers {
		for _, revision := range s.revisions {
			t := tallies[revision.Revision]
			t.revision = revision.Revision
			if revision.Listed {
				t.listed++
			}
			if revision.Accepted != nil && *revision.Accepted {
				t.accepted++
			} else if revision.Accepted != nil {
				t.refused++
			}
			tallies[t.revision] = t
		}
	}
	return slices.SortedFunc(maps.Values(tallies), func(a, b revisionTally) int { return cmp.Compare(a.revision, b.revision) })
}

// answers words the tally of a single server.
func (t revisionTally) answers() (listed, accepted string) {
	listed, accepted = "no", "unknown"
	if t.listed > 0 {
		listed = "yes"
	}
	if t.accepted > 0 {
		accepted = "yes"
	} else if t.refused > 0 {
		accepted = "no"
	}
	return listed, accepted
}
