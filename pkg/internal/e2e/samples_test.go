package e2e

import (
	"bytes"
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

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// The samples are never made anew: they stand for what users have stored.
func sample(name string) string { return filepath.Join(testkit.Root(), "testdata", "format-1", name) }

// storedStreams lists the captures, plans, baselines and evidence of every release.
func storedStreams(t *testing.T) (paths []string) {
	for _, folder := range []string{"format-1", "released", "released/e9d5d1d"} {
		found, _ := filepath.Glob(filepath.Join(testkit.Root(), "testdata", folder, "*.ndjson"))
		if len(found) == 0 {
			t.Fatalf("testdata/%s holds no stream", folder)
		}
		paths = append(paths, found...)
	}
	return paths
}

func TestStoredRecordsDecodeWhole(t *testing.T) {
	for _, path := range storedStreams(t) {
		stored, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for reader := record.NewReader(bytes.NewReader(stored), path); ; {
			rec, err := reader.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			var decoded any
			switch rec.Kind {
			case record.KindServer:
				decoded, err = rec.Server()
			case record.KindSource:
				decoded, err = rec.Source()
			case record.KindEnd:
				decoded, err = rec.End()
			default:
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			rec.Delete("v", "kind")
			again, _ := json.Marshal(decoded)
			if member := lostMember(gjson.ParseBytes(rec.AppendJSON(nil)), gjson.ParseBytes(again)); member != "" {
				t.Errorf("%s:%d: %s is lost or changed", path, rec.Line, member)
			}
		}
	}
}

// lostMember gives the path of a stored value that the other JSON lacks, or "".
func lostMember(stored, other gjson.Result) (path string) {
	if stored.Type != gjson.JSON || other.Type != gjson.JSON {
		if !other.Exists() || !reflect.DeepEqual(stored.Value(), other.Value()) {
			return "=" + stored.Raw
		}
		return ""
	}
	stored.ForEach(func(key, value gjson.Result) bool {
		if inner := lostMember(value, other.Get(gjson.Escape(key.String()))); inner != "" {
			path = "." + key.String() + inner
		}
		return path == ""
	})
	return path
}

func TestStoredStreamsRenderAndScore(t *testing.T) {
	for _, path := range storedStreams(t) {
		const open = `for format in text markdown json; do render --format $format "$STORED" >/dev/null; echo $?; done
			score --plan-only "$STORED" >/dev/null; echo $?`
		if result := testkit.Shell(t, open, "STORED="+path); strings.Trim(result.Stdout, "01\n") != "" {
			t.Errorf("%s: %v", path, result)
		}
	}
}

// A finding that was stored keeps its fingerprint, on which baselines and waivers depend.
func TestStoredCaptureIsItsOwnBaseline(t *testing.T) {
	path := filepath.Join(testkit.Root(), "testdata/released/e9d5d1d/capture.ndjson")
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, after := servers(t, string(stored)), servers(t, testkit.Shell(t, `score --baseline "$CAPTURE" "$CAPTURE"`, "CAPTURE="+path).Stdout)
	if len(before) == 0 || len(after) != len(before) {
		t.Fatalf("%d servers became %d", len(before), len(after))
	}
	for i, server := range before {
		for _, finding := range server.Get("score.findings").Array() {
			if !slices.Contains(fingerprints(after[i]), finding.Get("fingerprint").Str) {
				t.Errorf("%s has lost %s, or its fingerprint", server.Get("name"), finding.Get("id"))
			}
		}
		if drift := after[i].Get("score.drift.0"); drift.Exists() {
			t.Errorf("%s has drifted from itself: %s", server.Get("name"), drift)
		}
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
	// The approval lapses for its five remote servers, and only because of redirects.
	result := testkit.Shell(t, `render "$CAPTURE" >/dev/null; echo $?; render "$PLAN" >/dev/null; echo $?
		probe --approved-plan "$PLAN" "$PLAN" >/dev/null; echo $?`, env...)
	if result.Stdout != "1\n0\n2\n" || strings.Count(result.Stderr, "307 or 308") != 5 || strings.Contains(result.Stderr, " changed:") {
		t.Error(result)
	}
}
