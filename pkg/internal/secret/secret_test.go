package secret

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
)

// The cases mark what must be masked with «».
func unmark(marked string) (value, want string) {
	for rest := marked; rest != ""; {
		before, after, found := strings.Cut(rest, "«")
		var hidden string
		hidden, rest, _ = strings.Cut(after, "»")
		if value, want = value+before+hidden, want+before; found {
			want += "***"
		}
	}
	return value, want
}

func check(t *testing.T, mask func(string) Masked, cases ...string) {
	t.Helper()
	for _, marked := range cases {
		value, want := unmark(marked)
		if got := mask(value).Text; got != want {
			t.Errorf("%s: got %s", marked, got)
		}
	}
}

func TestURL(t *testing.T) {
	check(t, func(s string) Masked { return URL(s, false) },
		"https://a.test/v1/servers/github-enterprise-2025/mcp", "http://[::1]:80/@scope/name", "https://a.test:${PORT}/a@b",
		"https://a.test/mcp?a=«1»&b=«x/y»&«bare»&empty=&c=${C}&d=${D:-eu}&key=${K:-«abc»}",
		"https://«user:p/a?ss»@a.test/", "https://«token»@a.test", "«user:pass»@a.test/mcp", "https://a.test/#«x»",
		"https://a.test/s/«7c9e6679-7425-40de-944b-e07fc1f90ae7»/mcp", "https://a.test/«private_k3Jd9sLq2mXz»", "https://a.test/key/«abcdefgh»/sse",
		"https://a.test/«api_key=abc»/sse", "https://a.test/«MARKERMARKER12345»", "${BASE}/mcp?a=«b»", "https://a.test/${P:-«k3Jd9sLq2mXzk3Jd9sLq»}")
	check(t, func(s string) Masked { return URL(s, true) }, "https://«a:b»@a.test/k3Jd9sLq2mXzk3Jd9sLq?key=abc#«x»")
}

func TestNamed(t *testing.T) {
	for name, cases := range map[string][]string{
		"Authorization":                  {"Bearer «abc»", "«abc»", "Bearer ${T}", "Basic ${U}:${P}", "Bearer ${T:-«abc»}", "Bearer «longliteral»${T}", "Bearer $TOKEN", "$${TOKEN}"},
		"Cookie":                         {"«a=b; c=d»"},
		"exaApiKey":                      {"«abc»"},
		"DB_PASSWORD":                    {"«1234»", "«ab/cd.ef»", "«$ecret»", "«two words»"},
		"X-Team":                         {"blue #2", "«ghp_k3Jd9sLq2mXzk3Jd9sLq»"},
		"AUTH":                           {"false", "oauth"},
		"MAX_TOKENS":                     {"4096"},
		"TOKEN_URL":                      {"https://a.test/token"},
		"KEYBOARD":                       {"dvorak"},
		"TENANT_ID":                      {"7c9e6679-7425-40de-944b-e07fc1f90ae7", "507f1f77bcf86cd799439011"},
		"GOOGLE_APPLICATION_CREDENTIALS": {"/home/a/account.json", "account.json"},
		"DATABASE_URL":                   {"postgres://app:«p@ss»@db/app", "redis://a,redis://:«b»@c", "postgres://app:${P}@db", "Server=db;Password=«a»"},
		"HEADERS":                        {`{"Authorization": "Bearer «abc»", "Version": "2022-06-28"}`},
	} {
		check(t, func(s string) Masked { return Named(name, s, false) }, cases...)
	}
}

func TestArgument(t *testing.T) {
	for previous, cases := range map[string][]string{
		"": {
			"--access-token=«a b»", "--port=8080", "GITHUB_TOKEN=«abc»", "GITHUB_TOKEN", "«sk-proj-k3Jd9sLq2mXz»", "«0123456789abcdef0123456789abcdef»",
			"@modelcontextprotocol/server-sequential-thinking@2025.7.1", "example/mcp-auth:latest", "awslabs.s3-tables-mcp-server@latest",
			"node@sha256:" + strings.Repeat("a1", 32), "git+ssh://git@a.test/b#" + strings.Repeat("a1", 20), "git+https://a.test/b@" + strings.Repeat("a1", 20),
			"/nix/store/k3jd9slq2mxzk3jd9slq2mxzk3jd9slq-node/bin/node", `C:\Users\a\k3Jd9sLq2mXzk3Jd9sLq\a.js`, "dist/chunk-k3Jd9sLq2mXzk3Jd.js",
			"jdbc:sqlserver://db;user=a;password=«b»", "https://a.test/?next=«https://b.test/c»",
		},
		"-c":        {"TOKEN=«abc» run --key «def» --port 1", `run -H 'Authorization: Bearer «abc»' | tee log`, `KEY="«a b»" run`, `KEY=$(cat key) run`},
		"--api-key": {"«abc»", "--verbose", "${KEY}"},
		"--no-auth": {"stdio"},
		"--header":  {"Api-Key:«abc»", "X-Team: blue"},
	} {
		check(t, func(s string) Masked { return Argument(previous, s, false) }, cases...)
	}
}

func TestOnlyLikelyCredentialsAreReported(t *testing.T) {
	for url, want := range map[string]bool{
		"https://a.test?key=abc": true, "https://a.test?x=k3Jd9sLq2mXzk3Jd9sLq": true, "https://a:b@a.test": true,
		"https://a.test?toolsets=all": false, "https://a.test?key=YOUR_API_KEY": false, "https://a.test?key=<key>": false,
	} {
		if got := URL(url, false); got.Credential != want || got.Text == url {
			t.Errorf("%s: got %+v", url, got)
		}
	}
}

func TestRandomKeysAreFoundWithoutAName(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	const keys = 1000
	for name, encode := range map[string]func([]byte) string{
		"hex": hex.EncodeToString, "base64": base64.StdEncoding.EncodeToString, "base64url": base64.RawURLEncoding.EncodeToString,
	} {
		missed := 0
		for range keys {
			key := make([]byte, 24)
			_, _ = random.Read(key)
			if !Argument("", encode(key), false).Credential {
				missed++
			}
		}
		if t.Logf("%s: missed %d of %d", name, missed, keys); missed > keys/50 {
			t.Fail()
		}
	}
}

// FuzzMask checks that no text crashes the search, or slips out of a query.
func FuzzMask(f *testing.F) {
	for _, seed := range []string{"https://u:p@a.test/k3Jd9sLq2mXzk3Jd9sLq?a=${B:-c}#d", `KEY="a" run --token b`, `{"key": "a"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		Argument("--header", value, false)
		Named("KEY", value, false)
		URL(value, false)
		if strings.ContainsAny(value, "$&#\x00") {
			return
		}
		if got := URL("https://a.test/mcp?key=x"+value, false).Text; got != "https://a.test/mcp?key=***" {
			t.Errorf("got %q", got)
		}
	})
}

func TestSecretsInOddPlaces(t *testing.T) {
	for _, c := range [][3]string{
		{"--cookie", "a=${R}; session=SEKR12", "a=${R}***"},
		{"--cookie", "a=${A}; session_identifier=${B}", ""},
		{"--api-key", "${P}SEKR-12ab-cd34", "${P}***"},
		{"--auth", "Basic ${T}:SEKR", "Basic ${T}***"},
		{"--auth", "admin:${PASSWORD}", ""},
		{"--dsn", "root:SEKR@tcp(db:3306)/app", "root:***@tcp(db:3306)/app"},
		{"--dsn", "root:${PASSWORD}@tcp(db:3306)/app", ""},
		{"", "jdbc:oracle:thin:scott/SEKR@db:1521/x", "jdbc:oracle:thin:scott/***@db:1521/x"},
		{"-u", "bob:SEKR", "bob:***"},
		{"-u", "1000:1000", ""},
		{"", "npm:some-package@1.2.3", ""},
		{"", "image:tag@sha256:0123", ""},
		{"", "-----BEGIN PRIVATE KEY-----\nSEKR\n-----END PRIVATE KEY-----", "***"},
	} {
		if got, want := Argument(c[0], c[1], false).Text, cmp.Or(c[2], c[1]); got != want {
			t.Errorf("%s %q: got %q, want %q", c[0], c[1], got, want)
		}
	}
}
