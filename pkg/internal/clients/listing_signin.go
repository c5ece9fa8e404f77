package clients

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// signingIn applies check to a server that asks for a sign-in, and whose metadata could be looked for.
func signingIn(fix string, check func(*Server, *record.Authorization) Outcome) test {
	return test{Fix: fix, server: func(s *Server) Outcome {
		p := s.probe
		switch keyed := p.Credential != nil && p.Credential.Sent || p.ClientCertificate != ""; {
		case !s.Plan.Remote():
			return forPerson("a command has no sign-in to check")
		case p.Auth != nil && slices.ContainsFunc(append([]record.Document{p.Auth.Resource}, p.Auth.Issuers...), outOfReach):
			return forPerson("some of its metadata was out of this run's reach")
		case p.Auth != nil:
			return check(s, p.Auth)
		case p.Login != nil:
			return forPerson("no request that this run made was asked for the sign-in")
		case !p.Connected():
			return s.unreached()
		case s.urlHidden():
			return forPerson("its URL may hold a key")
		case keyed && !p.Stranger.Served():
			return undecided("it was checked with a credential", "a run without one")
		}
		return met("it asks for no sign-in")
	}}
}

func outOfReach(d record.Document) bool {
	return d.Found == "" && (slices.ContainsFunc(d.Flaws, func(f record.Flaw) bool { return f.Kind == record.FlawForbidden }) ||
		slices.ContainsFunc(d.Tried, func(e record.Exchange) bool { return e.Status == 0 || e.Status == 429 }))
}

// afterMetadata is the outcome of a requirement that cannot be told until the metadata is there.
func afterMetadata() Outcome { return forPerson("no OAuth metadata was found") }

// registersItself is met by a sign-in for people that the client can begin without a manual step.
func registersItself(client record.ClientName, how registration) test {
	const fix = "Offer OAuth with the authorization code grant, and dynamic registration or client-id documents."
	return signingIn(fix, func(s *Server, _ *record.Authorization) Outcome {
		switch o := s.offers(); {
		case o == nil:
			return notMet("it asks for a credential, and no OAuth metadata was found")
		case !o.AuthorizationCode:
			return notMet("it has no sign-in for people")
		case !o.Registration && !(SignIn{Registers: how}).usesDocument(o):
			return notMet("a client has no way to register")
		case !(SignIn{Registers: how}).usesDocument(o) && refusesRegistration(s.probe.Login, client):
			return notMet("its registration was refused")
		}
		return met("")
	})
}

// refusesRegistration goes by the client's own kind of registration, if that was tried, or else by one that nobody can make.
func refusesRegistration(l *record.Login, client record.ClientName) bool {
	if l == nil {
		return false
	}
	refused := func(r *record.Registration) bool {
		return r != nil && !r.Registered && r.Status >= 400 && r.Status != 429
	}
	if i := slices.IndexFunc(l.Clients, func(c record.ClientLogin) bool { return !c.Older && slices.Contains(c.Clients, client) }); i >= 0 {
		return refused(&l.Clients[i].Registration)
	}
	return l.Stopped == record.StepRegistration && refused(l.Registration)
}

func resourceIsURL() test {
	return signingIn("Spell resource in the metadata as the URL that you submit.", func(s *Server, auth *record.Authorization) Outcome {
		switch {
		case auth.Resource.Found == "" && s.offers() == nil:
			return afterMetadata()
		case auth.Resource.Found == "":
			return notMet("it has no protected-resource document")
		case s.namesOtherResource():
			return notMet("resource is not the URL that was checked")
		}
		return met("")
	})
}

// issuers holds the first authorization server, or every one, to check.
func issuers(every bool, fix string, check func(record.Document) Outcome) test {
	return signingIn(fix, func(s *Server, auth *record.Authorization) Outcome {
		if s.offers() == nil {
			return afterMetadata()
		}
		listed, worst := auth.Issuers, met("")
		if !every {
			listed = listed[:1]
		} else if len(listed) == spec.MaxIssuers {
			worst = forPerson("only the first " + strconv.Itoa(spec.MaxIssuers) + " authorization servers were read")
		}
		for i, issuer := range listed {
			o := check(issuer)
			if o.Detail = "authorization server " + strconv.Itoa(i+1) + " " + o.Detail; o.State == record.ItemNotMet {
				return o
			} else if o.State != record.ItemMet {
				worst = o
			}
		}
		return worst
	})
}

func usableIssuers(every bool) test {
	has := func(d record.Document, kinds ...record.FlawKind) bool {
		return slices.ContainsFunc(d.Flaws, func(f record.Flaw) bool { return slices.Contains(kinds, f.Kind) })
	}
	return issuers(every, "Follow the fixes of the findings on its metadata.", func(d record.Document) Outcome {
		switch {
		case d.Found == "":
			return notMet("has no metadata")
		case has(d, record.FlawMissing, record.FlawWrongType, record.FlawNull, record.FlawNotURL, record.FlawPlainHTTP, record.FlawOtherOrigin, record.FlawOtherPath):
			return notMet("has metadata that clients refuse")
		case has(d, record.FlawFinalSlash, record.FlawSpelling, record.FlawPathPrefix, record.FlawTenant, record.FlawOpenID, record.FlawForbidden, record.FlawShadowed, record.FlawMisplaced):
			return forPerson("has metadata that some clients refuse")
		}
		return met("")
	})
}

// issuersAdvertise asks for a member of the metadata. offered gives nil where an older capture does not tell.
func issuersAdvertise(every bool, member string, offered func(*record.Offers) *bool) test {
	return issuers(every, "Support it, and advertise "+member+".", func(d record.Document) Outcome {
		switch {
		case d.Offers == nil:
			return forPerson("has no metadata")
		case offered(d.Offers) == nil:
			return undecided("was not asked for it", "a new probe")
		case !*offered(d.Offers):
			return notMet("does not advertise " + member)
		}
		return met("")
	})
}

func offersS256(every bool) test {
	return issuersAdvertise(every, "S256 in code_challenge_methods_supported", func(o *record.Offers) *bool { return &o.S256 })
}
