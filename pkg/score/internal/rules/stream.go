package rules

import (
	"cmp"
	"fmt"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	listeningSpec = legacySpec + "basic/transports#listening-for-messages-from-the-server"
	resumingSpec  = legacySpec + "basic/transports#resumability-and-redelivery"
)

// streamFault is one way in which a stream goes wrong. Each gives a rule for
// the first stream, and one for the resume.
type streamFault struct {
	name                       string
	severity                   record.Severity
	clients                    Effect
	summary, why, fix, example string
	// requirements belong to the rule for the first stream.
	requirements []string
	// unsound faults also set disconnectSafety.
	unsound bool
	// describe completes "GET …", or returns "" for a stream without this fault.
	describe func(v *view, w *record.Watch) string
	// fixFor, when set, may give a fix that suits the stream better.
	fixFor func(w *record.Watch) string
}

func streamFaults() []streamFault {
	return []streamFault{{
		name: "status", severity: warn, clients: harmless, summary: "got an unexpected HTTP status",
		why: "Clients report an error, or keep reconnecting.",
		fix: "Answer with an event stream. A server that offers none answers a first GET with 405.", example: "answers 400 or 500",
		requirements: []string{"http.get-stream-or-405", "sub.supported"},
		describe: func(v *view, w *record.Watch) string {
			restarted := w.Status == statusNotFound && v.stream.Restart != nil && w != v.stream.Listen
			if w.Status == 0 || w.Status == statusOK || restarted || v.declined(w) || v.keyRefused(&w.Exchange) {
				return ""
			}
			return outcome(&w.Exchange)
		},
	}, {
		name: "content_type", severity: warn, clients: harmless, summary: "is not an event stream",
		why: "Clients fail to parse it, and may reconnect in a loop.",
		fix: "Answer with text/event-stream, or with 405 instead of a page.", example: "answers 200 with text/html",
		describe: func(v *view, w *record.Watch) string {
			if w.Status != statusOK || w.Media == record.MediaSSE || v.declined(w) {
				return ""
			}
			return "got HTTP 200 with " + mediaName(w.Media) + ", and not an event stream"
		},
	}, {
		name: "failed", severity: warn, clients: hampersAll, summary: "did not open, or broke",
		why: "Clients miss the server's notifications, and some wait for the stream before they go on.",
		fix: "Flush headers and events at once, and turn off proxy buffering: X-Accel-Buffering: no, or proxy_buffering off.", example: "gets no headers within the timeout",
		describe: describeBroken, fixFor: fixBroken,
	}, {
		name: "malformed", severity: warn, clients: harmless, unsound: true, summary: "is malformed",
		why: "Clients cannot resume the stream, or cannot tell that it is theirs.",
		fix: "Keep event ids to 1,024 bytes of visible ASCII, and acknowledge a subscription before anything else.", example: "sends an event id with a space",
		requirements: []string{"sub.ack-first"},
		describe: func(v *view, w *record.Watch) string {
			switch {
			case w.BadID:
				return "sent an event id over 1,024 bytes, or with a byte outside 0x21 to 0x7E"
			case w == v.stream.Listen && w.Events > 0 && !w.Acknowledged && w.Failure == "":
				return "sent something else before its acknowledgement"
			}
			return ""
		},
	}, {
		name: "inconclusive", severity: warn, clients: harmless, unsound: true, summary: "was inconclusive",
		why: "It could not be shown that events reach a client.",
		fix: "Keep the stream open, and end each event with a blank line. Check the idle timeout of any proxy.", example: "closes without an event",
		describe: describeInconclusive,
	}}
}

func describeBroken(v *view, w *record.Watch) string {
	cause, _ := explainFailure(w.Failure)
	switch {
	case w.Failure == record.FailureTimeout && w.Hurried:
	case w.Failure == record.FailureTimeout && w.Status == 0:
		return "got no headers in time; proxy buffering may be holding them back"
	case w.Failure == record.FailureTimeout && w.Media == record.MediaSSE:
		return "got no acknowledgement in time; proxy buffering may be holding it back"
	case w.Failure != "" && w.Cut:
		return fmt.Sprintf("was cut after %v: %s; check the idle timeout of any proxy", duration(w.OpenMillis), cause)
	case w.Failure != "" && (w.Status == 0 || w.Media == record.MediaSSE):
		return "failed: " + cause
	case w == v.stream.Listen && w.Ended == record.EndedByServer && w.Events == 0:
		return "closed without an acknowledgement"
	}
	return ""
}

// fixBroken leaves the advice on buffering to streams that were held back.
func fixBroken(w *record.Watch) string {
	switch {
	case w.Failure == record.FailureTimeout:
		return ""
	case w.Failure == record.FailureTooLarge:
		return "Keep each event under 1 MiB, and end it with a blank line."
	case w.Failure != "" && w.Ended != "":
		return "Raise the idle timeout of the proxy or balancer, such as nginx's proxy_read_timeout, or send a keep-alive comment within it."
	}
	return "Look in the logs of the server, and of any proxy before it, for what ended the request."
}

// declined reports whether the server said that it offers no stream, as it may.
// On 2026-07-28 it may if no capability promises notifications.
func (v *view) declined(w *record.Watch) bool {
	if w != v.stream.Listen {
		return w.Status == statusMethodNotAllowed && w != v.stream.Resume
	}
	modern := cmp.Or(v.probe.Modern, v.stream.Modern)
	return w.Code == spec.CodeUnknownMethod && modern != nil && modern.ListChanged != nil && !*modern.ListChanged
}

func describeInconclusive(v *view, w *record.Watch) string {
	switch {
	case w.Failure == record.FailureTimeout && w.Hurried:
		return "got no headers in the little time that was left; raise --timeout"
	case w.Ended == "" || w.Failure != "" || w == v.stream.Listen:
	case w.Unfinished:
		return "began an event and never finished it"
	case w.Events == 0 && w.Ended == record.EndedByServer:
		return fmt.Sprintf("closed after %v without an event", duration(w.OpenMillis))
	case w.Events == 0 && v.stream.ExpectEvent:
		return "stayed quiet, and --expect-event asks for an event"
	}
	return ""
}

func duration(millis float64) time.Duration { return time.Duration(millis) * time.Millisecond }

// id names the fault's rule for one kind of request: "get" or "resume".
func (f streamFault) id(request string) ID { return ID(reliability + request + "." + f.name) }

func streamIDs(request string) (ids []ID) {
	for _, fault := range streamFaults() {
		ids = append(ids, fault.id(request))
	}
	return ids
}

func streamRules() (rules []Rule) {
	for _, fault := range streamFaults() {
		check := func(v *view, w *record.Watch) []hit {
			description := fault.describe(v, w)
			hits := when(description != "", v.streamMethod(w), &w.Exchange, v.streamMethod(w)+" "+description)
			if hits != nil && fault.fixFor != nil {
				hits[0].fix = fault.fixFor(w)
			}
			// The Go client waits for the first stream's headers before it goes on, and so may Python's.
			if hits != nil && w == v.stream.Get && w.Failure == record.FailureTimeout && w.Status == 0 && !w.Hurried {
				hits[0].severity, hits[0].clients = fail, hampersAll.blocks(python, goSDK)
				hits[0].why = "The Go client waits for these headers before it goes on, and so may Python's. The others miss notifications."
			}
			return hits
		}
		get := Rule{
			ID: fault.id("get"), Severity: fault.severity, Clients: fault.clients, parts: parts{spec.PartGetSSE},
			Summary: "The server's stream " + fault.summary, Why: fault.why, Fix: fault.fix,
			Example: "GET " + fault.example, Citation: listeningSpec, seen: eachStream(check),
			Requirements: fault.requirements,
		}
		if fault.unsound {
			get.parts = append(get.parts, spec.PartDisconnectSafety)
		}
		resume := get
		resume.ID, resume.parts, resume.Requirements = fault.id("resume"), parts{spec.PartResumability}, nil
		resume.Summary, resume.Example, resume.Citation = "The resumed stream "+fault.summary, "GET with Last-Event-ID "+fault.example, resumingSpec
		if fault.name != "inconclusive" {
			resume.Clients = hampersAll
		}
		if fault.name == "status" {
			resume.Fix = "Answer a GET with Last-Event-ID with an event stream, even while the dropped one still seems open. Or send no event ids."
		}
		resume.seen = func(v *view) []hit {
			if v.stream.ResumeTooLate && fault.name == "inconclusive" {
				return []hit{{message: "the server's retry delay is longer than the time left, so no resume was sent", fix: "Shorten retry, or raise --timeout."}}
			}
			if w := v.stream.Resume; w != nil && conclusive(&w.Exchange) {
				return check(v, w)
			}
			return nil
		}
		rules = append(rules, get, resume)
	}
	return rules
}

func eachStream(check func(*view, *record.Watch) []hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, w := range v.streams {
			// After a handshake that needed no credential, a 401 on the stream is the stream's fault, unless it says to sign in.
			if conclusive(&w.Exchange) || w.Unauthorized() && !w.Challenged && v.stream.Credential == nil && v.probe.Auth == nil {
				hits = append(hits, check(v, w)...)
			}
		}
		return hits
	}
}

func (v *view) streamMethod(w *record.Watch) string {
	switch w {
	case v.stream.Listen:
		return "subscriptions/listen"
	case v.stream.Resume:
		return "GET with Last-Event-ID"
	}
	return "GET"
}

// sound reports whether a stream opened and did not break.
func sound(w *record.Watch) bool { return w != nil && w.Ended != "" && w.Failure == "" }
