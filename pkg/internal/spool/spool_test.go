package spool

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTextsComeBackWithOrWithoutAFile(t *testing.T) {
	writable := t.TempDir()
	for _, dir := range []string{writable, filepath.Join(writable, "missing")} {
		t.Setenv("TMPDIR", dir)
		var s Spool
		text := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, memory/3) }
		var entries []Entry
		for i := range 7 {
			entries = append(entries, s.Add(text(i)))
		}
		for i, entry := range entries {
			if got, err := s.Read(entry); err != nil || !bytes.Equal(got, text(i)) {
				t.Errorf("%s: text %d differs: %v", dir, i, err)
			}
		}
		if left, _ := os.ReadDir(writable); len(left) > 0 || (s.file != nil) != (dir == writable) {
			t.Errorf("%s: file %v, left behind %v", dir, s.file, left)
		}
		s.Close()
	}
}
