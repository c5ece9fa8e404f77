//go:build interop

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

const (
	// oidcSecret has the characters that Basic authentication must escape.
	oidcSecret = "SECRET-MARKER+/=%41: &"

	machine  = `--oauth-issuer "$ISSUER" --oauth-scope mcp:tools `
	bySecret = `--oauth-client-id by-secret --oauth-client-secret '${CLIENT_SECRET}' --allow-env "CLIENT_SECRET=$ISSUER" `
	byKey    = `--oauth-client-id by-key --oauth-client-key '${CLIENT_KEY}' --allow-env "CLIENT_KEY=$ISSUER" `
	greeting = `tool: greet, arguments: {name: Ada}, expect: '.content[0].text | endswith("Ada")'`
)

// protectedSDK is a TypeScript SDK server that takes the tokens of oidc-provider.
type protectedSDK struct {
	url, keyLine string
	env          []string
}

func startProtectedSDK(t *testing.T, mode string) protectedSDK {
	_, keyFile := trusted.files(t)
	key, err := os.ReadFile(keyFile)
	if err != nil {
		t.Fatal(err)
	}
	env := []string{"CLIENT_SECRET=" + oidcSecret, "CLIENT_KEY=" + string(key)}
	url := testkit.NodeServer(t, mode, env...)
	response, err := http.Get(strings.TrimSuffix(url, "/mcp") + pathDocument)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	document, _ := io.ReadAll(response.Body)
	return protectedSDK{url, strings.Split(string(key), "\n")[2], append(env, "ISSUER="+gjson.GetBytes(document, "authorization_servers.0").Str)}
}

type signInRun struct {
	name, flags, call string
	env, want         []string
	// says is part of the findings' messages, and shows of standard error.
	says, shows string
}

// check runs one mcplumb command, and searches all that it writes for the secret, the key, a JWT and the tool's result.
func (p protectedSDK) check(t *testing.T, runs []signInRun) {
	for _, run := range runs {
		t.Run(run.name, func(t *testing.T) {
			script := `mcplumb ` + consented + ` --timeout 20s --require-authorization --calls "$CALLS" --allow-calls --show-errors --verbose-runtime ` +
				`--record-catalog --output-dir out ` + run.flags + ` "$URL" >&2; code=$?; cat out/run.ndjson; cat out/* >&2; exit $code`
			result := testkit.Shell(t, script, slices.Concat(p.env, run.env, []string{"URL=" + p.url, "CALLS=" + callsFile(t, cmp.Or(run.call, greeting))})...)
			for _, secret := range []string{"MARKER", p.keyLine, "eyJ", "Hello, Ada"} {
				if strings.Contains(result.Stderr, secret) {
					t.Errorf("%q leaked:\n%s", secret, result)
				}
			}
			if result.Code != min(len(run.want), 1) || !strings.Contains(result.Stderr, run.shows) {
				t.Errorf("want %q and %q, got %.3000s", run.want, run.shows, result.Stderr)
			}
			server := onlyServer(t, result.Stdout)
			found := server.Get(`score.findings.#(severity!="info")#`)
			if fmt.Sprint(found.Get("#.id").Array()) != fmt.Sprint(run.want) || !strings.Contains(found.Raw, run.says) {
				t.Errorf("got %s, want %q saying %q", found.Get("#.[id,message,suggestedFix]"), run.want, run.says)
			}
			if outcome := server.Get("probe.calls.0.outcome").Str; run.want == nil && outcome != "ok" {
				t.Errorf("the call's outcome is %q in %s", outcome, server.Get("probe.calls"))
			}
		})
	}
}

func TestSignInAtOIDCProvider(t *testing.T) {
	_, otherKey := trusted.files(t)
	startProtectedSDK(t, "ts1-oidc").check(t, []signInRun{
		{name: "by secret", flags: machine + bySecret + "--require-coverage"},
		{name: "by key", flags: machine + byKey + "--require-coverage"},
		{name: "a wrong result", flags: machine + bySecret, call: strings.Replace(greeting, "Ada", "Bob", 1), want: []string{"mcp.call.unexpected_result"}},
		{
			name: "a wrong secret", flags: machine + bySecret, env: []string{"CLIENT_SECRET=OTHER-MARKER"},
			want: []string{signInFailed}, says: "invalid_client", shows: "client authentication failed",
		},
		{
			name: "a wrong key, from a file", flags: machine + byKey + `--env-file "$(printf 'CLIENT_KEY="%s"' "$(cat "$KEY")" >.env; echo .env)"`,
			env: []string{"CLIENT_KEY=", "KEY=" + otherKey}, want: []string{signInFailed}, says: "public half",
		},
		{name: "the challenge's scope", flags: `--oauth-issuer "$ISSUER" ` + bySecret},
		{name: "another scope", flags: `--oauth-issuer "$ISSUER" --oauth-scope other ` + bySecret, want: []string{credentialRefused}, says: "insufficient_scope"},
		{name: "full", flags: machine + byKey + "--checks full --fail-on warn", want: []string{"mcp.security.foreign_origin_served"}},
	})
	startProtectedSDK(t, "ts1-oidc-any-audience").check(t, []signInRun{{
		name: "any audience", flags: machine + bySecret + "--checks full",
		want: []string{"mcp.security.foreign_token_accepted", "mcp.security.foreign_origin_served"},
	}})
}

func TestMutualTLSAtNginx(t *testing.T) {
	serverCert, serverKey := (&certificate{name: "localhost"}).files(t)
	clientCert, clientKey := trusted.files(t)
	otherCert, otherKey := trusted.files(t)
	sdk := startProtectedSDK(t, "ts1-oidc")
	front := runNginx(t, "", fmt.Sprintf("ssl; ssl_certificate %s; ssl_certificate_key %s; ssl_client_certificate %s; ssl_verify_client on", serverCert, serverKey, clientCert),
		"proxy_http_version 1.1; proxy_buffering off; proxy_set_header X-Forwarded-Proto https;", sdk.url)
	sdk.url = "https://" + strings.Replace(front, "127.0.0.1", "localhost", 1) + "/mcp"

	trust := "--ca-file " + serverCert + " " + machine
	certified := trust + "--client-cert " + clientCert + " --client-key " + clientKey + " "
	sdk.check(t, []signInRun{
		{name: "by secret", flags: certified + bySecret + "--require-coverage"},
		{name: "by key", flags: certified + byKey + "--require-coverage"},
		{name: "a wrong result", flags: certified + byKey, call: strings.Replace(greeting, "Ada", "Bob", 1), want: []string{"mcp.call.unexpected_result"}},
		{name: "no certificate", flags: trust + bySecret, want: []string{certificateRequired}, says: "--client-cert", shows: "No required SSL certificate"},
		{name: "another certificate", flags: trust + bySecret + "--client-cert " + otherCert + " --client-key " + otherKey, want: []string{certificateRefused}},
	})
}
