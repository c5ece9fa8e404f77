package e2e

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// listFindings is a command that prints each status, with the ids of the warnings and failures.
const listFindings = "mcplumb " + consented + " --timeout 20s --query '.score.status + \" \" + ([.score.findings[]? | select(.severity != \"info\") | .id] | join(\" \"))' "

// logIn runs a script with a browser, a server's URL, and a folder that outlasts the script.
func logIn(t *testing.T, f *fake, folder, script string) testkit.Result {
	t.Helper()
	result := testkit.Shell(t, script, "BROWSER="+testBrowser(), "URL="+f.url, "KEPT="+folder)
	if strings.Contains(result.Stdout+result.Stderr, "MARKER") {
		t.Errorf("a secret leaked:\n%s", result)
	}
	return result
}

func (i *issuer) locked(change func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	change()
}

func TestAStoredPlanSignsInOnce(t *testing.T) {
	f, i := loginCase{}.start(t)
	result := logIn(t, f, "", `plan --login "$URL" > stored; mcplumb `+consented+` --allow-login stored`)
	i.locked(func() {
		if result.Code != 0 || i.pages != 1 {
			t.Errorf("%d pages were opened: %s", i.pages, result)
		}
	})
}

func TestWatchTakesItsTokensForNoChange(t *testing.T) {
	f, _ := loginCase{}.start(t)
	result := logIn(t, f, t.TempDir(), `mcplumb watch `+consented+` --login --token-file tokens --max-iterations 2 "$URL" > "$KEPT/log" 2>&1 &
		until grep -qs 'waiting for a change' "$KEPT/log"; do sleep 0.1; done
		sleep 3; kill $!; wait; grep -c 'sign in within\|^checks:' "$KEPT/log"`)
	if strings.TrimSpace(result.Stdout) != "2" {
		t.Errorf("want one sign-in and one report: %s", result)
	}
}

func TestNightlyJobNeedsNoBrowser(t *testing.T) {
	f, i := loginCase{}.start(t)
	folder := t.TempDir()
	tokens := filepath.Join(folder, "tokens")
	step := func(name, flags, want string, pages int) {
		t.Helper()
		result := logIn(t, f, folder, listFindings+flags+` --token-file "$KEPT/tokens" "$URL"`)
		i.locked(func() {
			if !strings.Contains(result.Stdout, want) || i.pages != pages {
				t.Fatalf("%s: want %q after %d pages, got %d:\n%s", name, want, pages, i.pages, result)
			}
		})
	}
	expireInFile := func() {
		i.locked(i.expire)
		text, _ := os.ReadFile(tokens)
		stale := strings.NewReplacer(`"expiry": "2`, `"expiry": "1`, `"renewAt": "2`, `"renewAt": "1`).Replace(string(text))
		if err := os.WriteFile(tokens, []byte(stale), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	step("before any sign-in", "", "fail mcp.credential.unavailable", 0)
	step("the first run", "--login", "pass", 1)
	if info, err := os.Stat(tokens); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the token file: %v, %v", info, err)
	}
	step("with a current token", "", "pass", 1)
	expireInFile()
	step("with an expired one", "", "pass", 1)
	i.locked(i.expire)
	step("with one that ended early", "", "pass", 1)

	expireInFile()
	i.locked(func() { i.ended = status(http.StatusInternalServerError) })
	step("when the expired one gets 500", "", "fail "+expiredNot401, 1)

	expireInFile()
	i.locked(func() { i.ended = nil; clear(i.grants) })
	step("once the sign-in is revoked", "", "fail "+loginIncomplete, 1)
	step("signing in again", "--login", "pass", 2)
	step("and after that", "", "pass", 2)

	i.locked(func() {
		maps.DeleteFunc(i.grants, func(value string, _ *grant) bool { return strings.HasPrefix(value, "REFRESH") })
	})
	step("when only the refresh token is dead", "--login", "pass", 3)
}

// The issuer takes each refresh token once, and ends the access token that came with it.
func TestRunsShareATokenFile(t *testing.T) {
	f, i := loginCase{}.start(t)
	check := listFindings + `--token-file "$KEPT/tokens" "$URL"`
	result := logIn(t, f, t.TempDir(), check+" --login; "+strings.Repeat(check+" & ", 2)+"wait; "+check)
	if strings.Count(result.Stdout, "pass") != 4 || i.pages != 1 || i.refreshes < 4 {
		t.Errorf("%d pages and %d refreshes:\n%s", i.pages, i.refreshes, result)
	}
}

func TestFleetShowsOnePageAtATime(t *testing.T) {
	folder := t.TempDir()
	// This browser fails while another is open, and its person takes longer than a request may.
	browser := "#!/bin/sh\nmkdir \"$KEPT/open\" && sleep 0.3 && rmdir \"$KEPT/open\" && exec " + testBrowser() + " \"$1\"\n"
	if err := os.WriteFile(filepath.Join(folder, "browser"), []byte(browser), 0o700); err != nil {
		t.Fatal(err)
	}
	open, _ := listenFake(t, nil)
	entries, issuers := []string{fmt.Sprintf(`"open":{"type":"http","url":%q}`, open.url)}, []*issuer{}
	for n := range 3 {
		f, i := loginCase{}.start(t)
		entries, issuers = append(entries, fmt.Sprintf(`"a%d":{"type":"http","url":%q},"b%[1]d":{"type":"http","url":%q}`, n, f.url, f.url)), append(issuers, i)
	}
	result := logIn(t, open, folder, `echo '{"mcpServers":{`+strings.Join(entries, ",")+`}}' >fleet.json; BROWSER=$KEPT/browser `+listFindings+"--login --login-timeout 30s fleet.json")
	if strings.Contains(result.Stdout, "mcp.login") || result.Code != 0 || slices.ContainsFunc(issuers, func(i *issuer) bool { return i.pages != 1 }) {
		t.Error(result)
	}
}

// The person takes longer than the call may, and the call is made only once with a token that may make it.
func TestCallThatNeedsMoreScope(t *testing.T) {
	f, i := loginCase{
		issuer: func(i *issuer) { needingScope(`, scope="tools"`, false)(i); i.needs = "tools/call" },
		server: all(returns("tools/call", `"content":[]`), func(f *fake) {
			f.hooks = slices.Insert(f.hooks, 0, func(x *exchange) bool {
				if x.header("Cookie") != "" && strings.Contains(x.URL.RawQuery, "tools") {
					time.Sleep(4 * time.Second)
				}
				return false
			})
		}),
	}.start(t)
	result := logIn(t, f, "", listFindings+`--login --allow-calls --calls `+callsFile(t, "tool: search, mutates: true, within: 3s")+` "$URL"`)
	if !strings.Contains(result.Stdout, "warn mcp.login.scope_added\n") || i.pages != 2 || len(f.requests("tools/call")) != 2 {
		t.Errorf("%d pages, %d calls:\n%s", i.pages, len(f.requests("tools/call")), result)
	}
}

func TestLoginLeavesNoSecret(t *testing.T) {
	var processes []byte
	var verifiers []string
	f, _ := loginCase{server: func(f *fake) {
		f.hooks = slices.Insert(f.hooks, 0, func(x *exchange) bool {
			if x.URL.Path == "/token" || x.what == "tools/list" && x.nth == 1 || x.what == http.MethodGet {
				list, _ := exec.Command("ps", "-eww", "-o", "args").Output()
				f.mu.Lock()
				processes, verifiers = append(processes, list...), append(verifiers, x.form()["code_verifier"]...)
				f.mu.Unlock()
			}
			return false
		})
	}}.start(t)
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	socket.Close()
	_, port, _ := strings.Cut(socket.Addr().String(), ":")
	t.Setenv("CLIENT_SECRET", clientSecret)
	result := logIn(t, f, "", `mkdir tmp; TMPDIR=$PWD/tmp mcplumb `+consented+` --timeout 20s --login --checks full --show-errors --verbose-runtime --record-catalog --output-dir out `+
		`--oauth-client-id confidential --oauth-client-secret '${CLIENT_SECRET}' --allow-env "CLIENT_SECRET=${URL%/mcp}" --oauth-redirect http://localhost:`+port+`/back "$URL" && cat out/* && rmdir tmp`)
	if result.Code != 0 || len(verifiers) < 3 || !strings.Contains(string(processes), "--token-file") {
		t.Fatalf("%d verifiers:\n%.3000s", len(verifiers), result)
	}
	for _, secret := range append(verifiers, "ACCESS-MARKER", "REFRESH-MARKER", "CODE-MARKER", clientSecret) {
		if strings.Contains(result.Stdout+result.Stderr+string(processes), secret) {
			t.Errorf("%s leaked", secret)
		}
	}
}

func TestInterruptRemovesThePrivateTokenFile(t *testing.T) {
	f, _ := loginCase{}.start(t)
	result := logIn(t, f, "", `mkdir tmp; TMPDIR=$PWD/tmp mcplumb `+consented+` --login --window 1m "$URL" & until [ -s tmp/*/tokens ]; do sleep 0.1; done; kill $!; wait; rmdir tmp`)
	if result.Code != 0 {
		t.Error(result)
	}
}

func TestForgedCallbackDoesNotEndTheSignIn(t *testing.T) {
	var refusal int
	f, _ := loginCase{server: func(f *fake) {
		f.hooks = slices.Insert(f.hooks, 0, func(x *exchange) bool {
			if x.URL.Path == "/login" && x.header("Cookie") != "" {
				client := http.Client{Timeout: time.Minute}
				if response, err := client.Get(x.URL.Query().Get("redirect_uri") + "?" + url.Values{"code": {"forged"}, "state": {"guessed"}}.Encode()); err == nil {
					refusal = response.StatusCode
					response.Body.Close()
				}
			}
			return false
		})
	}}.start(t)
	result := logIn(t, f, "", listFindings+`--login "$URL"`)
	if result.Code != 0 || refusal != http.StatusBadRequest || slices.ContainsFunc(f.requests("*"), func(x *exchange) bool { return x.form().Get("code") == "forged" }) {
		t.Errorf("the forged callback got %d:\n%s", refusal, result)
	}
}

func TestPageReachesTheBrowserAsOneArgument(t *testing.T) {
	f, _ := loginCase{issuer: func(i *issuer) {
		i.metadata = members{"authorization_endpoint": "$ISSUER/login?a=$(touch${IFS}ran);`touch${IFS}ran`'\""}
	}}.start(t)
	if result := logIn(t, f, "", listFindings+`--login "$URL" && ! [ -e ran ]`); result.Code != 0 {
		t.Error(result)
	}
}

// A server elsewhere must not aim the sign-in at this machine.
func TestLoginKeepsToTheAddressPolicy(t *testing.T) {
	t.Setenv("BROWSER", testBrowser())
	var cases []verdict
	for _, member := range []string{"authorization_endpoint", "token_endpoint", "registration_endpoint"} {
		cases = append(cases, verdict{
			name: member, base: protection{issuer: members{member: "https://localhost:$PORT/aimed"}}.apply, tls: trusted, plan: "--login", flags: consented + " --allow-login",
			want: fails(metadata + "invalid"), check: fact("probe.login.[stopped,issuer.flaws.0.kind]", `["discovery","forbidden_address"]`),
		})
	}
	if accuracyMode == "" {
		checkVerdicts(t, record.LevelBasic, cases)
	}
}

func TestLoginNeedsConsentAndItsOwnFile(t *testing.T) {
	f, _ := loginCase{}.start(t)
	for script, want := range map[string]string{
		`plan --login "$URL" | probe ` + consented + ` | score`:                                          "needs --allow-login",
		`plan "$URL" | probe --allow-login ` + consented + ` | score`:                                    "behind the sign-in",
		`echo '{"a":1}' >own; ` + listFindings + `--login --token-file own "$URL"; cat own`:              `{"a":1}`,
		`echo '{"a":1}' >own; ` + listFindings + `--login --token-file own "$URL"`:                       "own is not a token file",
		`printf '{"format":"mcplumb-tokens-1",\n"' >cut; ` + listFindings + `--token-file cut "$URL"`:    "cut:2: not valid JSON",
		`plan --login --oauth-redirect https://client.example.test/back "$URL"`:                          "on loopback",
		`plan --login --oauth-client-id a --oauth-client-secret hunter2 "$URL"`:                          "never a literal",
		`mcplumb ` + consented + ` --login --oauth-client-id a --oauth-client-secret '${HOME}' "$URL"`:   "--allow-env HOME=ISSUER_ORIGIN",
		`mcplumb ` + consented + ` --login --oauth-issuer https://other.example.test --timeout 20s $URL`: "does not list the issuer",
	} {
		if result := logIn(t, f, "", script); !strings.Contains(result.Stdout+result.Stderr, want) {
			t.Errorf("%s: want %q, got %s", script, want, result)
		}
	}
	if slices.ContainsFunc(f.requests("*"), func(x *exchange) bool { return x.what != "metadata" && x.URL.Path != "/mcp" }) {
		t.Error("the issuer got more than requests for its metadata")
	}
}
