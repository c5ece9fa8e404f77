package sign

import (
	"io/fs"
	"os"
	"slices"

	"mcplumb/pkg/internal/cli"
)

// fileSet recognises regular files under any of their names.
type fileSet []fs.FileInfo

// filesInUse are those that sign reads, and the one behind its standard output.
func filesInUse(opts Options, streams cli.Streams) fileSet {
	var files fileSet
	for _, path := range slices.Concat(opts.Files, opts.Subjects, []string{opts.Key}) {
		files.add(os.Stat(path))
	}
	if file, ok := streams.In.(*os.File); ok {
		files.add(file.Stat())
	}
	if file, ok := streams.Out.(*os.File); ok {
		files.add(file.Stat())
	}
	return files
}

func (s *fileSet) add(info fs.FileInfo, err error) {
	if err == nil && info.Mode().IsRegular() {
		*s = append(*s, info)
	}
}

func (s fileSet) contain(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(s, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}
