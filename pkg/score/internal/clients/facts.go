package clients

import (
	"regexp"
	"slices"
	"unicode/utf8"

	"mcplumb/pkg/record"
)

// facts is what the limits read of a server.
type facts struct {
	server *record.Server
	// probe is never nil.
	probe     *record.Probe
	transport record.Transport
	// aliasLength is that of the name that a client knows the server by.
	aliasLength int
	startMillis float64
}

var (
	noProbe record.Probe
	alias   = regexp.MustCompile(`^[\w-]+$`)
)

func newFacts(s *record.Server) *facts {
	f := &facts{server: s, probe: &noProbe, transport: s.Plan.Transport, aliasLength: 1}
	// A URL stands in for a name that nobody has chosen yet, which could be as short as one letter.
	if _, configured := ownClient(s.Source); configured || alias.MatchString(s.Name) {
		f.aliasLength = utf8.RuneCountInString(s.Name)
	}
	if s.Probe == nil {
		return f
	}
	f.probe = s.Probe
	if f.probe.Connected() && f.probe.Transport != "" {
		f.transport = f.probe.Transport
	}
	if f.probe.Connected() {
		f.startMillis = f.probe.StartMillis
		for _, era := range f.probe.Eras() {
			f.startMillis = max(f.startMillis, era.Handshake.Millis)
		}
		// A command starts while its first request waits.
		if d := f.probe.Discover; d != nil && d.Reply != "" {
			f.startMillis = max(f.startMillis, d.Millis)
		}
	}
	return f
}

// missing says which facts are lacking for a verdict, if any are.
func (f *facts) missing() string {
	switch p := f.probe; {
	case f.server.Probe == nil || p.Refusal != nil:
		return "not probed"
	case p.Tools == nil && p.Auth != nil && (p.Credential == nil || !p.Credential.Sent):
		return "tools are behind the sign-in"
	case p.Tools == nil:
		return "tools were not listed"
	case slices.ContainsFunc(p.Tools, func(t record.Tool) bool { return t.Facts == nil }):
		return "tool facts were not recorded"
	case slices.ContainsFunc(p.Tools, func(t record.Tool) bool { return t.Facts.Has(record.TraitUnchecked) }):
		return "a schema was too large to check"
	}
	return ""
}

func (f *facts) modernOnly() bool { return f.probe.Modern.Ready() && !f.probe.Legacy.Ready() }

// onlyInModernEra reports a fault that clients of the older revisions, which are served too, never meet.
func (f *facts) onlyInModernEra(e record.Evidence) bool {
	breaks := func(era *record.Era) bool {
		return era != nil && slices.ContainsFunc(era.Deviations, func(d record.Deviation) bool { return d.Requirement == e.Requirement })
	}
	return f.probe.Legacy.Ready() && (e.Method == "server/discover" || breaks(f.probe.Modern) && !breaks(f.probe.Legacy))
}

// offers is what the first authorization server advertises, and nil where that is not known.
// Clients take the first, and do not try another.
func (f *facts) offers() *record.Offers {
	if auth := f.probe.Auth; auth != nil && len(auth.Issuers) > 0 {
		return auth.Issuers[0].Offers
	}
	return nil
}

// needsFixedKey reports whether the server takes a key, and offers no OAuth.
func (f *facts) needsFixedKey() bool {
	auth := f.probe.Auth
	return auth != nil && f.probe.Connected() && auth.Resource.Found == "" && f.offers() == nil
}

// ownClients maps the client of a config, as plan names it, to its profile.
var ownClients = map[string]record.ClientName{
	"claude-code":      record.ClientClaudeCode,
	"claude-desktop":   record.ClientClaudeDesktop,
	"codex":            record.ClientCodex,
	"codex-plugin":     record.ClientCodex,
	"gemini":           record.ClientGemini,
	"gemini-extension": record.ClientGemini,
	"vscode":           record.ClientVSCode,
	"cursor":           record.ClientCursor,
	"cursor-plugin":    record.ClientCursor,
	"windsurf":         record.ClientWindsurf,
}

func ownClient(source *record.Location) (name record.ClientName, known bool) {
	if source == nil {
		return "", false
	}
	name, known = ownClients[source.Client]
	return name, known
}
