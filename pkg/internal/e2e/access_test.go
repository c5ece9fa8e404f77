package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/score"
)

// strangerFinding scores a capture again, and returns the message of --require-authorization's finding.
func strangerFinding(t *testing.T, capture string) string {
	var scored strings.Builder
	if err := score.Run(t.Context(), score.Options{RequireAuthorization: true, ExitZero: true}, strings.NewReader(capture), &scored, t.Output()); err != nil {
		t.Fatal(err)
	}
	return onlyServer(t, scored.String()).Get(`score.findings.#(id=="mcp.auth.stranger_served").message`).Str
}

func TestRequireAuthorization(t *testing.T) {
	open := func(requests ...string) func(*fake) {
		return protection{open: append(requests, "initialize", "notifications/initialized")}.apply
	}
	const given = "was given a list"
	type serverCase struct {
		name   string
		server func(*fake)
		want   string
	}
	concurrently(t, []serverCase{
		{"open", nil, given},
		{"open, without ping", answers("ping", rpcError(-32601)), given},
		{"open, 2026-07-28", modernOnly, given},
		{"open lists", open("tools/list"), given},
		{"open, HTTP+SSE", oldSSE("/messages"), "a client without a credential"},
		{"protected", protection{}.apply, ""},
		{"protected, 2026-07-28", all(modernOnly, protection{}.apply), ""},
		{"protected, HTTP+SSE", all(oldSSE("/messages"), protection{}.apply), ""},
		{"only the handshake is open", open(), ""},
	}, func(c serverCase) string { return c.name }, func(t *testing.T, c serverCase) {
		for _, consent := range []string{local, consented} {
			for _, planArgs := range [][]string{nil, {withToken}} {
				f, _ := listenFake(t, nil, c.server)
				got := strangerFinding(t, runStages(t, append(planArgs, f.url), consent+" --allow-env TEST_TOKEN", ""))
				if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
					t.Errorf("%q %s: got %q, want %q", planArgs, consent, got, c.want)
				}
			}
		}
	})

	failsForStrangers, _ := listenFake(t, nil, func(f *fake) {
		f.onIf("*", func(x *exchange) bool { return x.header("Authorization") == "" }, status(500))
	})
	keyed, _ := listenFake(t, nil)
	for _, planArgs := range [][]string{{withToken, failsForStrangers.url}, {keyed.url + "?key=${TEST_TOKEN}"}} {
		if got := strangerFinding(t, runStages(t, planArgs, tokenAllowed, "")); !strings.Contains(got, "unknown whether") {
			t.Errorf("%q: got %q", planArgs, got)
		}
	}
}

func TestClientCertificate(t *testing.T) {
	cert, key := trusted.files(t)
	otherCert, otherKey := trusted.files(t)
	authority, err := os.ReadFile(cert)
	if err != nil {
		t.Fatal(err)
	}
	certified := " --client-cert " + cert + " --client-key " + key
	type tlsCase struct {
		name, flags string
		demand      tls.ClientAuthType
		server      func(*fake)
		want        []string
		served      bool
	}
	const required, optional = tls.RequireAndVerifyClientCert, tls.VerifyClientCertIfGiven
	concurrently(t, []tlsCase{
		{name: "shown", flags: certified, demand: required},
		{name: "missing", demand: required, want: fails(certificateRequired)},
		{name: "of another authority", flags: " --client-cert " + otherCert + " --client-key " + otherKey, demand: required, want: fails(certificateRefused)},
		{name: "optional, and missing", demand: optional, served: true},
		{name: "optional, and shown", flags: certified, demand: optional, served: true},
		{name: "kept from the issuer", flags: certified, demand: optional, server: protection{}.apply},
	}, func(c tlsCase) string { return c.name }, func(t *testing.T, c tlsCase) {
		for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
			config, ca := trusted.issue(t)
			config.ClientAuth, config.ClientCAs, config.MaxVersion = c.demand, x509.NewCertPool(), version
			config.ClientCAs.AppendCertsFromPEM(authority)
			f, port := listenFake(t, config, c.server)
			capture := runStages(t, []string{f.url}, consented+c.flags+" --ca-file "+ca+
				" --resolve "+publicName+":"+port+":127.0.0.1 --resolve "+issuerName+":"+port+":127.0.0.1", "")
			expect(t, onlyServer(t, capture), c.want, "", "")
			if got := strangerFinding(t, capture); (got != "") != c.served {
				t.Errorf("%s: --require-authorization says %q", tls.VersionName(version), got)
			}
			for _, x := range f.requests("*") {
				if strings.HasPrefix(x.Host, issuerName) && len(x.TLS.PeerCertificates) > 0 {
					t.Error("the issuer was shown the certificate")
				}
			}
		}
	})
}

func TestShowErrors(t *testing.T) {
	const own = "postgres://app:PASSWORD-MARKER@db/app"
	for name, c := range map[string]struct {
		server func(*fake)
		want   string
	}{
		"a healthy server": {protection{}.apply, ""},
		"a page": {answers("tools/list", func(x *exchange) {
			x.set("X-Request-Id", "req-7")
			page(500, "<style>p{}</style><p>pool \x1b[2Jempty for "+x.header("Authorization")+" in "+x.session()+" at "+own)(x)
		}), `POST tools/list: HTTP 500, request id req-7: pool \u001b[2Jempty for *** in *** at postgres://`},
		"a JSON-RPC error": {answers("tools/list", jsonBody(`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32603,"message":"pool empty, token `+token[:14]+`..."}}`)),
			"tools/list: HTTP 200, JSON-RPC error -32603: pool empty, token***...\n"},
		"a refused stream": {answers(http.MethodGet, func(x *exchange) { x.send(500, "text/plain", "pool empty\n"+strings.Repeat("and so on ", 1e4)) }),
			`GET stream: HTTP 500: pool empty\u000aand so on`},
	} {
		t.Run(name, func(t *testing.T) {
			f, _ := listenFake(t, nil, c.server)
			for _, flag := range []string{"--show-errors", ""} {
				result := testkit.Shell(t, `plan --header 'Authorization: Bearer ${TEST_TOKEN}' "$URL"`+pipeline(tokenAllowed+" "+flag), "URL="+f.url)
				onlyServer(t, result.Stdout)
				shown := flag != "" && c.want != ""
				if shown != (result.Stderr != "") || shown && !strings.Contains(result.Stderr, c.want) || len(result.Stderr) > 1000 ||
					strings.Contains(result.Stderr, "MARKER") || strings.Contains(result.Stdout, "pool") {
					t.Errorf("with %q, want %q, got %s", flag, c.want, result.Stderr)
				}
			}
		})
	}
}

func TestEnvFileNeedsConsent(t *testing.T) {
	f, _ := listenFake(t, nil, protection{}.apply)
	check := func(flags string) (gjson.Result, string) {
		result := testkit.Shell(t, `echo "export FROM_FILE='$TEST_TOKEN'" >.env; plan --header 'Authorization: Bearer ${FROM_FILE}' "$URL"`+
			pipeline(consented+" --env-file .env "+flags), "URL="+f.url)
		return onlyServer(t, result.Stdout), result.Stderr
	}
	server, messages := check("--allow-env FROM_FIEL")
	expect(t, server, fails("mcp.credential.unavailable"), "--allow-env FROM_FILE", "")
	if sentNoCredential(t, f, server); strings.Count(messages, "--allow-env FROM_FIEL was not used") != 1 {
		t.Errorf("want one message about the unused flag, got %q", messages)
	}
	server, messages = check(`--allow-env "FROM_FILE=${URL%/*}"`)
	if expect(t, server, nil, "", "initialize=pass getSse=pass"); messages != "" {
		t.Error(messages)
	}
}
