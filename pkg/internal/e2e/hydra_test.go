//go:build interop

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

const hydraConfig = `
dsn: memory
secrets: {system: [only-for-this-test-0123456789]}
serve:
  public: {host: 127.0.0.1, port: %d}
  admin: {host: 127.0.0.1, port: %d}
urls: {self: {issuer: "http://127.0.0.1:%[1]d"}, login: "%[3]s/login", consent: "%[3]s/consent"}
strategies: {access_token: jwt, jwt: {scope_claim: string}}
oidc: {dynamic_client_registration: {enabled: true, default_scope: [openid, offline_access, "mcp:tools"]}}
webfinger: {oidc_discovery: {client_registration_url: "http://127.0.0.1:%[1]d/oauth2/register"}}
sqa: {opt_out: true}
`

// hydraAdmin is the address of Hydra's administrative API.
type hydraAdmin string

func (admin hydraAdmin) call(method, path, body string) gjson.Result {
	request, _ := http.NewRequest(method, string(admin)+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return gjson.ParseBytes(reply)
}

// ServeHTTP is the login and consent application that Hydra leaves to its operator. It grants what is asked for.
func (admin hydraAdmin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, grant := "/admin/oauth2/auth/requests"+r.URL.Path, `{"subject":"ada"}`
	if r.URL.Path == "/consent" {
		asked := admin.call(http.MethodGet, path+"?"+r.URL.RawQuery, "")
		request, _ := url.Parse(asked.Get("request_url").Str)
		audience := fmt.Sprintf("[%q]", request.Query().Get("resource"))
		grant = `{"grant_scope":` + asked.Get("requested_scope").Raw + `,"grant_access_token_audience":` + audience + `}`
		// Hydra refreshes only for an audience that the client has.
		if id := asked.Get("client.client_id").Str; id != "without-audience" {
			admin.call(http.MethodPatch, "/admin/clients/"+id, `[{"op":"replace","path":"/audience","value":`+audience+`}]`)
		}
	}
	http.Redirect(w, r, admin.call(http.MethodPut, path+"/accept?"+r.URL.RawQuery, grant).Get("redirect_to").Str, http.StatusFound)
}

func startHydra(t *testing.T) (issuer string, admin hydraAdmin) {
	var ports [2]int
	for i := range ports {
		socket, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		ports[i] = socket.Addr().(*net.TCPAddr).Port
		socket.Close()
	}
	admin = hydraAdmin(fmt.Sprint("http://127.0.0.1:", ports[1]))
	application := httptest.NewServer(admin)
	t.Cleanup(application.Close)
	config := filepath.Join(t.TempDir(), "hydra.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, hydraConfig, ports[0], ports[1], application.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	hydra := exec.CommandContext(t.Context(), "hydra", "serve", "all", "--dev", "--sqa-opt-out", "--config", config)
	hydra.Env, hydra.Stderr = []string{}, &log
	if err := hydra.Start(); err != nil {
		t.Fatalf("%v; scripts/install-hydra builds it", err)
	}
	t.Cleanup(func() { _ = hydra.Wait() })
	for deadline := time.Now().Add(2 * time.Minute); admin.call(http.MethodGet, "/health/ready", "").Get("status").Str != "ok"; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("Hydra did not start:\n%s", &log)
		}
	}
	// Left to itself it makes large RSA keys, within the first request.
	for _, set := range []string{"hydra.openid.id-token", "hydra.jwt.access-token"} {
		admin.call(http.MethodPost, "/admin/keys/"+set, `{"alg":"ES256","use":"sig","kid":"`+set+`"}`)
	}
	return fmt.Sprint("http://127.0.0.1:", ports[0]), admin
}

func TestLoginAtHydra(t *testing.T) {
	issuer, admin := startHydra(t)
	url := testkit.NodeServer(t, "ts1-issuer", "ISSUER="+issuer)
	for _, id := range []string{"given", "without-audience"} {
		admin.call(http.MethodPost, "/admin/clients", `{"client_id":"`+id+`","token_endpoint_auth_method":"none",`+
			`"grant_types":["authorization_code","refresh_token"],"scope":"mcp:tools offline_access","redirect_uris":["http://127.0.0.1/callback"]}`)
	}
	logInAndCall(t, url, testBrowser(), "--oauth-client-id given --oauth-scope offline_access")
	result := logIn(t, &fake{url: url}, "", "mcplumb "+consented+` --timeout 20s --checks basic --login --oauth-client-id without-audience --oauth-scope offline_access "$URL"`)
	if result.Code != 1 || !strings.Contains(result.Stdout, "about the audience") {
		t.Error(result)
	}

	// Hydra's registration reply has empty and null members, and the TypeScript SDK does refuse it.
	server := logInAndCall(t, url, testBrowser(), "--checks full --oauth-scope offline_access", replyInvalid, replyInvalid, foreignOriginServed)
	if outcome := withTypeScript(t, "1", url)[url]; !strings.Contains(outcome, "contacts") {
		t.Errorf("the TypeScript SDK: %s", outcome)
	}
	if left, tried := admin.call(http.MethodGet, "/admin/clients", "").Get("#").Int(), server.Get("probe.login.clients.#").Int(); left != 4 || tried < 7 {
		t.Errorf("%d clients were tried and %d are left, want only the given ones, ours and the SDK's", tried, left)
	}
}
