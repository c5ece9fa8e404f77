package paths

import (
	"io/fs"
	"os"
	"slices"
)

// FileSet recognises regular files under any of their names.
type FileSet []fs.FileInfo

// Add passes over a name that leads to no regular file.
func (s *FileSet) Add(names ...string) {
	for _, name := range names {
		s.add(os.Stat(name))
	}
}

// AddStream adds the file behind a reader or writer, if there is one.
func (s *FileSet) AddStream(stream any) {
	if file, ok := stream.(*os.File); ok {
		s.add(file.Stat())
	}
}

func (s *FileSet) add(info fs.FileInfo, err error) {
	if err == nil && info.Mode().IsRegular() {
		*s = append(*s, info)
	}
}

// Contains reports whether path names one of the files.
func (s FileSet) Contains(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(s, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}
