package secret

import (
	"strings"
	"testing"
)

func TestShortNames(t *testing.T) {
	for name := range strings.FieldsSeq("DBPASS DB_PW dbPw ROOTPW MYSQLPWD SMTP_PSWD APPKEY DB_CRED CARD_PIN WALLET_MNEMONIC --pw --dbpass DB_PASS2 " +
		"DB_PW_1 DB_PW_PROD DBPSW DB_PASSW DBAUTH DBCREDENTIALS API_TKN API_TOKENS ACCESS_CODE PASSWORDPROD") {
		check(t, func(s string) Masked { return Named(name, s, false) }, "«abc»")
	}
	for name := range strings.FieldsSeq("PROXY_BYPASS PW_BROWSER OLDPWD HOTKEY SSH_ASKPASS SESSION_TTL_MS AUTH_CLIENT_ID PASSTHROUGH OPENAI_MAX_TOKENS USES_OAUTH2 PASSWORDLESS") {
		check(t, func(s string) Masked { return Named(name, s, false) }, "abc")
	}
}

func TestLogins(t *testing.T) {
	for engine, lines := range [][]string{
		0: {
			"--user¦a:«b»", "--user=a:«b c»", "-ua:«b»", "--proxy-user¦a:«b»", "--login¦a@a.test:«b»", "--user¦a:«123456»", "--user¦${A}:«b»",
			"-c¦curl --user a:«b» a.test", "-c¦curl -u 'a:«b c»' a.test", "-u¦root¦-p¦«b»", "a¦-uroot¦-p«b»", "--user¦a¦-P¦3306",
			"--user¦a", "--user¦a:${B}", "--user¦1000:1000", "-p¦b", "-u¦a.py¦-p¦b", "--user¦https://a.test", "-c¦docker run -u a:b c",
			"a:«b»@db.test", "a/«b»@//db:1521/c", "npm:a@1.2.x", `C:\a\@b\c.js`, "C:/a/@b.io/c.js", "mailto:a@b.test", "/c¦set DB_PW=«b»&& run",
		},
		3: {"run¦--user¦a:b¦image¦--user¦a:«b»"},
	} {
		for _, marked := range lines {
			line, want := unmark(marked)
			args := strings.Split(line, "¦")
			for i, option := range Options("", args, engine) {
				args[i] = Argument(option, args[i], false).Text
			}
			if got := strings.Join(args, "¦"); got != want {
				t.Errorf("%s: got %s", marked, got)
			}
		}
	}
}

func TestPlaceholdersAreMaskedButNoCredentials(t *testing.T) {
	for want, values := range map[bool][]string{
		true: {"...", "REDACTED", "[redacted]", "sk-...", "****", "xxxxxxxx", "TODO", "Bearer API_TOKEN", "your key", "{token}", "__TOKEN__", "MAPS_API_KEY", "api-key",
			"sk-xxx", "yourapikey", "my-api-key", "N/A", "process.env.KEY", "00000000-0000", "ACME_TOKEN"},
		false: {"hunter2", "s3cret-token", "correct horse", "sk-k3Jd9sLq2mXzk3Jd9sLq...", `{"a": "b"}`},
	} {
		for _, value := range values {
			if got := Named("ACME_TOKEN", value, false); got.Placeholder != want || got.Credential == want || !strings.HasSuffix(got.Text, "***") {
				t.Errorf("%s: got %+v", value, got)
			}
		}
	}
}
