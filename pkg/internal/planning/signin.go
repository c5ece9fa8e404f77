package planning

import (
	"cmp"
	"fmt"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// addSignIn adds the traffic and the consent that client credentials need.
func addSignIn(p *record.Plan) {
	if p.OAuth == nil || !p.Remote() {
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
