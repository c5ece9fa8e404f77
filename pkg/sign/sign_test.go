package sign

import (
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

func TestStreamIsPassedOnAndDescribed(t *testing.T) {
	withKeys(t)
	writeFile(t, "app.tgz", "archive")
	input := capture("pass")
	evidence := signText(t, Options{Subjects: []string{"./app.tgz"}}, input).expect(t, 0, "")
	got := lines(evidence)
	if len(got) != 5 || strings.Join(got[:3], "\n") != strings.Join(lines(input)[:3], "\n") || !strings.Contains(got[3], `"later":1`) {
		t.Fatalf("got %s", evidence)
	}
	claim := statementOf(t, evidence)
	p := claim.Predicate
	switch {
	case len(claim.Subjects) != 2 || claim.Subjects[1].Name != "app.tgz" || "sha256:"+claim.Subjects[1].Digest.SHA256 != record.Digest([]byte("archive")):
		t.Errorf("subjects: %+v", claim.Subjects)
	case len(p.Configs) != 1 || p.Configs[0].Name != ".mcp.json", len(p.Policies) != 1 || p.Policies[0].Name != "team":
		t.Errorf("configs and policies: %+v", p)
	case p.PlanDigest != stream.PlanDigest([]string{"ddocs"}), *p.Verdict != outcome{Status: "pass", Gate: "pass", Judged: 1}:
		t.Errorf("plan and verdict: %+v", p)
	}
}

func TestSigningAgainReplacesTheAttestation(t *testing.T) {
	withKeys(t)
	t.Setenv("SECRET", "correct horse")
	first := signText(t, Options{}, capture("pass")).expect(t, 0, "")
	if again := signText(t, Options{}, first).expect(t, 0, ""); again != first {
		t.Errorf("got %s, want %s", again, first)
	}
	second := signText(t, Options{KeyEnv: "SECRET"}, first).expect(t, 0, "")
	verifyText(t, VerifyOptions{KeyEnv: "SECRET"}, second).expect(t, 0, "")
	verifyText(t, VerifyOptions{}, second).expect(t, 1, "names an HMAC secret")
}

func TestFailedGateIsSignedAndRepeated(t *testing.T) {
	withKeys(t)
	hidden := beginLine + serverLine("bad", "fail", 0) + serverLine("good", "pass", 0) + endLine("pass", "")
	for input, opts := range map[string]Options{
		capture("fail"):                   {},
		serverLine("bad", "fail", 0):      {AllowPartial: true},
		hidden:                            {AllowPartial: true, Selection: cli.Selection{Where: `.name == "good"`}},
		capture("fail") + capture("pass"): {},
	} {
		evidence := signText(t, opts, input).expect(t, 1, "")
		verifyText(t, VerifyOptions{}, evidence).expect(t, 0, "")
		verifyText(t, VerifyOptions{RequirePass: true}, evidence).expect(t, 1, "--require-pass: the gate failed")
		opts.ExitZero = true
		signText(t, opts, input).expect(t, 0, "")
	}
}

func TestSummariesOfSeveralRunsAreMerged(t *testing.T) {
	withKeys(t)
	other := beginLine + serverLine("b", "fail", 0) + endLine("fail", `,"planOnly":true,"notices":["n"],"findings":{"fail":2},"scorecard":{"overall":"fail"}`)
	evidence := signText(t, Options{}, capture("pass")+other).expect(t, 1, "")
	got := decode[record.End](t, lines(evidence)[4]).Summary
	if got.Status != "fail" || got.Gate != "fail" || got.Servers != (record.Tally{Total: 2, Pass: 1, Fail: 1}) || got.Findings.Fail != 2 ||
		!got.PlanOnly || got.Policy != nil || len(got.Notices) != 1 || got.Scorecard.Overall != "fail" {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsNeverSigned(t *testing.T) {
	withKeys(t)
	whole := capture("pass")
	lenient := Options{AllowPartial: true, ExitZero: true}
	refuse := func(opts Options, input, message string) {
		t.Helper()
		if out := signText(t, opts, input).expect(t, 2, message); strings.Contains(out, "attestation") {
			t.Fatalf("signed: %s", out)
		}
	}
	for cut := range len(whole) - 1 {
		refuse(lenient, whole[:cut], "not signed")
	}
	refuse(lenient, strings.Replace(whole, `"complete":true`, `"complete":false`, 1), "an earlier stage did not finish")
	refuse(lenient, strings.Replace(whole, `"ms":1.5`, `"ms":1,"ms":2`, 1), "stdin:3: the server record has no canonical form")
	refuse(lenient, strings.Replace(whole, `"partial":false`, `"x":{"a":1,"a":2}`, 1), "stdin:4: .x.a appears twice")
	refuse(lenient, strings.Replace(whole, `"partial":false`, `"x":"\ud800"`, 1), "the end record has no canonical form")
	refuse(lenient, strings.Replace(whole, `\ufffd`, `\ud800`, 1), "no canonical form")
	refuse(lenient, beginLine+endLine("pass", ""), "--allow-empty")
	refuse(Options{}, serverLine("a", "pass", time.Hour), "--allow-partial")
	refuse(Options{Subjects: []string{"absent"}}, whole, "--subject: open absent")
}

func TestBundleOverwritesNoInput(t *testing.T) {
	withKeys(t)
	t.Setenv("SECRET", "correct horse")
	writeFile(t, "run.ndjson", capture("pass"))
	signText(t, Options{Bundle: "./a.key"}, "").expect(t, 2, "is also an input")
	signText(t, Options{Bundle: "run.ndjson", Files: []string{"run.ndjson"}}, "").expect(t, 2, "is also an input")
	signText(t, Options{Bundle: "b.json", KeyEnv: "SECRET"}, "").expect(t, 2, "--bundle needs --key")
	signText(t, Options{Bundle: "absent/b.json", ExitZero: true}, capture("fail")).expect(t, 2, "--bundle: cannot write absent/b.json")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFullDisk(t *testing.T) {
	withKeys(t)
	if err := Run(t.Context(), Options{Key: "a.key"}, strings.NewReader(capture("pass")), fullDisk{}, io.Discard); err != syscall.ENOSPC {
		t.Errorf("got %v", err)
	}
}

func TestRelease(t *testing.T) {
	withKeys(t)
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": os.TempDir(),
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		t.Setenv(name, value)
	}
	input, strict := capture("pass"), Options{Release: true}
	signText(t, strict, input).expect(t, 2, "--release: git rev-parse")
	shell(t, "git init -q")
	signText(t, strict, input).expect(t, 2, "has no commit")
	commit := shell(t, "git add a.pub; git commit -qm one; git rev-parse HEAD")
	signText(t, strict, input).expect(t, 2, "--allow-untagged")
	signText(t, Options{Release: true, AllowUntagged: true}, input).expect(t, 0, "")

	shell(t, "git tag -am one v1.0.0; echo archive > 'app 1.tgz'")
	signText(t, strict, input).expect(t, 2, "app 1.tgz is untracked")
	strict.Subjects = []string{"app 1.tgz"}
	evidence := signText(t, strict, input).expect(t, 0, "")
	if got := verifyText(t, VerifyOptions{}, evidence).expect(t, 0, ""); !strings.HasSuffix(got, "commit "+commit+" v1.0.0\n") {
		t.Errorf("got %s", got)
	}

	shell(t, "echo >> a.pub")
	signText(t, strict, input).expect(t, 2, "a.pub was changed")
	strict.AllowDirty = true
	if !statementOf(t, signText(t, strict, input).expect(t, 0, "")).Predicate.Release.Dirty {
		t.Error("the statement hides the dirty tree")
	}
}
