package score

import (
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// shell runs a script of the built programs.
func shell(t *testing.T, script string, env ...string) result {
	t.Helper()
	r := testkit.Shell(t, script, env...)
	return result{stdout: r.Stdout, stderr: r.Stderr, code: r.Code}
}

const commentedPolicy = `# Owned by the platform team.
failOn: warn # for now
suppressions:
  - rule: mcp.tls.*
    reason: Renewal is ordered.
    expires: 2026-01-31
  # Until the gateway is replaced.
  - server: docs # the old one
    reason: Legacy.
    expires: 2026-03-01
severity: {} # last
`

// suppress runs a command on the commented policy, and prints the file after what the command printed.
func suppress(t *testing.T, args string) result {
	t.Helper()
	return shell(t, `printf %s "$POLICY" >p.yaml; score suppress `+args+` --policy p.yaml --now 2026-02-01; code=$?; cat p.yaml; exit $code`, "POLICY="+commentedPolicy)
}

func TestAddedWaiverOpensTheGate(t *testing.T) {
	capture := "CAPTURE=" + saved(t, "run.ndjson", captureOf(healthy("docs", streamRefused)))
	for _, file := range []string{"new/p.yaml", "p.json", "policy"} {
		gate := `score --policy ` + file + ` --now 2026-02-01 "$CAPTURE" >/dev/null; echo "gate $?"; `
		shell(t, `score suppress add --policy `+file+` --rule `+getStatusID+` --server 'doc*' --reason "$REASON" --expires 2999-01-01; `+gate+
			`score suppress remove --policy `+file+` --server 'doc*' >/dev/null; `+gate, capture, "REASON=\"no\": # yes\n- x").
			expect(t, 0, `"reason":"\"no\": # yes\n- x","expires":"2999-01-01","status":"active"}`+"\ngate 0\ngate 1\n")
	}
}

func TestSuppressKeepsTheRestOfTheFile(t *testing.T) {
	const first = "  - rule: mcp.tls.*\n    reason: Renewal is ordered.\n    expires: 2026-01-31\n"
	for args, want := range map[string]string{
		"prune":                     strings.Replace(commentedPolicy, first, "", 1),
		"remove --rule 'mcp.tls.*'": strings.Replace(commentedPolicy, first, "", 1),
		"prune --server docs":       commentedPolicy,
		"add --server docs --reason Legacy. --expires 2026-09-01": strings.Replace(commentedPolicy, "2026-03-01", `"2026-09-01"`, 1),
		"add --server wiki --reason New. --expires 2026-09-01": strings.Replace(commentedPolicy, "severity",
			"  - server: wiki\n    reason: New.\n    expires: \"2026-09-01\"\nseverity", 1),
	} {
		suppress(t, args).expect(t, 0, want)
	}
}

func TestSuppressListAndWarnings(t *testing.T) {
	suppress(t, "list").expect(t, 0, `"expires":"2026-01-31","status":"expired"}`, `"expires":"2026-03-01","status":"active"}`)
	suppress(t, "list --fail-on-expired").expect(t, 1, "1 expired waiver")
	suppress(t, "list --fail-on-expired --server docs --warn-days 28").expect(t, 0, "the waiver for docs ends on 2026-03-01")
	if r := suppress(t, "list --warn-days 27"); r.stderr != "" {
		t.Errorf("a warning came a day early: %s", r.stderr)
	}
	suppress(t, "add --rule mcp.typo --reason x --expires 2020-01-01").expect(t, 0, "matches no rule", "is past")
}

func TestSuppressRefusals(t *testing.T) {
	for args, want := range map[string]string{
		"":                                    "give one of add",
		"add --server a --reason two words":   "quote a value",
		"add --reason x --expires 2027-01-01": "a rule, a server or a fingerprint",
		"add --server a --expires 2027-01-01": "needs a reason",
		"add --server a --reason x --expires 2027-02-30":        "a date like",
		"add --fingerprint abc --reason x --expires 2027-01-01": "64 hex digits",
		"remove":                  "say which",
		"remove --rule 'mcp.*'":   "no such waiver",
		"prune --fail-on-expired": "go with score suppress list",
	} {
		suppress(t, args).expect(t, 2, want, commentedPolicy)
	}
	const add = "score suppress add --server a --reason x --expires 2999-01-01 --policy "
	shell(t, add+"security").expect(t, 2, "./security")
	shell(t, add+"p.toml; ls p.toml").expect(t, 2, "YAML or JSON")
	shell(t, "echo 'failon: warn' >p.yaml; "+add+"p.yaml").expect(t, 2, "p.yaml:1: unknown key")
	shell(t, "score suppress list --policy p.yaml --fail-on-expired").expect(t, 2, "does not exist")
}
