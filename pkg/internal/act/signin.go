package act

import (
	"context"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/oauth"
	"mcplumb/pkg/record"
)

// signIn gets a token for the site with the planned client credentials. The
// token lives in this process only. It is empty when the facts say why there is none.
func (t *Target) signIn(ctx context.Context, site netguard.Site) (token string, facts *record.Credential) {
	issuer, reason := address.Parse(t.Plan.OAuth.Issuer)
	if reason != "" {
		return "", &record.Credential{SignIn: &record.SignIn{Refusal: &record.Refusal{Reason: reason}}}
	}
	machine, refusal := t.newMachine(issuer)
	if refusal != nil {
		return "", &record.Credential{Withheld: refusal}
	}
	signIn := new(record.SignIn)
	facts = &record.Credential{SignIn: signIn}
	const share = spec.SignInRequests / 2
	site.Ceiling, site.Credentials = share, nil
	server, reason := t.openBeside(ctx, site)
	if reason == "" {
		machine.Client, reason = t.openBeside(ctx, t.newSite(issuer, share))
	}
	if reason != "" {
		signIn.Refusal = &record.Refusal{Reason: reason}
		return "", facts
	}
	// These are the first requests to both, so they meet any cold start, and do the waiting of --wait.
	server.AllowSlowStart()
	machine.Client.AllowSlowStart()
	var resource string
	var found bool
	netguard.Concurrently(
		func() { resource, signIn.Unlisted = oauth.Resource(ctx, server, t.PlannedURL(), machine.Issuer) },
		func() { signIn.Issuer, found = machine.FindEndpoint(ctx) })
	if found {
		token, signIn.Token = machine.Token(ctx, resource)
	}
	if facts.Sent = token != ""; facts.Sent {
		t.machine, t.token = machine, token
	}
	return token, facts
}

// newMachine reads the secret or key, which must be bound to the issuer's origin.
func (t *Target) newMachine(issuer address.URL) (*oauth.Machine, *record.Refusal) {
	name, variables := planning.SignInVariable(t.Plan.OAuth), t.run.variables
	value, reason := variables.read(name, variables.bindings(name, issuer.Origin()))
	machine := &oauth.Machine{OAuthClient: t.Plan.OAuth, Conceal: t.sent.addHeader, Trusts: func(origin string) bool {
		_, reason := variables.read(name, variables.bindings(name, origin))
		return reason == ""
	}}
	switch {
	case reason == record.RefusedVariable:
		reason = record.RefusedVariableUnbound
	case reason != "":
	case t.Plan.OAuth.Secret != "":
		machine.SecretValue = value
		t.sent.add(value)
	default:
		if machine.SigningKey = oauth.ParseKey(value); machine.SigningKey == nil {
			reason = record.RefusedClientKey
		}
	}
	if reason != "" {
		return nil, &record.Refusal{Reason: reason, Variable: name}
	}
	return machine, nil
}

// SignedInAsMachine reports whether the credential is a token that this stage asked for.
func (t *Target) SignedInAsMachine() bool { return t.machine != nil }

// ForeignToken asks the issuer for a token that is meant for another server.
// It is empty when the facts say why there is none to try.
func (t *Target) ForeignToken(ctx context.Context) (token string, facts *record.ForeignToken) {
	facts = new(record.ForeignToken)
	token, facts.Request = t.machine.Token(ctx, spec.ForeignResource)
	if facts.SameAudience = token != "" && oauth.SameAudience(t.token, token); facts.SameAudience {
		return "", facts
	}
	return token, facts
}
