package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// buildRelease builds the programs of the baseline commit as make build does.
func (b *bench) buildRelease() (bin string, err error) {
	source := filepath.Join(b.dir, "release")
	if err := os.Mkdir(source, 0o755); err != nil {
		return "", err
	}
	if _, err := (pipeline{commands: [][]string{{"git", "archive", b.Release}, {"tar", "-x", "-C", source}}}).run(); err != nil {
		return "", fmt.Errorf("commit %s is not in this checkout: %w", b.Release, err)
	}
	bin = filepath.Join(source, "bin")
	return bin, goBuild(source, bin+"/", "./cmd/...")
}

func goBuild(module, output, packages string) error {
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", output, packages)
	build.Dir, build.Env, build.Stderr = module, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

// release is b with the programs of the baseline commit.
func (b *bench) release() (*bench, error) {
	old := *b
	var err error
	old.Bin, err = b.released()
	return &old, err
}
