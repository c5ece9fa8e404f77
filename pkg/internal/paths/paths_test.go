package paths

import (
	"os"
	"slices"
	"testing"
)

func TestSplitAtRoot(t *testing.T) {
	for value, want := range map[string][]string{
		"/x/app":                   {"", ""},
		"--in=/x/app/a:/x/app/b":   {"--in=", "/a:", "/b"},
		"file:///x/app/a":          {"file://", "/a"},
		"/x/app-data/a /y/x/app/b": {"/x/app-data/a /y/x/app/b"},
	} {
		if got := SplitAtRoot(value, "/x/app"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", value, got, want)
		}
	}
}

func TestWithinFollowsLinks(t *testing.T) {
	root := t.TempDir()
	for name, target := range map[string]string{"out": "..", "in": "absent/file"} {
		if err := os.Symlink(target, root+"/"+name); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]bool{"": true, "/in": true, "/a/../b": true, "/out/other": false, "/..": false, "-data": false} {
		if got := Within(root, root+path); got != want {
			t.Errorf("root%s: got %t", path, got)
		}
	}
}
