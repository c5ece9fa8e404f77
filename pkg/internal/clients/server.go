package clients

import (
	"net/url"
	"slices"
	"unicode/utf8"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Server arranges the facts that limits read.
type Server struct {
	*record.Server
	// probe is never nil.
	probe     *record.Probe
	transport record.Transport
	// aliasLength is that of the name that a client knows the server by.
	aliasLength int
	startMillis float64
}

var (
	noProbe record.Probe
	alias   = text.Pattern(`^[\w-]+$`)
)

// Read arranges the facts of a record.
func Read(r *record.Server) *Server {
	s := &Server{Server: r, probe: &noProbe, transport: r.Plan.Transport, aliasLength: 1}
	// A URL stands in for a name that nobody has chosen yet, which could be as short as one letter.
	if s.Owner() != nil || alias().MatchString(r.Name) {
		s.aliasLength = utf8.RuneCountInString(r.Name)
	}
	if r.Probe == nil {
		return s
	}
	s.probe = r.Probe
	if s.probe.Connected() && s.probe.Transport != "" {
		s.transport = s.probe.Transport
	}
	if s.probe.Connected() {
		s.startMillis = s.probe.StartMillis
		for _, era := range s.probe.Eras() {
			s.startMillis = max(s.startMillis, era.Handshake.Millis)
		}
		// A command starts while its first request waits.
		if d := s.probe.Discover; d != nil && d.Reply != "" {
			s.startMillis = max(s.startMillis, d.Millis)
		}
	}
	return s
}

// BehindSignIn is what is missing of a server that wants a credential, when none was sent.
const BehindSignIn = "tools are behind the sign-in"

// Missing says which facts are lacking for a verdict, if any are.
func (s *Server) Missing() string {
	switch p := s.probe; {
	case s.Probe == nil || p.Refusal != nil:
		return "not probed"
	case p.Tools == nil && p.Auth != nil && (p.Credential == nil || !p.Credential.Sent):
		return BehindSignIn
	case p.Tools == nil:
		return "tools were not listed"
	case s.Stream != nil && s.Stream.Get != nil && s.Stream.Get.Unauthorized() && s.Stream.Credential == nil:
		return "the stream is behind a sign-in"
	case p.CutShort():
		return "the checks were cut short"
	case slices.ContainsFunc(p.Tools, func(t record.Tool) bool { return t.Facts == nil }):
		return "tool facts were not recorded"
	case slices.ContainsFunc(p.Tools, func(t record.Tool) bool { return t.Facts.Has(record.TraitUnchecked) }):
		return "a schema was too large to check"
	}
	return ""
}

func (s *Server) modernOnly() bool { return s.probe.Modern.Ready() && !s.probe.Legacy.Ready() }

// offers is what the first authorization server advertises, and nil where that is not known.
func (s *Server) offers() *record.Offers {
	if auth := s.probe.Auth; auth != nil && len(auth.Issuers) > 0 {
		return auth.Issuers[0].Offers
	}
	return nil
}

// Owner is the client whose config the server is from, or nil.
func (s *Server) Owner() *Client {
	if s.Source == nil {
		return nil
	}
	return Owner(s.Source.Client)
}

func (s *Server) namesOtherResource() bool {
	return s.probe.Auth != nil && slices.ContainsFunc(s.probe.Auth.Resource.Flaws, func(flaw record.Flaw) bool { return flaw.Member == "resource" })
}

func (s *Server) publicOnOtherPort() bool {
	u, err := url.Parse(s.Plan.URL)
	return err == nil && s.Plan.NetworkClass == record.NetworkPublicHTTPS && u.Port() != "" && u.Port() != "443"
}

func (s *Server) toolPages() (most int) {
	for _, era := range s.probe.Eras() {
		if list := era.Lists["tools/list"]; list != nil {
			most = max(most, list.Pages)
		}
	}
	return most
}

func (s *Server) countTools(breaks func(*Server, *record.ToolFacts) bool) (count, first int) {
	for i := range s.probe.Tools {
		if facts := s.probe.Tools[i].Facts; facts != nil && breaks(s, facts) {
			if count++; count == 1 {
				first = i
			}
		}
	}
	return count, first
}
