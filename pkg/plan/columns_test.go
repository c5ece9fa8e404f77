package plan_test

import (
	"strings"
	"testing"
)

func TestNamedColumnsReachRecordsAndNoDigest(t *testing.T) {
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	for name, list := range map[string]string{
		"fleet.csv":    "\ufeffURL;Owner;Cost Centre;Notes\r\nhttps://a.test;\"pay\n " + token + "\";42;hunter2\r\n",
		"fleet.ndjson": `{"url":"https://a.test","owner":"pay ` + token + `","cost-centre":42,"notes":"hunter2"}`,
		".mcp.json":    `{"mcpServers":{"a":{"type":"http","url":"https://a.test","owner":"pay ` + token + `","cost_centre":"42","notes":"hunter2"}}}`,
	} {
		project(t, files{name: list})
		opts := arguments(name)
		without := run(t, opts, "")
		opts.Columns = []string{"owner", "cost centre"}
		const kept = `"columns":{"cost_centre":"42","owner":"pay ***"},`
		if got := run(t, opts, ""); got.err != nil || !strings.Contains(got.stdout, kept) || strings.Replace(got.stdout, kept, "", 1) != without.stdout {
			t.Errorf("%s: %v\n%s", name, got.messages(), got.stdout)
		}
	}
}

func TestColumnThatCannotBeKept(t *testing.T) {
	project(t, files{"fleet.csv": "url,owner,API Key\nhttps://a.test,,hunter2\n"})
	for column, want := range map[string]string{"onwer": "called onwer", "api key": "name of a secret", "URL": "already", "?": "names of columns"} {
		opts := arguments("fleet.csv")
		opts.Columns = []string{"owner", column}
		if got := run(t, opts, ""); got.err == nil || !strings.Contains(got.messages(), want) || strings.Contains(got.stdout, "hunter2") {
			t.Errorf("%s: %v", column, got.messages())
		}
	}
}
