package safefile

import (
	"io/fs"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openUnnamed makes a file that vanishes if the process is killed. Not every file system can.
func openUnnamed(folder string, mode fs.FileMode) (*os.File, bool) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		return nil, false
	}
	file, err := os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, mode)
	return file, err == nil
}

func giveName(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(int(file.Fd())), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}
