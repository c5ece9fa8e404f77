package render

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/paths"
)

// checkOutput refuses to overwrite an input with its report.
func checkOutput(path string, files []string, stdin io.Reader) error {
	var inputs paths.FileSet
	inputs.Add(files...)
	inputs.AddStream(stdin)
	if inputs.Contains(path) {
		return fmt.Errorf("--output %s is also the input; name another file", path)
	}
	return nil
}

// writeOutput sends what write produces to the file at path, or else to stdout.
func writeOutput(path string, stdout io.Writer, write func(*bufio.Writer) error) error {
	fill := func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 64<<10)
		err := write(buffer)
		if flushErr := buffer.Flush(); flushErr != nil {
			return flushErr
		}
		return err
	}
	if path == "" || path == "-" || path == "/dev/stdout" {
		return fill(stdout)
	}
	store := replaceFile
	if isDevice(path) {
		store = appendToDevice
	}
	err := store(path, fill)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok { // it may name the temporary file
		return fmt.Errorf("cannot write %s: %w", path, pathErr.Err)
	}
	return err
}

// isDevice reports whether path is something that a rename must not replace.
func isDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}

func appendToDevice(path string, fill func(io.Writer) error) error {
	device, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(fill(device), device.Close())
}

// replaceFile leaves either the old file or the whole new one, with the old one's mode.
func replaceFile(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Unlike os.CreateTemp, this follows the umask, so that a collector can read the file.
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".render-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	discard := func() { _ = os.Remove(draft.Name()) }
	defer discard()
	defer cli.BeforeForcedExit(discard)()
	if old, statErr := os.Stat(path); statErr == nil {
		err = draft.Chmod(old.Mode().Perm())
	}
	if err := errors.Join(err, fill(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
