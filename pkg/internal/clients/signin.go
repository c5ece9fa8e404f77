package clients

import "mcplumb/pkg/record"

// SignIn is how a client signs in with OAuth.
type SignIn struct {
	// Registers is empty where registration is not judged.
	Registers registration
	// TakesID says that a client id can be entered by hand.
	TakesID bool
	// Sends is what it registers, with today's version first. It is empty where that is not known.
	Sends []*Metadata
	Evidence
}

// registration is how a client gets its id, as the words that follow "It registers".
type registration string

const (
	dynamic                 registration = "dynamically"
	dynamicOrDocument       registration = "dynamically or by a client-id document"
	dynamicOrPublicDocument registration = "dynamically, or by a client-id document if the token endpoint takes none as a method"
	dynamicAtLeast          registration = "dynamically, and no other way is known"
)

func (s SignIn) usesDocument(o *record.Offers) bool {
	return o != nil && o.ClientIDDocuments && (s.Registers == dynamicOrDocument || s.Registers == dynamicOrPublicDocument && o.PublicClients)
}

func (s SignIn) limits(name record.ClientName) []Limit {
	if s.Registers == "" {
		return nil
	}
	limit := Limit{string(name) + ".registration", "It registers " + string(s.Registers) + ".", blocked, s.Evidence,
		offering("no way to register", func(o *record.Offers) bool { return !o.Registration && !s.usesDocument(o) }).mend("offer dynamic registration")}
	limit.costly, limit.Reach = true, BeyondRun
	switch {
	case s.Registers == dynamicAtLeast:
		limit.Verdict = unknown
	case s.TakesID:
		limit.Verdict, limit.Text = degraded, limit.Text+" Otherwise it needs a client id entered by hand."
	case s.Confidence == weak:
		limit.Verdict = degraded
	}
	return []Limit{limit}
}

// offering reads what the first authorization server advertises. Clients do not try another.
func offering(problem string, lacks func(*record.Offers) bool) check {
	return serverThat(problem, func(s *Server) bool { return s.offers() != nil && lacks(s.offers()) })
}

// fixedKey finds a server that takes a key, and offers no OAuth.
func fixedKey() check {
	return serverThat("needs a fixed key", func(s *Server) bool {
		auth := s.probe.Auth
		return auth != nil && s.probe.Connected() && auth.Resource.Found == "" && s.offers() == nil
	})
}
