// Package testkit builds and runs the real programs, and real SDK servers, for tests.
package testkit

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
	"testing"
)

// Root is the top folder of the checkout.
func Root() string { return root }

// root is found before any test can change the working folder.
var root = func() string {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	return "" // a test program that acts as a server runs elsewhere, and builds nothing
}()

// buildEnv is taken before any test can change HOME, where go keeps its modules.
var buildEnv = os.Environ()

// Bin returns a folder that holds the six programs and the wrapper, built from
// the current source. Under go test -race the programs detect races too.
func Bin(t testing.TB) string {
	t.Helper()
	return must(t, programs)
}

var programs = sync.OnceValues(func() (string, error) {
	name, args := "programs", []string{"./cmd/..."}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		name, args = "race", []string{"-race", "./cmd/..."}
		// The detector would otherwise hold every program for a second at exit.
		os.Setenv("GORACE", "atexit_sleep_ms=0 "+os.Getenv("GORACE"))
	}
	dependOn("go.mod", "go.sum", "Makefile", "cmd", "pkg", "scripts")
	return inOutputDir(name, func(dir string) error {
		if err := goBuild(root, dir, nil, args...); err != nil {
			return err
		}
		return copyWrapper(dir)
	})
})

// inOutputDir runs build on a folder under bin/. The folder outlives the test,
// so that go build can skip what is current; the lock orders the test binaries
// of packages that run side by side.
func inOutputDir(name string, build func(dir string) error) (string, error) {
	dir := filepath.Join(root, "bin", ".test", name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock, err := os.Open(dir)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	return dir, build(dir)
}

func goBuild(module, dir string, env []string, args ...string) error {
	cmd := exec.Command("go", append([]string{"build", "-buildvcs=false", "-o", dir + "/"}, args...)...)
	cmd.Dir, cmd.Env = module, slices.Concat(buildEnv, env)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build in %s: %w\n%s", module, err, output)
	}
	return nil
}

func copyWrapper(dir string) error {
	script, err := os.ReadFile(filepath.Join(root, "scripts", "mcplumb"))
	if err != nil {
		return err
	}
	target := filepath.Join(dir, "mcplumb")
	if old, _ := os.ReadFile(target); bytes.Equal(old, script) {
		return nil
	}
	// A child forked while the file is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(target+".new", script, 0o755); err != nil {
		return err
	}
	return os.Rename(target+".new", target)
}

// dependOn lists the paths, because go test keys a cached result on the files
// that the test itself looked at, not on those that a child process read.
func dependOn(paths ...string) {
	for _, path := range paths {
		_ = filepath.WalkDir(filepath.Join(root, path), func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "node_modules" {
				return filepath.SkipDir
			}
			return nil
		})
	}
}

func must(t testing.TB, build func() (string, error)) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}
