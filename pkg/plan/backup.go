package plan

import (
	"cmp"
	"os"
	"path/filepath"

	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/record"
)

// backUp copies a file as it was read. A config may hold secrets, so the copy goes
// where only its owner can read it, and where git does not look.
func backUp(file *edit.Text) (backup string, err error) {
	const digestLength = 12
	digest := record.Digest(file.Original())
	name := filepath.Base(file.Name) + "." + digest[len(digest)-digestLength:] + ".bak"
	folder, err := backupFolder()
	if err != nil {
		return "", err
	}
	backup = filepath.Join(folder, name)
	return backup, safefile.File{Path: backup, Mode: 0o600}.WriteBytes(file.Original())
}

// backupFolder is a temporary one for a user who has no home to write in, as in many containers.
func backupFolder() (string, error) {
	home, _ := os.UserHomeDir()
	folder := filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "mcplumb", "backups")
	// A home folder may itself be a repository.
	ignore := safefile.File{Path: filepath.Join(folder, ".gitignore"), Mode: 0o600, MakeFolder: true}
	if filepath.IsAbs(folder) && ignore.WriteBytes([]byte("*\n")) == nil {
		return folder, nil
	}
	return os.MkdirTemp("", "mcplumb-backup-")
}
