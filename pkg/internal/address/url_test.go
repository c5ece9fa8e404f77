package address

import (
	"math/rand/v2"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func TestParsePlanned(t *testing.T) {
	for raw, want := range map[string]string{
		"https://MCP.example.com./mcp":      "public_https https://mcp.example.com:443",
		"https://a.example/${KEY}?k=${KEY}": "public_https https://a.example:443",
		"http://app.localhost:8000":         "loopback_http http://app.localhost:8000",
		"http://[::1]:1/":                   "loopback_http http://[::1]:1",
		"http://10.0.0.1/":                  "private_http http://10.0.0.1:80",
		"https://${HOST}/mcp":               "url_variable",
		"https://a.example${PATH}":          "url_variable",
		"${URL}":                            "url_variable",
		"mcp.example.com/mcp":               "url_syntax",
		"https://a.example:99999/":          "url_syntax",
		"https://<host>/":                   "url_syntax",
		"https://me@a.example/":             "url_credentials",
		"https://a.example/#":               "url_fragment",
		"http://0.0.0.0/":                   "url_ip_literal",
		"http://169.254.169.254/":           "url_ip_literal",
		"http://[fe80::1%25eth0]/":          "url_ip_literal",
		"http://127.1/":                     "url_ip_literal",
		"http://0177.0.0.1/":                "url_ip_literal",
		"http://0X7F000001/":                "url_ip_literal",
	} {
		u, refusal := ParsePlanned(raw)
		got := string(refusal)
		if refusal == "" {
			got = string(u.Class()) + " " + u.Origin()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", raw, got, want)
		}
	}
}

// What is requested is the URL written out again, so that must lead to the origin that was checked.
func keepsItsOrigin(t *testing.T, raw string) {
	u, refusal := Parse(raw)
	if refusal != "" {
		return
	}
	again, refusal := Parse(u.String())
	if refusal != "" || again.Origin() != u.Origin() || u.Literal.IsValid() && Classify(u.Literal) == record.AddressForbidden {
		t.Fatalf("%q was accepted as %s, and written as %q (%s)", raw, u.Origin(), u, refusal)
	}
}

func TestAcceptedURLsKeepTheirOrigin(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Fields(`a localhost 127 0 . . : 80 / / @ ? [ ] ::1 %2f %25 \ 0x é`)
	for range 20_000 {
		raw := "https://"
		for range 1 + random.IntN(7) {
			raw += pieces[random.IntN(len(pieces))]
		}
		keepsItsOrigin(t, raw)
	}
}

func FuzzURL(f *testing.F) {
	f.Add("https://a.example:8443/mcp?k=${KEY}")
	f.Add("http://[::ffff:127.0.0.1]/")
	f.Fuzz(func(t *testing.T, raw string) {
		keepsItsOrigin(t, raw)
		ParsePlanned(raw)
	})
}
