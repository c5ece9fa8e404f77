package e2e

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// The samples are never made anew: they stand for what users have stored.
func sample(name string) string { return filepath.Join(testkit.Root(), "testdata", "format-1", name) }

func TestStoredCaptureDecodesWhole(t *testing.T) {
	file, err := os.Open(sample("capture.ndjson"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoded := 0
	for reader := record.NewReader(file, "capture"); ; {
		rec, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if rec.Kind != record.KindServer {
			continue
		}
		server, err := rec.Server()
		if err != nil {
			t.Fatal(err)
		}
		rec.Delete("v", "kind")
		again, _ := json.Marshal(server)
		want, _ := jq.Decode(rec.AppendJSON(nil))
		if got, _ := jq.Decode(again); !reflect.DeepEqual(got, want) {
			t.Errorf("%s lost a member:\n%s", server.Name, again)
		}
		decoded++
	}
	if decoded == 0 {
		t.Error("the sample holds no server")
	}
}

func fingerprints(server gjson.Result) (all []string) {
	for _, fingerprint := range server.Get("score.findings.#.fingerprint").Array() {
		all = append(all, fingerprint.Str)
	}
	slices.Sort(all)
	return all
}

func TestStoredStreamsStillWork(t *testing.T) {
	stored, err := os.ReadFile(sample("capture.ndjson"))
	if err != nil {
		t.Fatal(err)
	}
	env := []string{"CAPTURE=" + sample("capture.ndjson"), "PLAN=" + sample("plan.ndjson")}
	before, after := servers(t, string(stored)), servers(t, testkit.Shell(t, `score --baseline "$CAPTURE" "$CAPTURE"`, env...).Stdout)
	for i, server := range before {
		if len(after) != len(before) || !slices.Equal(fingerprints(server), fingerprints(after[i])) ||
			server.Get("score.status").Str != after[i].Get("score.status").Str || strings.Contains(after[i].Raw, `"baseline":"new"`) {
			t.Fatalf("%s is scored differently: %s", server.Get("name"), after)
		}
	}
	// Without consent, probe checks the approval and contacts nothing.
	result := testkit.Shell(t, `render "$CAPTURE" >/dev/null; echo $?; render "$PLAN" >/dev/null; echo $?
		probe --approved-plan "$PLAN" "$PLAN" >/dev/null; echo $?`, env...)
	if result.Stdout != "1\n0\n0\n" {
		t.Error(result)
	}
}
