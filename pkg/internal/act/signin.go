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

// signIn gets a token for the site, as the plan says. The bearer is nil when the facts say why there is none.
func (t *Target) signIn(ctx context.Context, site netguard.Site) (bearer netguard.Bearer, facts *record.Credential) {
	issuer, reason := address.Parse(t.Plan.OAuth.Issuer)
	if reason != "" {
		return nil, &record.Credential{SignIn: &record.SignIn{Refusal: &record.Refusal{Reason: reason}}}
	}
	machine, refusal := t.newMachine(issuer)
	if refusal != nil {
		return nil, &record.Credential{Withheld: refusal}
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
		return nil, facts
	}
	// These are the first requests to both, so they meet any cold start, and do the waiting of --wait.
	server.AllowSlowStart()
	machine.Client.AllowSlowStart()
	var resource oauth.Resource
	var found bool
	netguard.Concurrently(
		func() { resource = oauth.FindResource(ctx, server, t.PlannedURL()) },
		func() { signIn.Issuer, found = machine.FindEndpoint(ctx) })
	if signIn.Unlisted = resource.Omits(machine.Issuer); found {
		bearer = machine.SignIn(ctx, resource, signIn)
	}
	if facts.Sent = bearer != nil; facts.Sent {
		t.Machine = machine
	}
	return bearer, facts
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
