package secret

import (
	"slices"
	"strings"
	"testing"
)

const hex32 = "0123456789abcdef0123456789abcdef"

func TestCallArgumentsThatAreCredentials(t *testing.T) {
	for _, pair := range [][2]string{
		{"password", "hunter2"}, {"db_pass", "123456"}, {"apiKey", "abc123"}, {"Authorization", "Bearer abc123"}, {"token", "s3cr3tvalue"},
		{"clientSecret", "s3"}, {"stripeKey", hex32}, {"Cookie", "sid=abc123"}, {"password", "${PW:-hunter2}"}, {"headers", "X-Api-Key: abc123"},
		{"url", "https://a.test/?api_key=abc123"}, {"body", `{"password": "hunter2"}`}, {"dsn", "host=db password=hunter2"}, {"", "app/hunter2@db:1521/x"},
		{"tokens", "s3cr3tvalue"}, {"refreshTokens", "abc123"}, {"sessionTokens", "abc123"},
	} {
		if !InCall(pair[0], pair[1]) {
			t.Errorf("%q was accepted", pair)
		}
	}
	for _, pair := range [][2]string{
		{"key", "user:1"}, {"issueKey", "PROJ-12"}, {"pageToken", hex32}, {"token", "ETH"}, {"sessionId", hex32}, {"id", hex32}, {"maxTokens", "100"},
		{"password", "${PW}"}, {"Authorization", "Bearer ${TOKEN}"}, {"query", "password: how to reset"}, {"url", "https://app:${PW}@a.test/?q=milk&key=name"},
		{"tokens", "international"}, {"tokens", "12000000"}, {"tokens", "0x" + hex32}, {"pageTokens", hex32},
	} {
		if InCall(pair[0], pair[1]) {
			t.Errorf("%q was refused", pair)
		}
	}
}

func TestLoginsWithASlashAndKeysCalledHash(t *testing.T) {
	for _, pair := range [][2]string{
		{"", "app/hunter2@db:1521/name"}, {"", "--connect=app/hunter2@orcl"}, {"ORACLE_DSN", "app/hunter2@orcl"}, {"", "app/hunter2@db.corp.test/name"},
		{"", "app/hunter2@10.0.0.5/name"}, {"", "sqlplus c##app/a:hunter2@localhost"}, {"X_API_HASH", hex32}, {"TELEGRAM_HASH", hex32},
	} {
		if got := Named(pair[0], pair[1], false); !got.Credential || strings.Contains(got.Text, "hunter2") || strings.Contains(got.Text, hex32) {
			t.Errorf("%q gives %+v", pair, got)
		}
	}
	for _, pair := range [][2]string{
		{"", "owner/repo@main"}, {"", "@scope/server@1.2.3"}, {"", "mcp/db@sha256:" + hex32}, {"", "github.com/a/b@v1.0.0"}, {"COMMIT_HASH", hex32}, {"", "app/${PW}@db:1521"},
	} {
		if got := Named(pair[0], pair[1], false); got.Text != pair[1] {
			t.Errorf("%q gives %+v", pair, got)
		}
	}
}

func TestThePasswordWithinAURL(t *testing.T) {
	if got := Within("postgres://app:p%40ss+word@db/orders"); !slices.Contains(got, "p@ss+word") || slices.Contains(got, "app") {
		t.Errorf("got %q", got)
	}
}
