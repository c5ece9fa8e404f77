//go:build interop

package e2e

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

// withTypeScript has one SDK version sign in to each server, and gives "works" or the error for each URL.
func withTypeScript(t *testing.T, version string, urls ...string) map[string]string {
	script := filepath.Join(filepath.Dir(testkit.NodeServerPath(t)), "login.mjs")
	output, err := exec.CommandContext(t.Context(), "node", append([]string{script, version}, urls...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	outcomes := map[string]string{}
	for line := range strings.Lines(string(output)) {
		url, outcome, _ := strings.Cut(strings.TrimSpace(line), " ")
		outcomes[url] = outcome
	}
	return outcomes
}

func TestLoginVerdictsWithTheTypeScriptClients(t *testing.T) {
	for _, version := range []string{"1", "2"} {
		cases, urls := loginCases(), []string{}
		for _, c := range cases {
			f, _ := c.start(t)
			urls = append(urls, f.url)
		}
		outcomes := withTypeScript(t, version, urls...)
		for i, c := range cases {
			if got, fails := outcomes[urls[i]], strings.Contains(c.typeScript, version); got == "" || fails == (got == "works") {
				t.Errorf("%s, with version %s: %.200s", c.name, version, got)
			}
		}
	}
}

// logInAndCall runs one mcplumb command, which must sign in, list, call and refresh, and have only these findings above advice.
func logInAndCall(t *testing.T, url, browser, flags string, want ...string) gjson.Result {
	t.Helper()
	script := `mcplumb ` + consented + ` --timeout 20s --login --require-authorization --require-coverage --calls "$CALLS" --allow-calls --show-errors --verbose-runtime ` +
		`--record-catalog --output-dir out ` + flags + ` "$URL" >&2; cat out/run.ndjson; cat out/* >&2`
	result := testkit.Shell(t, script, "URL="+url, "BROWSER="+browser, "CALLS="+callsFile(t, greeting))
	for _, secret := range []string{"MARKER", "eyJ", "ory_a", "ory_rt", "Hello, Ada"} {
		if strings.Contains(result.Stderr, secret) {
			t.Errorf("%q leaked:\n%s", secret, result)
		}
	}
	server := onlyServer(t, result.Stdout)
	found := server.Get(`score.findings.#(severity!="info")#`)
	if fmt.Sprint(found.Get("#.id").Array()) != fmt.Sprint(want) {
		t.Errorf("got %s, want %q\n%s", found.Get("#.[id,message,suggestedFix]"), want, server.Get("probe.login"))
	}
	if got := server.Get(`[probe.tools.0.name,probe.calls.0.outcome,probe.login.refreshed.reply,stream.get.status]`).Raw; got != `["greet","ok","result",200]` {
		t.Errorf("the list, the call, the refresh and the stream: %s\n%.3000s", got, result.Stderr)
	}
	return server
}

const foreignOriginServed = "mcp.security.foreign_origin_served"

func TestLoginAtTheSDKRouter(t *testing.T) {
	url := testkit.NodeServer(t, "ts1-router")
	logInAndCall(t, url, testBrowser(), "")
	server := logInAndCall(t, url, testBrowser(), "--checks full", foreignOriginServed)
	if got := server.Get(`probe.login.[wrongVerifier.error,reusedCode.error,unregistered.accepted]`).Raw; got != `["invalid_grant","invalid_grant",false]` {
		t.Errorf("the wrong requests got %s", got)
	}
}

// pagesPipe is a BROWSER that passes each page's address to the test.
func pagesPipe(t *testing.T) (browser string, pages *bufio.Scanner) {
	browser = filepath.Join(t.TempDir(), "a browser")
	if err := syscall.Mkfifo(browser+".pages", 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(browser+".pages", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pipe.Close() })
	if err := os.WriteFile(browser, []byte("#!/bin/sh\necho \"$1\" >\"$0.pages\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return browser, bufio.NewScanner(pipe)
}

func TestLoginAtOIDCProviderInChromium(t *testing.T) {
	sdk, chromium := startProtectedSDK(t, "ts1-oidc"), testkit.StartBrowser(t)
	browser, pages := pagesPipe(t)
	tokens := " --oauth-scope offline_access --token-file " + filepath.Join(t.TempDir(), "tokens")
	go func() {
		logInAndCall(t, sdk.url, browser, "--checks full"+tokens, foreignOriginServed)
		logInAndCall(t, sdk.url, "false", tokens)
		_ = os.WriteFile(browser+".pages", []byte("end\n"), 0)
	}()
	passwords := 0
	for pages.Scan() && pages.Text() != "end" {
		chromium.Open(pages.Text(), 800)
		if chromium.Eval(`!!document.querySelector("[name=password]")`).Bool() {
			passwords++
			chromium.Type("[name=login]", "ada")
			chromium.Type("[name=password]", "any")
			chromium.Loading(func() { chromium.Click("[type=submit]") })
		}
		chromium.Loading(func() { chromium.Click("[type=submit]") })
		if text := chromium.Eval("document.body.innerText").Str; !strings.Contains(text, "Close this tab") {
			t.Errorf("the browser ended on %q", text)
		}
	}
	if passwords != 1 {
		t.Errorf("the login form came %d times", passwords)
	}
}

// Over SSH the browser cannot reach the port, and the person pastes the address that it ended on.
func TestPastedCallback(t *testing.T) {
	f, _ := loginCase{}.start(t)
	browser, _ := pagesPipe(t)
	person := `read -r page <"$BROWSER.pages"; echo nonsense; curl -s -o /dev/null -b person=here -w '%{redirect_url}\n' "$page"; until [ -e done ]; do sleep 0.1; done`
	result := testkit.Shell(t, `{ `+person+`; } | script -qec 'mcplumb `+consented+` --timeout 20s --login "$URL"; code=$?; touch done; exit $code' /dev/null`, "URL="+f.url, "BROWSER="+browser)
	if result.Code != 0 || !strings.Contains(result.Stdout, "paste the whole address") {
		t.Error(result)
	}
}
