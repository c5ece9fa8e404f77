package sign

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/record"
)

const (
	beginLine  = `{"v":1,"kind":"begin"}` + "\n"
	configText = `{"mcpServers":{}}`
)

var sourceLine = `{"v":1,"kind":"source","path":".mcp.json","digest":"` + record.Digest([]byte(configText)) + `"}` + "\n"

func serverLine(name, gate string, age time.Duration) string {
	return fmt.Sprintf(`{"v":1,"kind":"server","name":%q,"plan":{"transport":"http","digest":"d%[1]s"},"probe":{"observedAt":%[3]q,"ms":1.5},`+
		`"score":{"status":%[2]q,"gate":%[2]q,"findings":[]},"ticket":{"nanos":9007199254740993,"note":"é\ufffd<"}}`+"\n",
		name, gate, time.Now().Add(-age).UTC().Format(time.RFC3339))
}

func endLine(gate, moreSummary string) string {
	return fmt.Sprintf(`{"v":1,"kind":"end","complete":true,"partial":false,"summary":{"status":%[1]q,"gate":%[1]q,"servers":{"total":1,%[1]q:1}%s}}`+"\n", gate, moreSummary)
}

// capture is a scored run of one server, observed an hour ago.
func capture(gate string) string {
	return beginLine + sourceLine + serverLine("docs", gate, time.Hour) + endLine(gate, `,"policy":{"name":"team"},"later":1`)
}

// withKeys moves to an empty folder that holds the Ed25519 pair a.key and a.pub.
func withKeys(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := generatePair("ed25519", "a", io.Discard); err != nil {
		t.Fatal(err)
	}
}

type result struct {
	stdout, stderr string
	code           int
}

func conclude(stdout, stderr *bytes.Buffer, err error) result {
	if err == nil {
		return result{stdout.String(), stderr.String(), 0}
	}
	r := result{stdout.String(), stderr.String() + err.Error(), 2}
	if errors.Is(err, record.ErrGateFailed) {
		r.code = 1
	}
	return r
}

func signText(t *testing.T, opts Options, input string) result {
	var stdout, stderr bytes.Buffer
	if opts.Key+opts.PEMEnv+opts.KeyEnv == "" {
		opts.Key = "a.key"
	}
	return conclude(&stdout, &stderr, Run(t.Context(), opts, strings.NewReader(input), &stdout, &stderr))
}

func verifyText(t *testing.T, opts VerifyOptions, input string) result {
	var stdout, stderr bytes.Buffer
	if opts.Key+opts.PEMEnv+opts.KeyEnv == "" {
		opts.Key = "a.pub"
	}
	return conclude(&stdout, &stderr, Verify(t.Context(), opts, strings.NewReader(input), &stdout, &stderr))
}

// expect checks the exit code and a part of the messages, and returns the output.
func (r result) expect(t *testing.T, code int, message string) string {
	t.Helper()
	if r.code != code || !strings.Contains(r.stderr, message) {
		t.Fatalf("got exit %d and %q, want exit %d and %q", r.code, r.stderr, code, message)
	}
	return r.stdout
}

func lines(stream string) []string { return strings.Split(strings.TrimSuffix(stream, "\n"), "\n") }

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func envelopeOf(t *testing.T, evidence string) record.Envelope {
	t.Helper()
	all := lines(evidence)
	return decode[record.Attestation](t, all[len(all)-1]).Envelope
}

func statementOf(t *testing.T, evidence string) statement {
	t.Helper()
	return decode[statement](t, string(envelopeOf(t, evidence).Payload))
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func shell(t *testing.T, script string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}
