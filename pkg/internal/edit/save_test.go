package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcplumb/pkg/internal/safefile"
)

func content(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSaveKeepsUTF16(t *testing.T) {
	wide := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	f := open(t, "a.yaml", wide("a: 1\r\n"))
	must(t, f.Apply(Set(Path{"b"}, x)))
	must(t, f.Save(safefile.File{}))
	if got := content(t, f.Name); got != wide("a: 1\r\nb: x\r\n") {
		t.Errorf("got %q", got)
	}
}

func TestSaveRefusesAFileThatChangedMeanwhile(t *testing.T) {
	f := open(t, "a.json", `{"a": 1}`)
	must(t, f.Apply(Set(Path{"a"}, x)))
	must(t, os.WriteFile(f.Name, []byte(`{"theirs": 1}`), 0o644))
	if err := f.Save(safefile.File{}); err == nil || content(t, f.Name) != `{"theirs": 1}` {
		t.Errorf("error %v, and the file holds %s", err, content(t, f.Name))
	}
}

func TestOpenRefusesTextThatSavingWouldDamage(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.yaml")
	for _, raw := range []string{"a: caf\xe9\n", "\ufeffa: caf\xe9\n"} {
		must(t, os.WriteFile(name, []byte(raw), 0o644))
		if _, err := Open(name); err == nil || !strings.Contains(err.Error(), "UTF-8") {
			t.Errorf("%q: %v", raw, err)
		}
	}
}
