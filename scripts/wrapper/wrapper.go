// Package wrapper holds the shell functions of the mcplumb script.
package wrapper

import (
	"embed"
	"io"
	"io/fs"
)

//go:embed *.sh
var scripts embed.FS

// WriteFunctions writes every script, for the wrapper to evaluate.
func WriteFunctions(w io.Writer) error {
	return fs.WalkDir(scripts, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		script, err := scripts.ReadFile(name)
		if err == nil {
			_, err = w.Write(script)
		}
		return err
	})
}
