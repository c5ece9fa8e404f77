package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	info, statErr := os.Stat(path)
	must(t, err, statErr)
	if string(data) != content || info.Mode().Perm() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, data, info.Mode(), content, mode)
	}
}

func enter(t *testing.T) {
	t.Chdir(t.TempDir())
	old := syscall.Umask(0o022)
	t.Cleanup(func() { syscall.Umask(old) })
}

func TestAnInputIsRefusedByAnyPath(t *testing.T) {
	enter(t)
	must(t, os.WriteFile("in", []byte("mine"), 0o644), os.Symlink("in", "soft"), os.Link("in", "hard"), os.Symlink(".", "here"))
	for _, path := range []string{"in", "./in", "soft", "hard", "here/in"} {
		file := File{Path: path}
		file.Inputs.Add("in")
		if err := file.WriteBytes(nil); !errors.Is(err, ErrIsInput) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if err := (File{Path: "in", MustBeNew: true}).WriteBytes(nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
	for _, file := range []File{{Path: "missing/../in"}, {Path: "missing/../in", MustBeNew: true, MakeFolder: true}} {
		if err := file.WriteBytes(nil); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("through a missing folder: got %v", err)
		}
	}
	expect(t, "in", "mine", 0o644)
}

func TestModesAndLinks(t *testing.T) {
	enter(t)
	must(t, os.WriteFile("old", nil, 0o640), os.Symlink("old", "link"), os.Symlink("absent", "dangling"), os.WriteFile("private", nil, 0o600))
	for _, file := range []File{{Path: "link"}, {Path: "dangling"}, {Path: "a/b/copy", Sources: []string{"private"}, MakeFolder: true}} {
		must(t, file.WriteBytes([]byte("new")))
	}
	expect(t, "old", "new", 0o640)
	expect(t, "absent", "new", 0o644)
	expect(t, "a/b/copy", "new", 0o600)
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	enter(t)
	must(t, os.WriteFile("old", []byte("old"), 0o644))
	for _, path := range []string{"old", "new"} {
		err := File{Path: path}.Write(func(w io.Writer) error {
			_, _ = io.WriteString(w, "half")
			return io.ErrUnexpectedEOF
		})
		if entries, _ := os.ReadDir("."); err != io.ErrUnexpectedEOF || len(entries) != 1 {
			t.Errorf("%s: got %v, and %v", path, err, entries)
		}
	}
	expect(t, "old", "old", 0o644)
}

func TestNoUpdateIsLost(t *testing.T) {
	enter(t)
	var writers sync.WaitGroup
	for range 12 {
		writers.Go(func() {
			if err := (File{Path: "list"}).Update(func(old []byte) ([]byte, error) { return append(old, 'x'), nil }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expect(t, "list", "xxxxxxxxxxxx", 0o644)
}
