package apps

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"mcplumb/pkg/internal/spec"
)

func faults(html, csp string) string {
	quoted, _ := json.Marshal(html)
	var w widget
	w.check(gjson.Parse(fmt.Sprintf(`{"contents":[{"mimeType":%q,"text":%s,"_meta":{"ui":{"csp":%s}}}]}`, spec.WidgetMIMEType, quoted, csp)), gjson.Result{})
	var found []string
	for _, f := range w.Faults {
		found = append(found, fmt.Sprint(f.Kind, ":", f.Line))
	}
	return strings.Join(found, " ")
}

func TestSourcesMatchAsInABrowser(t *testing.T) {
	const script = `<script src="https://cdn.a.example/lib/x.js"></script>`
	for want, sources := range map[string][]string{
		"":                {"https://cdn.a.example", "https://CDN.a.example/", "cdn.a.example", "*.a.example", "http://cdn.a.example", "https:", "*", "https://cdn.a.example:443", "https://cdn.a.example/lib/"},
		"script_origin:1": {"https://a.example", "https://*.cdn.a.example", "https://cdn.a.example:8443", "https://cdn.a.example/lib", "wss://cdn.a.example", "data:"},
		"policy:0":        {"", "'self'", "https://a.example https://b.example", "https://cdn.a.example;", "https://cdn.*.example"},
	} {
		for _, source := range sources {
			if got := faults(script, fmt.Sprintf(`{"resourceDomains":[%q]}`, source)); got != want {
				t.Errorf("%q gives %q, want %q", source, got, want)
			}
		}
	}
}

func TestWhatAPageLoads(t *testing.T) {
	const policy = `{"resourceDomains":["https://ok.example"],"connectDomains":["https://api.example"],"baseUriDomains":["https://ok.example"]}`
	for html, want := range map[string]string{
		"<p>\n<SCRIPT SRC=//no.example/a.js></SCRIPT>":                                                                      "script_origin:2",
		`<script src="https://api.example/a.js"></script>`:                                                                  "script_origin:1",
		`<script src="http://ok.example/a.js"></script>`:                                                                    "script_origin:1",
		`<script type="module" src="/assets/a.js"></script>`:                                                                "relative_address:1",
		`<base href="https://ok.example/"><script src="a.js"></script>`:                                                     "",
		`<base href="https://no.example/"><script src="a.js"></script>`:                                                     "relative_address:1",
		`<link rel="Stylesheet" href="https://no.example/a.css">`:                                                           "style_origin:1",
		"<style>/* @import 'https://no.example/a'\n*/\n@import url(https://no.example/b);</style>":                          "style_origin:3",
		`<style>@font-face{src:url("https://no.example/a.woff")}</style>`:                                                   "other_origin:1",
		"<script type=module>\nimport a from 'https://ok.example/a'\nimport{\nb}from\"https://no.example/b\"</script>":      "script_origin:4",
		`<script type=importmap>{"imports":{"a/":"https://no.example/"}}</script><script type=module>import "a/b"</script>`: "script_origin:1",
		`<script type=importmap>{"imports":{"a":"https://ok.example/a"}}</script><script type=module>import "a"</script>`:   "",
		"<script type=module>let root;\nimport a from 'https://no.example/a'</script>":                                      "script_origin:2",
		"<script type=module>const help = `\nimport a from 'https://no.example/a'`</script>":                                "",
		`<script>fetch("https://api.example/a"); fetch("https://no.example/a")</script>`:                                    "other_origin:1",
		`<iframe src="https://ok.example"></iframe>`:                                                                        "other_origin:1",
		`<!-- <script src=https://no.example></script> --><template><script src=https://no.example></script></template>`:    "",
		`<script nomodule src=https://no.example></script><script type=text/x-template><img src=//no.example></script>`:     "",
		`<a href=https://no.example>a</a><link rel=preconnect href=https://no.example><img src="data:image/png;base64,">`:   "",
	} {
		if got := faults(html, policy); got != want {
			t.Errorf("%s gives %q, want %q", html, got, want)
		}
	}
}

func TestPoliciesThatClientsCannotUse(t *testing.T) {
	for csp, want := range map[string]string{
		`"default-src 'none'"`: "policy:0", `{"resource_domains":[]}`: "policy:0", `{"connectDomains":[1]}`: "policy:0",
		`{}`: "", `null`: "", `{"redirectDomains":[],"connectDomains":[]}`: "", `{"connectDomains":[],"redirectDomains":[]}`: "",
	} {
		if got := faults("<p>", csp); got != want {
			t.Errorf("%s gives %q, want %q", csp, got, want)
		}
	}
}

func TestAnUnlistedScriptIsFoundBeforeAnyMarkup(t *testing.T) {
	pieces := []string{"<script", "</script>", "<style>", " type=module", " type=importmap", ">", "import", `"`, "//", "/*", "@import", "url(", "<base href=", " src=", "https://", "%", "\n", "{"}
	rapid.Check(t, func(t *rapid.T) {
		rest := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if got := faults("<script src=https://no.example></script>"+rest, "{}"); !strings.HasPrefix(got, "script_origin:1") {
			t.Fatalf("got %q", got)
		}
	})
}
