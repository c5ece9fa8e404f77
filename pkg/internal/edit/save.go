package edit

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
)

// Save replaces the file in one step, and keeps its mode. A symbolic link stays, and its target is written.
func (t *Text) Save() error {
	_, err := t.save(false)
	return err
}

// SaveWithBackup first copies the file to NAME.bak, or to NAME.bak.2 and so on
// when that is taken. A new file has no backup.
func (t *Text) SaveWithBackup() (backup string, err error) { return t.save(t.exists) }

func (t *Text) save(withBackup bool) (backup string, err error) {
	defer func() {
		if err != nil {
			if cause, ok := errors.AsType[syscall.Errno](err); ok {
				err = cause // its path would be that of a temporary file
			}
			backup, err = "", fmt.Errorf("%s was left as it is: %w", t.Name, err)
		}
	}()
	absolute, err := filepath.Abs(t.Name)
	if err != nil {
		return "", err
	}
	target := paths.Real(absolute)
	like, err := t.checkTarget(target)
	if err != nil {
		return "", err
	}
	if withBackup {
		backup = freeBackupName(t.Name)
		if err := writeWhole(backup, t.original, like); err != nil {
			return "", err
		}
	}
	data := t.Bytes()
	if err := writeWhole(target, data, like); err != nil {
		if withBackup {
			_ = os.Remove(backup) // it only repeats the file
		}
		return "", err
	}
	t.exists, t.original = true, data
	return backup, nil
}

// checkTarget refuses what a rename would silently override. The result is nil for a new file.
func (t *Text) checkTarget(target string) (fs.FileInfo, error) {
	current, err := document.ReadFile(target)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !t.exists:
		return nil, os.MkdirAll(filepath.Dir(target), 0o777)
	case err != nil:
		return nil, err
	case !bytes.Equal(current, t.original):
		return nil, errors.New("another program changed it meanwhile; run the command again")
	}
	if err := unix.Access(target, unix.W_OK); err != nil {
		return nil, err
	}
	return os.Stat(target)
}

func freeBackupName(name string) string {
	backup := name + ".bak"
	for n := 2; ; n++ {
		if _, err := os.Lstat(backup); err != nil {
			return backup
		}
		backup = name + ".bak." + strconv.Itoa(n)
	}
}

// writeWhole gives the data its name only once all of it is on the disk.
func writeWhole(name string, data []byte, like fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if like != nil {
		mode = 0o600 // until it has the other file's owner
	}
	temporary := filepath.Join(filepath.Dir(name), ".mcplumb-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && like != nil {
		owner := like.Sys().(*syscall.Stat_t)
		_ = file.Chown(int(owner.Uid), int(owner.Gid)) // only root may give a file away
		err = file.Chmod(like.Mode())
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}
