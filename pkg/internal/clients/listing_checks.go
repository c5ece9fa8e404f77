package clients

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// unreached is the outcome of whatever needs an answer from a server that gave none.
func (s *Server) unreached() Outcome {
	switch {
	case s.Probe != nil && s.probe.Refusal == nil:
		return forPerson("the server did not answer as an MCP server")
	case s.Plan.Remote() && strings.HasPrefix(string(s.Plan.NetworkClass), "loopback"):
		return undecided("the server was not contacted", "--allow-network --allow-local-network")
	case s.Plan.Remote():
		return undecided("the server was not contacted", "--allow-network")
	}
	return undecided("the server was not started", "--allow-exec")
}

// toolsSeen is met when every tool was described.
func (s *Server) toolsSeen() Outcome {
	p := s.probe
	switch {
	case p.Tools == nil && p.Auth != nil && (p.Credential == nil || !p.Credential.Sent):
		return undecided("the tools are behind the sign-in", "--login")
	case !p.Connected():
		return s.unreached()
	case p.Tools == nil && !s.Plan.Checks.Includes(record.LevelStandard):
		return undecided("the tools were not listed", "--checks standard")
	case p.Tools == nil:
		return forPerson("the tools were not listed to the end")
	case slices.ContainsFunc(p.Tools, func(t record.Tool) bool { return t.Facts == nil || t.Facts.Members == nil }):
		return undecided("the capture does not describe every tool", "a new probe")
	}
	return met("")
}

// everyTool takes a function that says what is wrong with a tool, if anything is.
func everyTool(fix string, fault func(*record.ToolFacts) string) test {
	return test{Fix: fix, server: func(s *Server) Outcome {
		count, first := s.countTools(func(_ *Server, t *record.ToolFacts) bool { return fault(t) != "" })
		if count == 0 {
			return s.toolsSeen()
		}
		tool, which := s.probe.Tools[first], "the tool at index "+strconv.Itoa(first)
		if tool.Name != "" {
			which = "the tool " + strconv.Quote(tool.Name)
		}
		detail := which + " " + fault(tool.Facts)
		if count > 1 {
			detail += " (and " + text.Plural(count-1, "more tool") + ")"
		}
		return notMet(detail)
	}}
}

// lacking names the members that a tool lacks. An older capture does not tell.
func lacking(t *record.ToolFacts, members ...record.ToolMember) (names []string) {
	for _, member := range members {
		if t.Members != nil && !slices.Contains(t.Members, member) {
			names = append(names, string(member))
		}
	}
	return names
}

func saying(holds bool, words string) string {
	if holds {
		return words
	}
	return ""
}

func toolNamesUpTo(most int) test {
	return everyTool("Shorten the name.", func(t *record.ToolFacts) string {
		return saying(t.NameLength > most, "has a name of "+text.Plural(t.NameLength, "character"))
	})
}

func servedOverHTTPS() test {
	return test{Fix: "Serve it at an https URL that answers by itself, and submit that one.", server: func(s *Server) Outcome {
		first := []*record.Exchange{s.probe.Discover}
		for _, era := range s.probe.Eras() {
			first = append(first, &era.Handshake)
		}
		if s.probe.Endpoint != nil {
			first = append(first, &s.probe.Endpoint.Exchange)
		}
		switch {
		case !s.Plan.Remote():
			return notMet("it is a command, which runs over stdio")
		case strings.HasPrefix(strings.ToLower(s.Plan.URL), "http:"):
			return notMet("its URL is plain http")
		case slices.ContainsFunc(first, func(e *record.Exchange) bool { return e != nil && e.Sign == record.SignRedirectDowngrade }):
			return notMet("it redirects to plain http")
		case !s.probe.Connected() && s.probe.Auth == nil:
			return s.unreached()
		case s.probe.Connection == nil || s.probe.Connection.TLS == "":
			return forPerson("no TLS connection was recorded")
		}
		return met("")
	}}
}

func reachable() test {
	return test{server: func(s *Server) Outcome {
		switch c := s.probe.Connection; {
		case s.Plan.Remote() && !s.probe.Connected() && s.probe.Auth == nil:
			return s.unreached()
		case c == nil || c.Address != record.AddressPublic:
			return undecided("it was not checked at a public address", "a run against the deployed URL")
		}
		return met("")
	}}
}

func widgetsShow(w *Widgets) test {
	return test{server: w.checkShown, Fix: "Name each widget in _meta.ui.resourceUri, and follow the fixes of the mcp.app findings."}
}

// firstFact finds a fact of one of the kinds, for which holds is true.
func firstFact(s *record.Submission, holds func(record.SubmissionFact) bool, kinds ...record.SubmissionFactKind) (first record.SubmissionFact, count int) {
	for _, fact := range s.Facts {
		if slices.Contains(kinds, fact.Kind) && (holds == nil || holds(fact)) {
			if count++; count == 1 {
				first = fact
			}
		}
	}
	return first, count
}

func at(spot record.Spot, o Outcome) Outcome {
	if o.Spot = spot; spot.Member != "" {
		o.Detail = spot.Member + " " + o.Detail
	}
	return o
}

// unlessUnseen is met, unless a file could not be read or there is a fact of one of these kinds.
func unlessUnseen(s *record.Submission, kinds ...record.SubmissionFactKind) Outcome {
	if fact, count := firstFact(s, nil, append(kinds, record.SubmissionUnreadable)...); count > 0 {
		return at(fact.Spot, forPerson(fact.Detail))
	}
	return met("")
}

// without is broken by a fact of the kind fault, and left open by one of the kinds unseen.
func without(fault record.SubmissionFactKind, fix string, unseen ...record.SubmissionFactKind) test {
	return test{Fix: fix, submission: func(s *record.Submission) Outcome {
		fact, count := firstFact(s, nil, fault)
		if count == 0 {
			return unlessUnseen(s, unseen...)
		}
		return at(fact.Spot, notMet(fact.Detail+saying(count > 1, " (and "+text.Plural(count-1, "more place")+")")))
	}}
}

func sizeUpTo(kind record.SubmissionFactKind, most int, unit string) test {
	return test{Fix: "Shorten it.", submission: func(s *record.Submission) Outcome {
		if fact, count := firstFact(s, func(f record.SubmissionFact) bool { return f.Size > most }, kind); count > 0 {
			return at(fact.Spot, notMet("has "+text.Plural(fact.Size, unit)))
		}
		return unlessUnseen(s)
	}}
}

func archiveUpTo(most record.ArchiveSize) test {
	return test{Fix: "Leave out what the plugin does not need, such as node_modules.", submission: func(s *record.Submission) Outcome {
		switch a := s.Archive; {
		case a == nil:
			return undecided("the package was read as a folder", "a run on its .zip file")
		case a.Bytes > most.Bytes || a.Unpacked > most.Unpacked || a.Entries > most.Entries:
			return notMet(fmt.Sprintf("it has %d bytes, %d unpacked, and %d entries", a.Bytes, a.Unpacked, a.Entries))
		}
		return met("")
	}}
}

func squareIcons(least, most int, mostBytes int64) test {
	return test{Fix: "Export the icon again, and name it by its path in the package.", submission: func(s *record.Submission) Outcome {
		for _, icon := range s.Icons {
			fault := cmp.Or(
				saying(icon.Format == record.IconMissing, "names no file in the package"),
				saying(icon.Format == record.IconOther, "is not a PNG, JPEG, WebP or SVG image"),
				saying(icon.Width == 0, "does not give its size"),
				saying(icon.Width != icon.Height || icon.Width < least || icon.Width > most, fmt.Sprintf("is %d by %d px", icon.Width, icon.Height)),
				saying(icon.Bytes > mostBytes, fmt.Sprintf("has %d bytes", icon.Bytes)))
			if fault != "" {
				return at(icon.Spot, notMet(fault))
			}
		}
		if len(s.Icons) == 0 {
			return forPerson("the package names no icon")
		}
		return unlessUnseen(s)
	}}
}
