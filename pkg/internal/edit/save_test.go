package edit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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

func TestSaveKeepsLinkAndModeAndEarlierBackups(t *testing.T) {
	target := open(t, "real.json", `{"a": 1}`).Name
	link := filepath.Join(t.TempDir(), "link.json")
	must(t, os.Symlink(target, link))
	must(t, os.Chmod(target, 0o640))
	f, err := Open(link)
	must(t, err)
	for _, c := range []struct{ value, backup, held string }{{"2", ".bak", `{"a": 1}`}, {"3", ".bak.2", `{"a": 2}`}} {
		must(t, f.Apply(Set(Path{"a"}, Literal(c.value))))
		backup, err := f.SaveWithBackup()
		must(t, err)
		if backup != link+c.backup || content(t, backup) != c.held {
			t.Errorf("the backup %s holds %s", backup, content(t, backup))
		}
	}
	for _, name := range []string{target, link + ".bak"} {
		if info, err := os.Stat(name); err != nil || info.Mode() != 0o640 {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
	if _, err := os.Readlink(link); err != nil || content(t, target) != `{"a": 3}` {
		t.Errorf("the link gives %v, and its target holds %s", err, content(t, target))
	}
}

func TestSaveKeepsUTF16(t *testing.T) {
	wide := func(s string) string { return "\xff\xfe" + strings.Join(strings.Split(s, ""), "\x00") + "\x00" }
	f := open(t, "a.yaml", wide("a: 1\r\n"))
	must(t, f.Apply(Set(Path{"b"}, x)))
	must(t, f.Save())
	if got := content(t, f.Name); got != wide("a: 1\r\nb: x\r\n") {
		t.Errorf("got %q", got)
	}
}

func TestSaveRefusesAFileThatChangedMeanwhile(t *testing.T) {
	f := open(t, "a.json", `{"a": 1}`)
	must(t, f.Apply(Set(Path{"a"}, x)))
	must(t, os.WriteFile(f.Name, []byte(`{"theirs": 1}`), 0o644))
	if _, err := f.SaveWithBackup(); err == nil || content(t, f.Name) != `{"theirs": 1}` {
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
