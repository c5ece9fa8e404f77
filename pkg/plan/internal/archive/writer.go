package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
)

const maxDepth = 64

var (
	errTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MiB", maxBytes>>20)
	errTooMany  = fmt.Errorf("it holds more entries than the limit of %d", maxEntries)
	errEscapes  = errors.New("its path leads outside the archive")
	errLinksOut = errors.New("it is a link that leads outside the archive")

	driveLetter = text.Pattern(`^[A-Za-z]:`)
)

// entry is a member of either kind of archive.
type entry struct {
	name    string
	mode    fs.FileMode
	size    int64
	content io.Reader
	// target is where a link leads.
	target   string
	hardLink bool
}

type writer struct {
	ctx  context.Context
	root *os.Root
	// room is how many more bytes may be written.
	room    int64
	entries int
	folders map[string]bool
	// links are made last, so that no entry is written through one.
	links []entry
}

func (w *writer) write(e entry) error {
	w.entries, w.room = w.entries+1, w.room-e.size
	switch {
	case w.ctx.Err() != nil:
		return errors.New("interrupted")
	case w.entries > maxEntries:
		return errTooMany
	case w.room < 0:
		return errTooLarge
	}
	return refusal(e, w.create(e))
}

func refusal(e entry, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrExist) {
		err = errors.New("another entry has the same path, so installers may differ on which they keep")
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("the entry %q is refused: %w", text.Bounded(e.name, 200), err)
}

// localPath takes a backslash for a separator, as an installer on Windows does.
func localPath(name string) (string, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	elements := strings.Split(name, "/")
	switch {
	case strings.HasPrefix(name, "/") || driveLetter().MatchString(name) || slices.Contains(elements, ".."):
		return "", errEscapes
	case len(elements) > maxDepth:
		return "", fmt.Errorf("it lies deeper than the limit of %d folders", maxDepth)
	}
	return filepath.Clean(name), nil
}

func (w *writer) create(e entry) error {
	path, err := localPath(e.name)
	if err != nil {
		return err
	}
	if e.mode.IsDir() || strings.HasSuffix(e.name, `\`) {
		return w.makeFolder(path)
	}
	if err := w.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	switch {
	case e.hardLink:
		target, err := localPath(e.target)
		if err != nil {
			return errLinksOut
		}
		return w.root.Link(target, path)
	case e.mode&fs.ModeSymlink != 0:
		if filepath.IsAbs(e.target) || !filepath.IsLocal(filepath.Join(filepath.Dir(path), e.target)) {
			return errLinksOut
		}
		w.links = append(w.links, entry{name: path, target: e.target})
		return nil
	case !e.mode.IsRegular():
		return errors.New("it is a device or a pipe")
	}
	file, err := w.root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, e.content)
	if _, isOurs := errors.AsType[*fs.PathError](err); err != nil && !isOurs {
		err = damaged(err)
	}
	return cmp.Or(err, file.Close())
}

// makeFolder bounds the folders that entries only imply, too.
func (w *writer) makeFolder(path string) error {
	if w.folders[path] || path == "." {
		return nil
	}
	if err := w.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if w.folders[path] = true; len(w.folders) > maxEntries {
		return errTooMany
	}
	return w.root.Mkdir(path, 0o700)
}

// makeLinks checks again once all are there, since one link can lead out by way of another.
func (w *writer) makeLinks() error {
	for _, link := range w.links {
		if err := w.root.Symlink(link.target, link.name); err != nil {
			return refusal(link, err)
		}
	}
	for _, link := range w.links {
		if !paths.Within(w.root.Name(), filepath.Join(w.root.Name(), link.name)) {
			return refusal(link, errLinksOut)
		}
	}
	return nil
}
