package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

const (
	registrationPurpose = "client registration"
	unknownRedirect     = spec.UnknownRedirect
)

// applicant is what a client asks for when it registers.
type applicant struct {
	name string
	// redirects are only strings here. The first is the one that the client uses.
	redirects                       []string
	scope                           string
	native, confidential, noRefresh bool
}

// registration is a client as its issuer knows it.
type registration struct {
	ID     string            `json:"clientId"`
	Secret string            `json:"clientSecret,omitempty"`
	Method record.AuthMethod `json:"authMethod"`
	// These delete the registration (RFC 7592).
	manageURL, manageToken string
}

// variant is an application with one thing changed.
type variant struct {
	cause record.OAuthCause
	applicant
}

// apply registers a client. After a refusal it changes one thing at a time, to find the cause,
// and returns the application that was accepted. The facts are those of the first attempt.
func (p *Person) apply(ctx context.Context, a applicant, otherRedirect string) (registration, applicant, *record.Registration) {
	client, facts := p.register(ctx, a)
	if !aboutApplication(facts) {
		return client, a, facts
	}
	for _, v := range p.variants(a, otherRedirect) {
		if facts.Error == record.OAuthInvalidRedirect && slices.Equal(v.redirects, a.redirects) {
			continue
		}
		if client, again := p.register(ctx, v.applicant); again.Registered {
			facts.Cause, facts.Flaws = v.cause, again.Flaws
			return client, v.applicant, facts
		}
	}
	return client, a, facts
}

// aboutApplication reports a refusal that another application might not get.
func aboutApplication(facts *record.Registration) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity}, facts.Status)
}

func (p *Person) variants(a applicant, otherRedirect string) (all []variant) {
	vary := func(cause record.OAuthCause, change func(*applicant)) {
		all = append(all, variant{cause, a})
		change(&all[len(all)-1].applicant)
	}
	vary(record.CausePublicClient, func(a *applicant) { a.confidential = true })
	if a.scope == "" {
		vary(record.CauseNoScope, func(a *applicant) { a.scope = cmp.Or(p.scope, strings.Join(p.scopes, " "), "mcp") })
	} else {
		vary(record.CauseScope, func(a *applicant) { a.scope = "" })
	}
	if rest, literal := strings.CutPrefix(a.redirects[0], "http://127.0.0.1"); literal && len(a.redirects) == 1 {
		vary(record.CauseLoopbackIP, func(a *applicant) { a.redirects = []string{"http://localhost" + rest} })
	}
	vary(record.CauseRefreshGrant, func(a *applicant) { a.noRefresh = true })
	vary(record.CauseRedirect, func(a *applicant) {
		a.redirects, a.native = []string{otherRedirect}, otherRedirect != unknownRedirect
	})
	return all
}

func (p *Person) register(ctx context.Context, a applicant) (client registration, facts *record.Registration) {
	metadata := struct {
		Name      string            `json:"client_name"`
		Redirects []string          `json:"redirect_uris"`
		Grants    []string          `json:"grant_types"`
		Responses []string          `json:"response_types"`
		Method    record.AuthMethod `json:"token_endpoint_auth_method"`
		Scope     string            `json:"scope,omitempty"`
		Type      string            `json:"application_type,omitempty"`
	}{a.name, a.redirects, []string{"authorization_code", "refresh_token"}, []string{"code"}, record.AuthNone, a.scope, ""}
	if a.noRefresh {
		metadata.Grants = metadata.Grants[:1]
	}
	if a.confidential {
		metadata.Method = secretMethod(p.offers.AuthMethods)
	}
	if a.native {
		metadata.Type = "native"
	}
	request, _ := json.Marshal(metadata) // strings always encode
	response, body := send(ctx, p.Client, netguard.Request{
		Method: http.MethodPost, Purpose: registrationPurpose, URL: &p.registerURL, Body: request, Follow: true,
		Header: http.Header{"Content-Type": {jsonType}, "Accept": {jsonType}},
	})
	facts = &record.Registration{Exchange: response.Exchange}
	reply, _ := mcp.ParseJSON(body)
	if facts.Registered = response.Accepted() && reply.Get("client_id").Str != ""; !facts.Registered {
		if facts.Error, facts.Cause = errorIn(body); facts.Error == record.OAuthInvalidRedirect {
			facts.Cause = record.CauseRedirect
		}
		return client, facts
	}
	facts.Flaws = replyFlaws(reply, registrationMembers, "redirect_uris", aList)
	client = registration{
		ID: reply.Get("client_id").Str, Secret: reply.Get("client_secret").Str,
		manageURL: reply.Get("registration_client_uri").Str, manageToken: reply.Get("registration_access_token").Str,
	}
	client.Method = p.chooseMethod(record.AuthMethod(reply.Get("token_endpoint_auth_method").Str), client.Secret != "")
	p.Conceal(client.Secret)
	p.Conceal(client.manageToken)
	return client, facts
}

// chooseMethod picks as the TypeScript SDK does, since an issuer may give a secret to a client that asked for none.
func (p *Person) chooseMethod(registered record.AuthMethod, hasSecret bool) record.AuthMethod {
	switch listed := p.offers.AuthMethods; {
	case !hasSecret:
		return record.AuthNone
	case registered == record.AuthSecretBasic, registered == record.AuthSecretPost, registered == record.AuthNone && p.offers.PublicClients:
		return registered
	case slices.Equal(listed, []record.AuthMethod{record.AuthNone}):
		return record.AuthNone
	default:
		return secretMethod(listed)
	}
}

// unregister deletes a registration, even after an interrupt, if the issuer has said how.
func (p *Person) unregister(ctx context.Context, client registration) bool {
	u, refusal := address.Parse(client.manageURL)
	if refusal != "" || u.Origin() != p.registerURL.Origin() || client.manageToken == "" || !httpguts.ValidHeaderFieldValue(client.manageToken) {
		return false
	}
	response, _ := send(context.WithoutCancel(ctx), p.Client, netguard.Request{
		Method: http.MethodDelete, Purpose: registrationPurpose, URL: &u, Header: http.Header{"Authorization": {"Bearer " + client.manageToken}},
	})
	return response.Accepted()
}
