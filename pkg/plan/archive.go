package plan

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/plan/internal/archive"
	"mcplumb/pkg/plan/internal/audit"
	"mcplumb/pkg/record"
)

// readArchive plans an archive as if it were a folder of the same name.
func (p *planner) readArchive(name string) {
	planned, err := p.planArchive(name)
	if err != nil {
		p.in.Complain(err)
		return
	}
	// Planning the records again gives digests that do not depend on the temporary folder.
	p.readRecords(record.NewReader(planned, name))
}

func (p *planner) planArchive(name string) (io.Reader, error) {
	private, err := os.MkdirTemp("", "mcplumb-archive-")
	if err != nil {
		return nil, err
	}
	remove := func() { _ = os.RemoveAll(private) } // nothing better can be done if it fails
	defer cli.BeforeForcedExit(remove)()
	defer remove()
	u := unpacked{folder: filepath.Join(paths.Resolve(private), "archive")}
	u.archive, _ = filepath.Abs(name)
	if u.size, err = archive.Unpack(p.ctx, name, u.folder); err != nil {
		return nil, err
	}
	var planned, messages bytes.Buffer
	isNPM := u.auditNPM(record.NewWriter(&planned))
	if found, _ := config.Discover(u.folder); len(found) > 0 {
		// What the other flags add is left to the second planning.
		opts := Options{Client: p.opts.Client, KeepURL: p.opts.KeepURL, ExpandEnv: p.opts.ExpandEnv, Files: []string{u.folder}, unpacked: true}
		opts.AllowEmpty = true
		err = Run(p.ctx, opts, nil, &planned, &messages)
	} else if !isNPM {
		return nil, errors.New(name + ": the archive holds no MCP config, manifest or package.json")
	}
	_, _ = strings.NewReplacer(u.folder, u.archive, paths.Display(u.folder), paths.Display(name)).WriteString(p.streams.Err, messages.String())
	if err != nil && !errors.Is(err, record.ErrIncomplete) { // the end record tells that
		return nil, err
	}
	return u.relocate(record.NewReader(&planned, name))
}

// unpacked is an archive and its temporary folder. Both paths are absolute.
type unpacked struct {
	folder, archive string
	size            *record.ArchiveSize
}

// auditNPM writes the source of an npm package that has no other manifest, and reports whether there is one.
func (u unpacked) auditNPM(out *record.Writer) bool {
	root := u.folder
	// npm keeps a package's files in one folder, whatever its name.
	if top, _ := os.ReadDir(root); len(top) == 1 && top[0].IsDir() {
		root = filepath.Join(root, top[0].Name())
	}
	manifest := filepath.Join(root, "package.json")
	raw, err := document.ReadFile(manifest)
	if err != nil || config.IsPackage(root) {
		return false
	}
	source := record.Source{Path: manifest, Digest: record.Digest(raw)}
	source.Package = audit.Run(audit.Target{Root: root, Manifest: manifest, Shown: manifest, Published: true, Separate: config.IsPackage})
	for _, r := range []*record.Record{record.New(record.KindBegin, nil), record.New(record.KindSource, source), record.New(record.KindEnd, record.End{Complete: true})} {
		_ = out.Write(r) // to memory
	}
	return out.Flush() == nil
}

// relocate puts the archive's path wherever the records have the folder's.
func (u unpacked) relocate(reader *record.Reader) (io.Reader, error) {
	var lines []byte
	for {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return bytes.NewReader(bytes.ReplaceAll(lines, inJSON(u.folder), inJSON(u.archive))), nil
		} else if err != nil {
			return nil, err
		}
		// These records were just written, so they decode.
		switch r.Kind {
		case record.KindSource:
			source, _ := r.Source()
			r = record.New(r.Kind, u.relocateSource(source))
		case record.KindServer:
			s, _ := r.Server()
			s.Source.Path, s.Source.Archive = u.shown(s.Source.Path), true
			r.Set("source", s.Source)
		}
		lines = append(r.AppendJSON(lines), '\n')
	}
}

func (u unpacked) relocateSource(source *record.Source) *record.Source {
	source.Path = u.shown(source.Path)
	if source.Submission != nil {
		source.Submission.Archive = u.size
	}
	if source.Package != nil {
		for i, fact := range source.Package.Facts {
			source.Package.Facts[i].File = u.shown(fact.File)
		}
	}
	return source
}

func (u unpacked) shown(path string) string {
	return paths.Display(u.archive + strings.TrimPrefix(paths.Resolve(filepath.Dir(path)), u.folder) + "/" + filepath.Base(path))
}

// inJSON is a string as records spell it, without the quotes.
func inJSON(s string) []byte {
	r := record.New("", nil)
	r.Set("text", s)
	return r.Get("text")[1 : len(r.Get("text"))-1]
}
