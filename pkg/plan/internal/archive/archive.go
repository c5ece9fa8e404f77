// Package archive unpacks a package that nobody has vetted into a private folder.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// The limits on one archive.
const (
	maxBytes   = 512 << 20
	maxEntries = 50_000
)

// IsArchive goes by the file's name.
func IsArchive(name string) bool {
	return slices.ContainsFunc([]string{".tgz", ".tar.gz", ".tar", ".mcpb", ".dxt", ".zip"}, func(ending string) bool {
		return strings.HasSuffix(strings.ToLower(name), ending)
	})
}

// Unpack writes an archive's files into a new folder, none of them executable.
// It refuses the whole archive for one entry that is not plainly inside it.
func Unpack(ctx context.Context, name, folder string) (*record.ArchiveSize, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w := &writer{ctx: ctx, root: root, room: maxBytes, folders: map[string]bool{}}
	if err = readEntries(file, w); err == nil {
		err = w.makeLinks()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &record.ArchiveSize{Bytes: info.Size(), Unpacked: maxBytes - w.room, Entries: w.entries}, nil
}

func readEntries(file *os.File, w *writer) error {
	const tarMagicAt = 257
	input := bufio.NewReader(file)
	head, _ := input.Peek(tarMagicAt + len("ustar")) // a short file matches nothing
	switch start := string(head); {
	case strings.HasPrefix(start, "PK"):
		return readZip(file, w)
	case strings.HasPrefix(start, "\x1f\x8b"):
		plain, err := gzip.NewReader(input)
		if err != nil {
			return damaged(err)
		}
		return readTar(plain, w)
	case len(start) > tarMagicAt && start[tarMagicAt:] == "ustar":
		return readTar(input, w)
	}
	return errors.New("not a tar, gzip or zip archive")
}

func damaged(err error) error { return fmt.Errorf("the archive is damaged or cut short: %w", err) }

func readTar(source io.Reader, w *writer) error {
	// Headers and padding expand too, and no entry's size counts them.
	limited := &io.LimitedReader{R: source, N: 2 * maxBytes}
	for entries := tar.NewReader(limited); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return checkPadding(limited)
		} else if err != nil {
			return damaged(err)
		}
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		e := entry{name: header.Name, mode: header.FileInfo().Mode(), size: header.Size, target: header.Linkname, content: entries}
		e.hardLink = header.Typeflag == tar.TypeLink
		if err := w.write(e); err != nil {
			return err
		}
	}
}

// checkPadding reads to the end, which verifies gzip's checksum. Some installers
// unpack entries that follow the end marker, so there may be none.
func checkPadding(rest *io.LimitedReader) error {
	for buffer := make([]byte, 32<<10); ; {
		n, err := rest.Read(buffer)
		switch {
		case slices.ContainsFunc(buffer[:n], func(b byte) bool { return b != 0 }):
			return errors.New("more data follows the end of the archive")
		case rest.N == 0:
			return errTooLarge
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damaged(err)
		}
	}
}

func readZip(file *os.File, w *writer) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > maxBytes {
		return errTooLarge
	}
	entries, err := zip.NewReader(file, info.Size())
	if err != nil {
		return damaged(err)
	}
	if len(entries.File) > maxEntries {
		return errTooMany
	}
	for _, header := range entries.File {
		if err := writeZipEntry(header, w); err != nil {
			return err
		}
	}
	return nil
}

func writeZipEntry(header *zip.File, w *writer) error {
	const maxTarget, encrypted = 4096, 0x1
	if header.Flags&encrypted != 0 {
		return errors.New("the archive is encrypted")
	}
	content, err := header.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	// The zip reader itself refuses content that is longer than its header says.
	e := entry{name: header.Name, mode: header.Mode(), size: int64(min(header.UncompressedSize64, maxBytes+1)), content: content}
	if e.mode&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(content, maxTarget))
		if err != nil {
			return damaged(err)
		}
		e.target = string(target)
	}
	return w.write(e)
}
