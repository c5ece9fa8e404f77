package score

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func TestSummaryMergesServers(t *testing.T) {
	got := run(t, Options{}, captureOf(healthy("a"), healthy("b", streamCloses), healthy("c", badSession), healthy("d", disabled))).expect(t, 1)
	summary := got.end.Summary
	card := summary.Scorecard
	if summary.Status != "fail" || summary.Servers != (record.Tally{Total: 4, Pass: 1, Warn: 1, Fail: 1, Skipped: 1}) ||
		summary.Findings.Fail != 1 || summary.Findings.Warn != 1 || summary.Now != "" ||
		card.Session != record.SessionInvalid || card.Transport != "pass" || card.Reliability.GetSSE != "warn" {
		t.Errorf("got %+v and %+v", summary, card)
	}
}

func TestScoringAgainReplacesOnlyWhatScoreWrote(t *testing.T) {
	const note, extra = `{"v":1,"kind":"note","score":null,"n":9007199254740993}` + "\n", `"ticket":{"b":1.50,"a":2},`
	input := frame(note + strings.Replace(testkit.Unframed(healthy("a", streamCloses)), `"plan"`, extra+`"plan"`, 1))
	first := run(t, Options{}, input).expect(t, 0, note, extra)
	strict := run(t, Options{Policy: "security", Now: "2026-01-01"}, input).expect(t, 1)
	signed := strict.stdout + `{"v":1,"kind":"attestation","envelope":{}}`
	if again := run(t, Options{}, signed).expect(t, 0); again.stdout != first.stdout {
		t.Errorf("got %s, want %s", again.stdout, first.stdout)
	}
}

func TestCutStreamNeverPasses(t *testing.T) {
	whole := captureOf(healthy("a"), healthy("b"))
	for cut := range len(whole) - 1 {
		if cut%97 != 0 && whole[cut] != '\n' && whole[cut-1] != '\n' {
			continue
		}
		got := run(t, Options{ExitZero: true}, whole[:cut]).expect(t, 2)
		summary := got.end.Summary
		if got.end.Complete || summary.Gate != "fail" || summary.Status == "pass" || summary.Scorecard != nil && summary.Scorecard.Overall == "pass" {
			t.Fatalf("a cut at %d gives %s", cut, got.stdout)
		}
	}
}

func TestUnreadableServerIsKeptWithoutItsScore(t *testing.T) {
	const broken = `{"v":1,"kind":"server","name":"x","plan":{"transport":7}`
	got := run(t, Options{}, frame(broken+`,"score":{"gate":"pass"}}`+"\n"+testkit.Unframed(healthy("a"))))
	got.expect(t, 2, "stdin:2: .plan.transport has a value of the wrong type", broken+"}\n", `"complete":false`)
	if len(got.scores) != 1 || got.scores[0].Status != "pass" {
		t.Errorf("got %s", got.stdout)
	}
}

func fleet(size int) string {
	servers := make([]*record.Server, size)
	for i := range servers {
		if servers[i] = healthy(fmt.Sprint("s", i)); i%10 == 0 {
			streamCloses(servers[i])
		}
	}
	return captureOf(servers...)
}

func TestOrderIsKept(t *testing.T) {
	input := fleet(5 * window)
	got := slices.Collect(strings.Lines(run(t, Options{}, input).expect(t, 0).stdout))
	for i, want := range slices.Collect(strings.Lines(input))[:1+5*window] {
		if !strings.HasPrefix(got[i], strings.TrimSuffix(want, "}\n")) {
			t.Fatalf("line %d is %s", i+1, got[i])
		}
	}
}

func TestEachRecordIsWrittenBeforeTheNextArrives(t *testing.T) {
	stdin, feed := io.Pipe()
	output, stdout := io.Pipe()
	go func() { stdout.CloseWithError(Run(t.Context(), Options{}, stdin, stdout, io.Discard)) }()
	defer feed.Close()
	defer output.Close()
	lines := bufio.NewScanner(output)
	for _, name := range []string{"a", "b", "c"} {
		fmt.Fprint(feed, testkit.Unframed(healthy(name)))
		for !strings.Contains(lines.Text(), `"name":"`+name+`"`) {
			if !lines.Scan() {
				t.Fatalf("the output ended before %s: %v", name, lines.Err())
			}
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestWriteErrorDoesNotWaitForInput(t *testing.T) {
	stalled, feed := io.Pipe()
	defer feed.Close()
	stdin := io.MultiReader(strings.NewReader(testkit.Unframed(healthy("a"))), stalled)
	if err := Run(t.Context(), Options{ExitZero: true}, stdin, fullDisk{}, io.Discard); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkScore(b *testing.B) {
	input := fleet(5000)
	b.SetBytes(int64(len(input)))
	b.ReportAllocs()
	for b.Loop() {
		if err := Run(b.Context(), Options{}, strings.NewReader(input), io.Discard, io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
