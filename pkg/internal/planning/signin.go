package planning

import (
	"cmp"
	"fmt"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// addSignIn adds the traffic and the consent that signing in needs.
func addSignIn(p *record.Plan) {
	if p.OAuth == nil || !p.Remote() {
		return
	}
	if p.OAuth.Login {
		addLogin(p)
		return
	}
	p.ProbeMethods = append(p.ProbeMethods, "GET OAuth metadata (to sign in)", "POST token request (to the planned issuer, for this server's resource)")
	if p.Checks.Includes(record.LevelFull) {
		p.ProbeMethods = append(p.ProbeMethods, "POST token request (for "+spec.ForeignResource+"; the server must refuse that token)")
	}
	p.ProbeMethods = append(p.ProbeMethods, fmt.Sprintf("at most %d more requests from each stage, to sign in", spec.SignInRequests))
	p.RequestCeiling += 2 * spec.SignInRequests
	p.ApprovalRequirements = append(p.ApprovalRequirements, SignInConsent(p.OAuth))
}

func addLogin(p *record.Plan) {
	full, requests := p.Checks.Includes(record.LevelFull), spec.LoginRequests(p.Checks)
	p.ProbeMethods = append(p.ProbeMethods, "GET OAuth metadata (to sign in)")
	if p.OAuth.ClientID == "" || full {
		p.ProbeMethods = append(p.ProbeMethods,
			"POST client registration (at the issuer that the server names; after a refusal, with one member changed)",
			"DELETE client registration (each that is not signed in with)")
	}
	p.ProbeMethods = append(p.ProbeMethods,
		"GET authorization request (then in the browser; once more there if a request needs more scope)",
		"POST token request (for the code, and to refresh)", "POST the handshake or a list (with the refreshed token, and with the old one)")
	if full {
		p.ProbeMethods = append(p.ProbeMethods,
			"POST client registration (as each kind of client, with its authorization request)",
			"POST token request, wrong on purpose (verifier, a code used twice; one or two more pages in the browser)",
			"GET authorization request, wrong on purpose (to be sent back to "+spec.UnknownRedirect+")")
	}
	p.ProbeMethods = append(p.ProbeMethods, fmt.Sprintf("at most %d more requests from each stage, to sign in", requests))
	p.RequestCeiling += 2 * requests
	p.ApprovalRequirements = append(p.ApprovalRequirements, "--allow-login")
	if p.OAuth.Secret != "" {
		p.ApprovalRequirements = append(p.ApprovalRequirements, SignInConsent(p.OAuth))
	}
}

// SignInVariable names the variable that holds a client's secret or key.
func SignInVariable(client *record.OAuthClient) string {
	return firstVariable(cmp.Or(client.Secret, client.Key))
}

// SignInConsent is the flag that lets the secret or key be used at the issuer.
func SignInConsent(client *record.OAuthClient) string {
	origin := "ISSUER_ORIGIN"
	if u, refusal := address.Parse(client.Issuer); refusal == "" {
		origin = u.Scheme + "://" + strings.ToLower(u.Host)
	}
	return "--allow-env " + SignInVariable(client) + "=" + origin
}
