package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// OAuthOptions are the flags that sign in to each remote server as a machine.
type OAuthOptions struct {
	OAuthIssuer       string   `long:"oauth-issuer" value-name:"URL" description:"Get each remote server's token from this authorization server, with client credentials"`
	OAuthClientID     string   `long:"oauth-client-id" value-name:"ID" description:"The client that is registered at --oauth-issuer"`
	OAuthClientSecret string   `long:"oauth-client-secret" value-name:"'${NAME}'" description:"The variable that holds the client's secret"`
	OAuthClientKey    string   `long:"oauth-client-key" value-name:"'${NAME}'" description:"The variable that holds the client's private key, as PEM or a JWK"`
	OAuthScope        []string `long:"oauth-scope" value-name:"SCOPE" description:"Ask for this scope; repeat it, or separate several with spaces"`
}

// oauthClient returns nil without the flags. Its errors never quote a value, which may be a secret.
func (o *OAuthOptions) oauthClient(headers map[string]string) (*record.OAuthClient, error) {
	client := record.OAuthClient{
		Issuer: o.OAuthIssuer, ClientID: o.OAuthClientID, Secret: o.OAuthClientSecret, Key: o.OAuthClientKey,
		Scope: strings.Join(strings.Fields(strings.Join(o.OAuthScope, " ")), " "),
	}
	issuer, refusal := address.Parse(client.Issuer)
	switch {
	case client == record.OAuthClient{}:
		return nil, nil
	case client.Issuer == "" || client.ClientID == "" || (client.Secret == "") == (client.Key == ""):
		return nil, errors.New("signing in takes --oauth-issuer, --oauth-client-id, and either --oauth-client-secret or --oauth-client-key")
	case strings.Contains(client.Issuer+client.ClientID+client.Scope, "${"):
		return nil, errors.New("--oauth-issuer, --oauth-client-id and --oauth-scope stand in the plan, so give their values and not a ${VARIABLE}")
	case refusal != "" || issuer.RawQuery != "":
		return nil, errors.New("--oauth-issuer must be the issuer's https URL, without a login, a query or a fragment")
	case strings.Contains(issuer.Path, "/.well-known/"):
		return nil, errors.New("--oauth-issuer takes the issuer itself, and not the URL of its metadata; leave out the /.well-known/ part")
	case text.Plain(client.ClientID+client.Scope) != client.ClientID+client.Scope:
		return nil, errors.New("--oauth-client-id and --oauth-scope cannot hold a line break or another control character")
	case hasAuthorization(headers):
		return nil, errors.New("--header Authorization and --oauth-issuer both supply the token; give one of them")
	}
	if parts := template.Parse(cmp.Or(client.Secret, client.Key)); len(parts) != 1 || parts[0].Name == "" || parts[0].HasDefault {
		flag := "--oauth-client-secret"
		if client.Key != "" {
			flag = "--oauth-client-key"
		}
		return nil, fmt.Errorf("%s takes a reference, never a literal secret; put the value in an environment variable, write '${NAME}' in single quotes, "+
			"and pass --allow-env NAME=%s://%s to probe and sse-observe", flag, issuer.Scheme, issuer.Host)
	}
	return &client, nil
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
