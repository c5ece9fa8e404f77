// Package safefile is how every command writes a file. A reader sees the old
// content or the whole new one, and no input of the run is ever replaced.
package safefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"mcplumb/pkg/internal/paths"
)

// ErrIsInput is the cause given for an output that is one of the run's inputs.
var ErrIsInput = errors.New("it is also an input; name another file")

// File is a file to write. One that exists keeps its mode and owner, and a
// symbolic link stays while its target is written. A device or pipe is appended to.
type File struct {
	Path string
	// Inputs are the files that the run reads. Path may not lead to one.
	Inputs paths.FileSet
	// Mode is the mode of a new file, before the umask. Zero means 0666.
	Mode fs.FileMode
	// Sources are the files that the content is copied from. A new file is no more open than any of them.
	Sources []string
	// MakeFolder creates the missing folders above Path.
	MakeFolder bool
	// MustBeNew refuses a Path that exists, with an error that is fs.ErrExist.
	MustBeNew bool
}

// Check finds what would stop a write, so that a run can fail before it does any work.
func (f File) Check() error { return f.explain(f.check()) }

// WriteBytes gives the file this content.
func (f File) WriteBytes(data []byte) error {
	return f.Write(func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write gives the file what fill writes. If fill fails, the file stays as it was.
func (f File) Write(fill func(io.Writer) error) error {
	draft, err := f.Begin()
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := fill(draft); err != nil {
		return err
	}
	return draft.Commit()
}

// Update replaces the content with what change makes of it, and keeps other writers out meanwhile.
// change gets nil for a file that does not exist, and returns nil to leave the file alone.
func (f File) Update(change func(old []byte) ([]byte, error)) error {
	locked, err := f.Lock()
	if err != nil {
		return err
	}
	defer locked.Unlock()
	old, err := os.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := change(old)
	if err != nil || data == nil {
		return err
	}
	return locked.Replace(data)
}

func (f File) check() error {
	if _, err := os.Lstat(f.Path); err == nil && f.MustBeNew {
		return syscall.EEXIST
	}
	_, targetErr := os.Stat(paths.Resolve(f.Path))
	info, err := os.Stat(f.Path)
	switch {
	case err != nil && targetErr == nil:
		return err // missing/../file would reach a file that no guard has seen
	case f.Inputs.Contains(f.Path):
		return ErrIsInput
	case err == nil && info.IsDir(), strings.HasSuffix(f.Path, "/"):
		return syscall.EISDIR
	case f.isDevice():
		return nil
	case err == nil:
		// A rename would override a read-only file.
		if err := writable(f.Path); err != nil {
			return err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	folder := filepath.Dir(paths.Resolve(f.Path))
	for f.MakeFolder && errors.Is(writable(folder), fs.ErrNotExist) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return writable(folder)
}

func writable(path string) error {
	const mayWrite = 2
	return syscall.Access(path, mayWrite)
}

// prepare checks the file, and makes its folder.
func (f File) prepare() error {
	if err := f.check(); err != nil || !f.MakeFolder {
		return err
	}
	// The folder of a private file is private too.
	readers := f.newMode() & 0o044
	return os.MkdirAll(filepath.Dir(paths.Resolve(f.Path)), 0o700|f.newMode()&0o066|readers>>2)
}

// isDevice reports whether Path is something that a rename must not replace.
func (f File) isDevice() bool {
	info, err := os.Stat(f.Path)
	return err == nil && !info.Mode().IsRegular() || f.Path == "/dev/stdout" || f.Path == "/dev/stderr" || strings.HasPrefix(f.Path, "/dev/fd/")
}

func (f File) newMode() fs.FileMode {
	mode := f.Mode
	if mode == 0 {
		mode = 0o666
	}
	for _, source := range f.Sources {
		mode &= 0o700 | openness(source)
	}
	return mode
}

// openness is what the group and others may do with a file, given the folders that they must pass to reach it.
func openness(path string) fs.FileMode {
	info, err := os.Stat(path)
	if err != nil {
		return 0o077
	}
	open := info.Mode() & 0o077
	for _, folder := range paths.Upward(paths.Resolve(path))[1:] {
		if info, err := os.Stat(folder); err == nil && info.Mode()&0o001 == 0 {
			open &^= 0o007
			if info.Mode()&0o010 == 0 {
				return 0
			}
		}
	}
	return open
}

// explain names the file as the user gave it, in place of a draft's name.
func (f File) explain(err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", f.Path, err)
}
