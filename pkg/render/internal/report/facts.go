package report

import (
	"fmt"
	"maps"
	"slices"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Facts are the observations that reports show beside the verdict.
type Facts struct {
	Connection *record.Connection
	// Revisions and Catalog are nil unless probe got that far.
	Revisions *Revisions
	Catalog   *Catalog
	Calls     []Call
	Use       verdict.ToolUse
	// Retries counts the attempts that failed and were repeated.
	Retries int
	// StartMillis is set when the first answer was slow to come.
	StartMillis float64
	Steps       []Step
	Watches     []Watch
	// leftSessions says that sse-observe had no consent to delete its sessions.
	leftSessions bool
}

// Step is one timed request.
type Step struct {
	Label  string
	Millis float64
}

// Watch is one event stream that was open for a while.
type Watch struct {
	Label                    string
	open, keepAlive, Silence float64
	events, comments         int
	cut                      bool
}

// longWatchMillis tells a watch that was asked for from the brief look of every run.
const longWatchMillis = 2000

func (f *Facts) addProbe(probe *record.Probe) {
	f.Connection = probe.Connection
	if probe.Modern == nil {
		f.addStep("server/discover", probe.Discover)
	}
	f.addEra("server/discover", probe.Modern)
	if probe.Endpoint != nil {
		f.addStep("GET endpoint", &probe.Endpoint.Exchange)
	}
	f.addEra("initialize", probe.Legacy)
}

func (f *Facts) addEra(opening string, era *record.Era) {
	if era == nil {
		return
	}
	f.addStep(opening, &era.Handshake)
	f.addStep("initialized", era.Initialized)
	for _, method := range slices.Sorted(maps.Keys(era.Lists)) {
		if list := era.Lists[method]; list != nil {
			f.addStep(method, &list.Last)
		}
	}
	for _, method := range slices.Sorted(maps.Keys(era.Calls)) {
		if call := era.Calls[method]; call != nil {
			f.addStep(method, call.Exchange)
		}
	}
}

func (f *Facts) addStream(stream *record.Stream) {
	f.leftSessions = stream.Sessions != nil && stream.Sessions.LeftOpen > 0
	f.addWatch("GET stream", stream.Get)
	f.addWatch("GET resume", stream.Resume)
	f.addWatch("subscriptions/listen", stream.Listen)
}

func (f *Facts) addWatch(label string, w *record.Watch) {
	if w == nil {
		return
	}
	f.addStep(label, &w.Exchange)
	if w.Cut || w.OpenMillis >= longWatchMillis {
		f.Watches = append(f.Watches, Watch{label, w.OpenMillis, w.KeepAliveMillis, w.LongestSilenceMillis, w.Events, w.Comments, w.Cut})
	}
}

func (f *Facts) addStep(label string, exchange *record.Exchange) {
	if exchange != nil && exchange.Millis > 0 {
		f.Steps = append(f.Steps, Step{label, exchange.Millis})
	}
}

// Phases are the parts of the first request, which follow one another.
func (f *Facts) Phases() []Step {
	c := f.Connection
	if c == nil {
		return nil
	}
	phases := []Step{{"dns", c.DNSMillis}, {"connect", c.ConnectMillis}, {"tls", c.TLSMillis}, {"first byte", c.FirstByteMillis}}
	return slices.DeleteFunc(phases, func(s Step) bool { return s.Millis <= 0 })
}

// Outline is a few words on what was found at the other end.
func (s *Subject) Outline() string {
	parts := []string{
		s.WhyUnchecked(),
		phrase.If(s.StartMillis > 0, "slow start: first answer after "+phrase.Millis(s.StartMillis)),
		phrase.If(s.Retries > 0, text.Plural(s.Retries, "failed request")+" repeated"),
	}
	if c := s.Connection; c != nil {
		if c.CertificateDays != nil {
			parts = append(parts, "certificate valid for "+text.Plural(*c.CertificateDays, "day"))
		}
		if c.FirstByteMillis > 0 {
			parts = append(parts, "first byte in "+phrase.Millis(c.FirstByteMillis))
		}
	}
	return phrase.Join([]string{phrase.Join(parts, ", "), s.NotChecked()}, "; ")
}

// Standing counts the subject's findings, and adds what its status does not tell.
func (s *Subject) Standing() string {
	return phrase.Join([]string{phrase.If(s.HasNews(), "new"), s.GateRemark(), ListFigures("", FindingFigures(s.Counts())), s.WhyUnchecked(), s.listGaps(GapName)}, "; ")
}

func (w Watch) String() string {
	keepAlive, ending := "no regular keep-alive", "not cut"
	if w.keepAlive > 0 {
		keepAlive = "keep-alive every " + phrase.Millis(w.keepAlive)
	}
	if w.cut {
		ending = "cut before the watch ended"
	}
	return fmt.Sprintf("%s open for %s, %s, %s, %s, longest silence %s, %s", w.Label, phrase.Millis(w.open),
		text.Plural(w.events, "event"), text.Plural(w.comments, "comment"), keepAlive, phrase.Millis(w.Silence), ending)
}
