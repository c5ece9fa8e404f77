package safefile

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"syscall"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/paths"
)

// Draft is a file's next content, which gets the file's name only once all of it is on the disk.
type Draft struct {
	file   File
	data   *os.File
	target string
	// temporary is the draft's name until the rename. An unnamed draft gets it at the last moment.
	temporary       string
	unnamed, locked bool
	withdraw        func()
}

// Begin is Write in steps: write to the draft, and Commit it. Always Discard it afterwards.
func (f File) Begin() (*Draft, error) {
	err := f.prepare()
	if err != nil {
		return nil, f.explain(err)
	}
	d := &Draft{file: f, withdraw: func() {}}
	if f.isDevice() {
		d.data, err = os.OpenFile(f.Path, os.O_WRONLY|os.O_APPEND, 0)
		return d, f.explain(err)
	}
	d.target = paths.Resolve(f.Path)
	d.temporary = filepath.Join(filepath.Dir(d.target), ".mcplumb-"+rand.Text()+".tmp")
	mode := f.newMode()
	old, statErr := os.Stat(d.target)
	if statErr == nil {
		mode = 0o600 // until it has the old file's owner
	}
	if d.data, d.unnamed = openUnnamed(filepath.Dir(d.target), mode); !d.unnamed {
		if d.data, err = os.OpenFile(d.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return nil, f.explain(err)
		}
	}
	d.withdraw = cli.BeforeForcedExit(func() { _ = os.Remove(d.temporary) })
	if statErr == nil {
		owner := old.Sys().(*syscall.Stat_t)
		// Only root may give a file away, but any member of the group may keep that.
		_ = d.data.Chown(-1, int(owner.Gid))
		_ = d.data.Chown(int(owner.Uid), -1)
		if err := d.data.Chmod(old.Mode()); err != nil {
			d.Discard()
			return nil, f.explain(err)
		}
	}
	return d, nil
}

func (d *Draft) Write(p []byte) (int, error) {
	n, err := d.data.Write(p)
	return n, d.file.explain(err)
}

// Commit puts the draft in the file's place.
func (d *Draft) Commit() error { return d.file.explain(d.commit()) }

func (d *Draft) commit() error {
	if d.target == "" {
		return d.data.Close()
	}
	if err := d.data.Sync(); err != nil {
		return err
	}
	if !d.locked {
		locked, err := d.file.lock()
		if err != nil {
			return err
		}
		defer locked.Unlock()
	}
	err := d.file.check()
	if err == nil && d.unnamed {
		err = giveName(d.data, d.temporary)
	}
	if err := cmp.Or(err, d.data.Close()); err != nil {
		return err
	}
	return os.Rename(d.temporary, d.target)
}

// Discard drops a draft that was not committed.
func (d *Draft) Discard() {
	_ = d.data.Close()
	_ = os.Remove(d.temporary)
	d.withdraw()
}
