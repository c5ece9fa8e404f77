package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/git"
	"mcplumb/pkg/internal/text"
)

const (
	hookMark = "\n# Written by mcplumb init hooks.\n"
	// keptSuffix ends the name of a hook that was there before, and that ours runs first.
	keptSuffix = ".before-mcplumb"
)

var hooks = []string{"pre-commit", "pre-push"}

// Hooks writes git hooks that check what is about to be committed or pushed.
func (p Project) Hooks(ctx context.Context) error {
	folder, err := p.hookFolder(ctx)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// A hook names the wrapper by its path, since an editor's git may have another PATH.
	wrapper := strings.ReplaceAll(filepath.Join(filepath.Dir(self), "mcplumb"), "'", `'\''`)
	var files []file
	var foreign []string
	for _, hook := range hooks {
		files = append(files, file{hook, fill("hook.tmpl", "@WRAPPER@", wrapper) + fill(hook+".tmpl"), 0o777})
		switch path := filepath.Join(folder, hook); {
		case !exists(path) || isOwnHook(path):
		case !p.Force:
			return fmt.Errorf("%s exists; with --force it is kept, and runs before mcplumb", path)
		case exists(path + keptSuffix):
			return fmt.Errorf("%s exists too; merge the two by hand", path+keptSuffix)
		default:
			foreign = append(foreign, path)
		}
	}
	for _, path := range foreign {
		if err := os.Rename(path, path+keptSuffix); err != nil {
			return err
		}
	}
	return Project{Folder: folder, Force: true, Streams: p.Streams}.write(files...)
}

// RemoveHooks puts back the hooks that were there before.
func (p Project) RemoveHooks(ctx context.Context) error {
	folder, err := p.hookFolder(ctx)
	if err != nil {
		return err
	}
	for _, hook := range hooks {
		path := filepath.Join(folder, hook)
		if !isOwnHook(path) {
			continue
		}
		err := os.Rename(path+keptSuffix, path)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
		fmt.Fprintln(p.Streams.Out, "removed", text.Plain(path))
	}
	return nil
}

func (p Project) hookFolder(ctx context.Context) (string, error) {
	return git.Output(ctx, p.Folder, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isOwnHook(path string) bool {
	content, _ := os.ReadFile(path)
	return strings.Contains(string(content), hookMark)
}
