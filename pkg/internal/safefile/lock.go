package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"mcplumb/pkg/internal/paths"
)

// Locked is a file that no other mcplumb command can write.
type Locked struct {
	file File
	lock *flock.Flock
}

// Lock is Update in steps: lock, read the file, Replace it once, and Unlock.
//
// The lock is on the file itself, so that no lock file is left. While the file
// does not exist it is on the folder, and holds up other new files there.
func (f File) Lock() (*Locked, error) {
	if err := f.prepare(); err != nil {
		return nil, f.explain(err)
	}
	locked, err := f.lock()
	return locked, f.explain(err)
}

// Replace gives the file this content.
func (l *Locked) Replace(data []byte) error {
	draft, err := l.file.Begin()
	if err != nil {
		return err
	}
	defer draft.Discard()
	draft.locked = true
	if _, err := draft.Write(data); err != nil {
		return err
	}
	return draft.Commit()
}

// Unlock may be called more than once.
func (l *Locked) Unlock() { _ = l.lock.Unlock() }

func (f File) lock() (*Locked, error) {
	const patience, pause = time.Minute, 2 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	target := paths.Resolve(f.Path)
	for {
		path, access := lockFor(target)
		lock := flock.New(path, flock.SetFlag(access))
		if _, err := lock.TryLockContext(ctx, pause); errors.Is(err, context.DeadlineExceeded) {
			return nil, errors.New("another program has kept it locked for a minute")
		} else if errors.Is(err, fs.ErrNotExist) && path == target {
			continue
		} else if err != nil {
			return nil, err
		}
		// Whoever had the lock before may have put a new file under the name.
		path, _ = lockFor(target)
		held, heldErr := lock.Stat()
		current, err := os.Stat(path)
		if heldErr == nil && err == nil && os.SameFile(held, current) {
			return &Locked{f, lock}, nil
		}
		_ = lock.Unlock()
	}
}

// lockFor tells what to lock, and how to open it. NFS locks only a file that is open for writing.
func lockFor(target string) (path string, access int) {
	if !paths.Exists(target) {
		return filepath.Dir(target), os.O_RDONLY
	}
	return target, os.O_RDWR
}
