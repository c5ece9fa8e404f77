package clients

import (
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// Metadata is what a client sends when it registers dynamically, and then in its authorization request.
type Metadata struct {
	// Redirects has the address that the client is sent back to, and then any others that it registers.
	// A port that it chooses each time stands as 49152.
	Redirects []string
	// Native sends application_type.
	Native bool
	// MayHaveSecret says that it registers with a secret where public clients are refused.
	MayHaveSecret bool
	// AsksOffline adds offline_access where the issuer lists it.
	AsksOffline bool
	// TakesIssuerScopes asks for all that the issuer lists, where the server names none.
	TakesIssuerScopes bool
	RegistersNoScope  bool
	// Older marks what only older versions send.
	Older bool
	Evidence
}

// Registrant is one way of registering, and the clients that share it.
type Registrant struct {
	*Metadata
	Clients []record.ClientName
}

// Registering lists how clients register at an issuer, without those that use a client-id document there.
func Registering(offers *record.Offers) (all []Registrant) {
	for _, c := range Judged() {
		if c.SignIn.usesDocument(offers) {
			continue
		}
		for _, sent := range c.SignIn.Sends {
			if i := slices.IndexFunc(all, func(r Registrant) bool { return r.Metadata == sent }); i >= 0 {
				all[i].Clients = append(all[i].Clients, c.Name)
			} else {
				all = append(all, Registrant{sent, []record.ClientName{c.Name}})
			}
		}
	}
	return all
}

// WasRun reports whether the client itself was seen to send this.
func (m *Metadata) WasRun() bool { return m.Confidence == run }

// AfterRefusal is the client's verdict at an issuer that has refused mcplumb's own registration for this cause.
// That is a public client with a loopback address, which asks for the scope that the server names.
func (s SignIn) AfterRefusal(cause record.OAuthCause, offers *record.Offers) record.Fit {
	switch {
	case s.usesDocument(offers):
		return record.FitWorks
	case cause == "":
		return blocked
	case len(s.Sends) == 0:
		return unknown
	}
	sent := s.Sends[0]
	has := func(prefix string) bool {
		return slices.ContainsFunc(sent.Redirects, func(address string) bool { return strings.HasPrefix(address, prefix) })
	}
	switch {
	case cause == record.CausePublicClient && sent.MayHaveSecret, cause == record.CauseLoopbackIP && !has("http://127.0.0.1"):
		return record.FitWorks
	case cause == record.CauseRedirect && !has("http://"), cause == record.CauseNoScope && sent.TakesIssuerScopes:
		return unknown
	}
	return blocked
}
