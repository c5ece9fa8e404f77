package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// OAuthOptions are the flags that sign in to each remote server, as a person or as a machine.
type OAuthOptions struct {
	Login             bool     `long:"login" description:"Sign in as a person, in a browser, to each remote server that asks for it"`
	OAuthIssuer       string   `long:"oauth-issuer" value-name:"URL" description:"Get each remote server's token from this authorization server; without --login, with client credentials"`
	OAuthClientID     string   `long:"oauth-client-id" value-name:"ID" description:"A client that is registered at the issuer or, with --login, the URL of a client-id document"`
	OAuthClientSecret string   `long:"oauth-client-secret" value-name:"'${NAME}'" description:"The variable that holds the client's secret"`
	OAuthClientKey    string   `long:"oauth-client-key" value-name:"'${NAME}'" description:"The variable that holds the client's private key, as PEM or a JWK"`
	OAuthScope        []string `long:"oauth-scope" value-name:"SCOPE" description:"Ask for this scope; repeat it, or separate several with spaces"`
	OAuthRedirect     string   `long:"oauth-redirect" value-name:"URL" description:"With --login, the loopback address that the browser comes back to (default: http://127.0.0.1:PORT/callback, on a free port)"`
}

// oauthClient returns nil without the flags. Its errors never quote a value, which may be a secret.
func (o *OAuthOptions) oauthClient(headers map[string]string) (*record.OAuthClient, error) {
	client := record.OAuthClient{
		Login: o.Login, Redirect: o.OAuthRedirect, Issuer: o.OAuthIssuer, ClientID: o.OAuthClientID, Secret: o.OAuthClientSecret, Key: o.OAuthClientKey,
		Scope: strings.Join(strings.Fields(strings.Join(o.OAuthScope, " ")), " "),
	}
	if client == (record.OAuthClient{}) {
		return nil, nil
	}
	if err := checkMembers(client); err != nil {
		return nil, err
	}
	issuer, refusal := address.Parse(client.Issuer)
	switch {
	case strings.Contains(client.Issuer+client.ClientID+client.Scope, "${"):
		return nil, errors.New("--oauth-issuer, --oauth-client-id and --oauth-scope stand in the plan, so give their values and not a ${VARIABLE}")
	case client.Issuer != "" && (refusal != "" || issuer.RawQuery != ""):
		return nil, errors.New("--oauth-issuer must be the issuer's https URL, without a login, a query or a fragment")
	case strings.Contains(client.Issuer, "/.well-known/"):
		return nil, errors.New("--oauth-issuer takes the issuer itself, and not the URL of its metadata; leave out the /.well-known/ part")
	case text.Plain(client.ClientID+client.Scope) != client.ClientID+client.Scope:
		return nil, errors.New("--oauth-client-id and --oauth-scope cannot hold a line break or another control character")
	case hasAuthorization(headers):
		return nil, errors.New("--header Authorization and signing in both supply the token; give one of them")
	}
	reference := cmp.Or(client.Secret, client.Key)
	if parts := template.Parse(reference); reference != "" && (len(parts) != 1 || parts[0].Name == "" || parts[0].HasDefault) {
		flag := "--oauth-client-secret"
		if client.Key != "" {
			flag = "--oauth-client-key"
		}
		return nil, fmt.Errorf("%s takes a reference, never a literal secret; put the value in an environment variable, write '${NAME}' in single quotes, "+
			"and pass %s to probe and sse-observe", flag, planning.SignInConsent(&record.OAuthClient{Issuer: client.Issuer, Secret: "${NAME}"}))
	}
	return &client, nil
}

// checkMembers holds a person and a machine each to the flags that they take.
func checkMembers(client record.OAuthClient) error {
	redirect, refusal := address.Parse(client.Redirect)
	switch {
	case !client.Login && client.Redirect != "":
		return errors.New("--oauth-redirect needs --login")
	case !client.Login && (client.Issuer == "" || client.ClientID == "" || (client.Secret == "") == (client.Key == "")):
		return errors.New("signing in takes --login or, as a machine, --oauth-issuer, --oauth-client-id, and either --oauth-client-secret or --oauth-client-key")
	case client.Login && client.Key != "":
		return errors.New("--oauth-client-key is for signing in as a machine, without --login")
	case client.Secret != "" && client.ClientID == "":
		return errors.New("--oauth-client-secret needs --oauth-client-id")
	case client.Redirect != "" && (refusal != "" || !redirect.Loopback || redirect.Scheme != "http" || redirect.Port() == ""):
		return errors.New("--oauth-redirect must be an http address on loopback with a port, such as http://127.0.0.1:8976/callback")
	}
	return nil
}

// signInWith leaves alone an entry that has an Authorization header of its own.
func signInWith(client *record.OAuthClient, p *record.Plan) {
	if client != nil && p.Remote() && !hasAuthorization(p.Headers) {
		p.OAuth = client
	}
}

func hasAuthorization(headers map[string]string) bool {
	for name := range headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return false
}
