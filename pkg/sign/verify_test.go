package sign

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/cli"
)

// The sample was signed by the first release of format 1, and must verify for ever.
func TestFormat1Sample(t *testing.T) {
	t.Chdir("../../testdata/format-1")
	opts := VerifyOptions{Key: "evidence.pub", RequirePass: true, RequireWhole: true}
	evidence := readFile(t, "evidence.ndjson")
	verifyText(t, opts, evidence).expect(t, 0, "")
	verifyText(t, opts, strings.Replace(evidence, `"pass"`, `"warn"`, 1)).expect(t, 1, "changed after")
}

func TestReformattingKeepsTheSignature(t *testing.T) {
	withKeys(t)
	evidence := signText(t, Options{}, capture("pass")).expect(t, 0, "")
	var sorted []byte
	for _, line := range lines(evidence) {
		pretty, err := json.MarshalIndent(decode[map[string]json.RawMessage](t, line), "", "\t")
		if err != nil {
			t.Fatal(err)
		}
		sorted = append(append(sorted, pretty...), '\n')
	}
	respell := strings.NewReplacer(`:1.5`, `:15.0e-1`, `9007199254740993`, `9.0071992547409930E+15`, "é", `\u00E9`, `"v":1`, `"v":1.0`)
	for _, text := range []string{string(sorted), "\ufeff" + strings.ReplaceAll(evidence, "\n", "\r\n\r\n"), respell.Replace(evidence)} {
		verifyText(t, VerifyOptions{RequirePass: true}, text).expect(t, 0, "")
	}
}

func TestEveryChangeBreaksTheSignature(t *testing.T) {
	withKeys(t)
	evidence := signText(t, Options{}, capture("pass")).expect(t, 0, "")
	refuse := func(text string) {
		t.Helper()
		if got := verifyText(t, VerifyOptions{}, text); got.code == 0 || got.stdout != "" {
			t.Fatalf("verified: %s", text)
		}
	}
	for i := range len(evidence) - 1 {
		refuse(evidence[:i])
		if evidence[i] != '\n' {
			refuse(evidence[:i] + string(evidence[i]^1) + evidence[i+1:])
		}
	}
	all := lines(evidence)
	for i := range len(all) + 1 {
		for _, extra := range append(slices.Clone(all), `{"v":1,"kind":"note"}`, "junk") {
			refuse(strings.Join(slices.Insert(slices.Clone(all), i, extra), "\n"))
		}
		for j := range min(i, len(all)) {
			refuse(strings.Join(slices.Delete(slices.Clone(all), j, i), "\n"))
			swapped := slices.Clone(all)
			swapped[j], swapped[(j+1)%len(all)] = all[(j+1)%len(all)], all[j]
			refuse(strings.Join(swapped, "\n"))
		}
	}
}

func TestEditsThatAParserCouldMiss(t *testing.T) {
	withKeys(t)
	evidence := signText(t, Options{}, capture("pass")).expect(t, 0, "")
	for _, c := range [][3]string{
		{`9007199254740993`, `9007199254740992`, "changed after"},
		{`9007199254740993`, `"9007199254740993e0"`, "changed after"},
		{`:1.5`, `:1.50000000000000000001`, "changed after"},
		{`"ms":1.5`, `"ms":7,"ms":1.5`, "no canonical form"},
		{`"ms":1.5`, `"ms":1.5,"\u006ds":1.5`, "no canonical form"},
		{`\ufffd`, `\udc00`, "no canonical form"},
		{`"kind":"attestation"`, `"kind":"attestation","score":{}`, "attestation record was edited"},
		{`{"v":1,"kind":"attestation"`, `{"v":1.00000000000000000001,"kind":"attestation"`, "attestation record was edited"},
		{`"payloadType"`, `"PAYLOADTYPE"`, "attestation record was edited"},
		{`"payload":"`, `"payload":"\n`, "attestation record was edited"},
		{`"signatures":[`, `"signatures":[{"sig":""},`, "attestation record was edited"},
	} {
		verifyText(t, VerifyOptions{}, strings.Replace(evidence, c[0], c[1], 1)).expect(t, 1, c[2])
	}
	verifyText(t, VerifyOptions{}, evidence+beginLine+endLine("pass", "")).expect(t, 1, "line 6: a record follows the attestation")
	verifyText(t, VerifyOptions{}, capture("pass")).expect(t, 1, "no attestation")
	verifyText(t, VerifyOptions{}, "").expect(t, 2, "the input is empty")
}

func TestNumbersAreAlikeExactlyWhenEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	literal := func() (string, *big.Rat) {
		text := pick("", "-") + pick("0", "1", "10", "15") + pick("", ".0", ".1", ".50", ".015") + pick("", "e0", "E+1", "e-01", "e2")
		value, _ := new(big.Rat).SetString(text)
		return text, value
	}
	for range 20_000 {
		a, x := literal()
		b, y := literal()
		if (normalNumber(a) == normalNumber(b)) != (x.Cmp(y) == 0) {
			t.Fatalf("%s gives %s, and %s gives %s", a, normalNumber(a), b, normalNumber(b))
		}
	}
}

func TestDemands(t *testing.T) {
	withKeys(t)
	aged := func(ages ...time.Duration) string {
		stream := beginLine
		for i, age := range ages {
			stream += serverLine(fmt.Sprint(i), "pass", age)
		}
		return stream + endLine("pass", "")
	}
	const planned, bareEnd = `{"v":1,"kind":"server","name":"a","plan":{"transport":"http"}`, `{"v":1,"kind":"end","complete":true}`
	pass, day := VerifyOptions{RequirePass: true}, VerifyOptions{MaxAge: "1d"}
	for _, c := range []struct {
		input   string
		opts    VerifyOptions
		failure string
	}{
		{aged(time.Hour), VerifyOptions{RequirePass: true, RequireWhole: true, MaxAge: "61m"}, ""},
		{aged(35 * time.Hour), VerifyOptions{MaxAge: "1d12h"}, ""},
		{aged(0, 25*time.Hour, 0), day, "--max-age: the oldest observation, at "},
		{strings.Replace(aged(0), `"probe"`, `"stream":{"observedAt":"2020-01-01T00:00:00Z"},"probe"`, 1), day, "at 2020-01-01"},
		{strings.Replace(aged(0), `"probe"`, `"stream":{},"probe"`, 1), day, "without a date"},
		{aged(-time.Hour), day, "in the future"},
		{beginLine + planned + "}" + bareEnd, day, "no observation"},
		{beginLine + planned + "}" + bareEnd, pass, "without a verdict"},
		{aged(0) + beginLine + planned + `,"probe":{}}` + bareEnd, pass, "without a verdict"},
		{beginLine + serverLine("a", "pass", 0) + endLine("pass", `,"planOnly":true`), pass, "plan-only"},
		{beginLine + `{"v":1,"kind":"end","complete":true,"summary":{"gate":"pass"}}`, pass, "no server was checked"},
		{serverLine("a", "pass", 0), VerifyOptions{RequireWhole: true}, "--require-whole"},
	} {
		evidence := signText(t, Options{AllowPartial: true, Selection: cli.Selection{AllowEmpty: true}}, c.input).expect(t, 0, "")
		verifyText(t, VerifyOptions{}, evidence).expect(t, 0, "")
		verifyText(t, c.opts, evidence).expect(t, min(1, len(c.failure)), c.failure)
	}
	for _, age := range []string{"7", "0s", "-1d", "1d-1h", "d", "1h2d", "soon"} {
		verifyText(t, VerifyOptions{MaxAge: age}, "").expect(t, 2, "--max-age")
	}
}

func TestSubjects(t *testing.T) {
	withKeys(t)
	shell(t, "mkdir dist; echo one > dist/one; echo two > dist/two; cp dist/one renamed; cp dist/two one; echo other > other")
	writeFile(t, ".mcp.json", configText)
	evidence := signText(t, Options{Subjects: []string{"dist/one", "dist/two"}}, capture("pass")).expect(t, 0, "")
	verify := func(files ...string) result { return verifyText(t, VerifyOptions{Subjects: files}, evidence) }
	verify("dist/one", "dist/two", "renamed", ".mcp.json").expect(t, 0, "")
	verify("one").expect(t, 1, "--subject: one has changed")
	verify("dist/one", "other").expect(t, 1, "--subject: other is not among")
	verify("absent").expect(t, 2, "--subject: open absent")
}

func TestEachFileAndEachFailedCheckIsReported(t *testing.T) {
	withKeys(t)
	writeFile(t, "good", signText(t, Options{}, beginLine+serverLine("a", "pass", 0)+endLine("pass", "")).expect(t, 0, ""))
	writeFile(t, "bad", signText(t, Options{}, capture("fail")).expect(t, 1, ""))
	got := verifyText(t, VerifyOptions{Files: []string{"bad", "good"}, RequirePass: true, MaxAge: "30m"}, "")
	if out := got.expect(t, 1, "bad: --require-pass: the gate failed\nbad: --max-age"); len(lines(out)) != 1 || !strings.HasPrefix(out, "good: verified") {
		t.Errorf("got %s", out)
	}
}

func TestRequireCoverage(t *testing.T) {
	withKeys(t)
	const probed = `"probe":{"legacy":{"handshake":{"status":200,"reply":"result"},"revision":"2025-11-25","complete":true}}`
	run := func(members, summary string) string {
		return beginLine + `{"v":1,"kind":"server","name":"a","plan":{"transport":"http","url":"https://a.example.com"},` + members + "}\n" + endLine("pass", summary)
	}
	const passed = `"score":{"status":"pass","gate":"pass"}`
	for message, input := range map[string]string{
		"":                        run(probed+`,"stream":{"get":{"status":405}},`+passed, ""),
		"not checked: the stream": run(probed+","+passed, ""),
		"behind the sign-in":      run(`"score":{"status":"pass","gate":"pass","gaps":["sign-in"]}`, ""),
		"plan-only":               run(passed, `,"planOnly":true`),
	} {
		evidence := signText(t, Options{}, input).expect(t, 0, "")
		verifyText(t, VerifyOptions{}, evidence).expect(t, 0, "")
		verifyText(t, VerifyOptions{RequireCoverage: true}, evidence).expect(t, min(len(message), 1), message)
	}
}
