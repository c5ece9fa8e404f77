package stream

import (
	"context"
	"io"
	"os"
)

// stdinArgument stands for standard input among the files of a command line.
const stdinArgument = "-"

// FilesOrStdin gives standard input when no file was named.
func FilesOrStdin(files []string) []string {
	if len(files) == 0 {
		return []string{stdinArgument}
	}
	return files
}

// DisplayName is what messages call a file argument.
func DisplayName(file string) string {
	if file == stdinArgument {
		return "stdin"
	}
	return file
}

// Open gives a file argument as a [Draining] reader. Closing it leaves standard input open.
func Open(ctx context.Context, file string, stdin io.Reader) (io.ReadCloser, error) {
	if file == stdinArgument {
		return io.NopCloser(Draining(ctx, stdin)), nil
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	return drainingFile{Draining(ctx, opened), opened}, nil
}

type drainingFile struct {
	io.Reader
	io.Closer
}
