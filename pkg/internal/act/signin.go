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

// signIn gives the client a token, as the plan says, and returns what has become of its credential.
func (t *Target) signIn(ctx context.Context, client *netguard.Client, visit *record.Visit, credential *record.Credential) *record.Credential {
	var refusal *record.Refusal
	if !t.Plan.OAuth.Login {
		client.Bearer, credential = t.signInAsMachine(ctx, client.Site)
	} else if client.Bearer, refusal = t.logIn(ctx, client.Site, visit); client.Bearer != nil || refusal != nil {
		credential = &record.Credential{Sent: refusal == nil, Withheld: refusal}
	}
	if client.Bearer != nil {
		client.Credentials.Set("Authorization", "Bearer "+client.Bearer.Token(ctx))
	} else if credential != nil && !credential.Sent {
		client.Credentials = nil
	}
	return credential
}

// signInAsMachine returns no bearer when the facts say why there is none.
func (t *Target) signInAsMachine(ctx context.Context, site netguard.Site) (bearer netguard.Bearer, facts *record.Credential) {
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

func (t *Target) newMachine(issuer address.URL) (*oauth.Machine, *record.Refusal) {
	value, refusal := t.readClientSecret(issuer.Origin())
	machine := &oauth.Machine{OAuthClient: t.Plan.OAuth, Conceal: t.sent.addHeader, Trusts: func(origin string) bool {
		_, refusal := t.readClientSecret(origin)
		return refusal == nil
	}}
	if refusal != nil || t.Plan.OAuth.Secret != "" {
		machine.SecretValue = value
	} else if machine.SigningKey = oauth.ParseKey(value); machine.SigningKey == nil {
		refusal = &record.Refusal{Reason: record.RefusedClientKey, Variable: planning.SignInVariable(t.Plan.OAuth)}
	}
	return machine, refusal
}
