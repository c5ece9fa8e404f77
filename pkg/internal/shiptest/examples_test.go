//go:build interop

package shiptest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// exampleOrigins are the hosts that an example may name. One loopback server stands in for them all.
var exampleOrigins = regexp.MustCompile(`(https://(mcp|staging)\.example\.com|http://localhost:3000)([/\s]|$)`)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// buildLine is a line about the checkout, which the install and demo tests cover.
	buildLine = regexp.MustCompile(`(?m)^(make|go|git clone|cd mcplumb)\b.*$`)
	// fileName is the comment with which a YAML block says where it is saved.
	fileName = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	// farReach is whatever could leave loopback, or read the configs of whoever runs the tests.
	farReach = regexp.MustCompile(`\w+://|\b(npx|npm|uvx|pipx?|docker|ssh|scp|wget)\b|--(installed|allow-cidr|resolve|proxy)\b`)
)

// page runs one page's examples in order, in one folder.
type page struct{ dir, origin string }

// TestExamples runs every sh block, and the YAML of the CI examples. The folder
// starts as a git repository with .mcp.json and server.js, and $TOKEN is set.
func TestExamples(t *testing.T) {
	for _, name := range manualPages() {
		text := read(t, testkit.Root(), name)
		if !strings.Contains(text, "```sh\n") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			p := newPage(t)
			for _, at := range codeBlock.FindAllStringSubmatchIndex(text, -1) {
				language, body := text[at[2]:at[3]], text[at[4]:at[5]]
				t.Run(fmt.Sprint("line ", 1+strings.Count(text[:at[0]], "\n")), func(t *testing.T) {
					switch language {
					case "sh":
						p.runShell(t, body)
					case "yaml":
						p.runYAML(t, body)
					case "csv":
						write(t, filepath.Join(p.dir, "servers.csv"), p.localize(t, body))
					}
				})
			}
		})
	}
}

func newPage(t *testing.T) page {
	url := testkit.GoServer(t, "gosdk-stateless")
	p := page{t.TempDir(), strings.TrimSuffix(url, "/mcp")}
	write(t, filepath.Join(p.dir, ".mcp.json"), config("docs", url, "search", url))
	write(t, filepath.Join(p.dir, "server.js"), fmt.Sprintf("process.argv[2] = 'ts2-stdio';\nimport(%q);\n", testkit.NodeServerPath(t)))
	run(t, 0, `cd "$DIR"; mkdir base; plan .mcp.json > base/approved.ndjson
		git init -q -b main; git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first`, "DIR="+p.dir)
	return p
}

func (p page) localize(t *testing.T, example string) string {
	t.Helper()
	if found := farReach.FindString(exampleOrigins.ReplaceAllString(example, "")); found != "" {
		t.Fatalf("an example with %q cannot be kept on loopback; use mcp.example.com, or a block marked console:\n%s", found, example)
	}
	local := exampleOrigins.ReplaceAllString(example, p.origin+"$3")
	return strings.NewReplacer("--allow-network", loopback, "mcplumb watch", "mcplumb watch --max-iterations 1").Replace(local)
}

func (p page) runShell(t *testing.T, example string) {
	t.Helper()
	script := p.localize(t, buildLine.ReplaceAllString(example, ":"))
	run(t, 0, `cd "$DIR"; bash -euo pipefail -c "$EXAMPLE"`, "DIR="+p.dir, "EXAMPLE="+script, "TOKEN=open-sesame", "HOME="+t.TempDir())
}

func (p page) runYAML(t *testing.T, example string) {
	const published = "OWNER/mcplumb/scripts/action@COMMIT"
	if name := fileName.FindStringSubmatch(example); name != nil {
		write(t, filepath.Join(p.dir, name[1]), example)
	}
	if strings.Contains(example, "script:") {
		for _, job := range parseYAML[map[string]struct{ Script []string }](t, example) {
			p.runShell(t, strings.Join(job.Script, "\n"))
		}
	}
	if !strings.Contains(example, published) {
		return
	}
	lintWorkflow(t, strings.ReplaceAll(example, published, "./scripts/action"))
	type workflow struct {
		Jobs map[string]struct{ Steps []step }
	}
	for _, job := range parseYAML[workflow](t, p.localize(t, example)).Jobs {
		for _, s := range job.Steps {
			if s.Uses == published {
				s.With["allow-local-network"] = s.With["allow-network"]
				useAction(t, 0, p.dir, false, s.With, "TOKEN=open-sesame").expect(t, "pass", "pass")
			}
		}
	}
}
