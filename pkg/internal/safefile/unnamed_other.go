//go:build !linux

package safefile

import (
	"errors"
	"io/fs"
	"os"
)

func openUnnamed(string, fs.FileMode) (*os.File, bool) { return nil, false }

func giveName(*os.File, string) error { return errors.ErrUnsupported }
