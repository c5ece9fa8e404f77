package planning

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// serverDigest covers the name and everything that decides what happens, in a form
// that does not depend on where the checkout lies.
func serverDigest(s *record.Server) string {
	p := &s.Plan
	e := newEncoder(p)
	e.data, e.place = make([]byte, 0, 1024), p.Root
	if !p.FixedRoot {
		e.place = placeInWorkTree(p.Root)
	}
	e.count(6).text("mcplumb plan 1").text(s.Name) // in a list with the first four members
	for _, m := range members {
		if m.encode != nil {
			m.encode(e, p)
		}
	}
	return record.Digest(e.data)
}

// encoder writes strings and lists with their lengths, so that no two plans read alike.
type encoder struct {
	data []byte
	// root is cut out of paths, and place is what the digest holds instead.
	root, place string
}

func newEncoder(p *record.Plan) *encoder { return &encoder{root: template.Part{Text: p.Root}.String()} }

func (e *encoder) count(n int) *encoder {
	e.data = append(strconv.AppendInt(e.data, int64(n), 10), ':')
	return e
}

func (e *encoder) text(value string) *encoder {
	e.count(len(value))
	e.data = append(e.data, value...)
	return e
}

func (e *encoder) list(values ...string) {
	e.count(len(values))
	for _, value := range values {
		e.text(value)
	}
}

func (e *encoder) flag(on bool)      { e.list(strconv.FormatBool(on)) }
func (e *encoder) path(value string) { e.list(paths.SplitAtRoot(value, e.root)...) }

func (e *encoder) paths(values ...string) {
	e.count(len(values))
	for _, value := range values {
		e.path(value)
	}
}

func (e *encoder) pairs(values map[string]string) {
	names := slices.Sorted(maps.Keys(values))
	e.list(names...)
	for _, name := range names {
		e.paths(values[name])
	}
}

// placeInWorkTree tells apart the packages of one repository.
func placeInWorkTree(root string) string {
	if !filepath.IsAbs(root) {
		return root
	}
	root = paths.Real(root)
	for _, top := range paths.Upward(root) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return strings.Trim(root[len(top):], "/")
		}
	}
	return ""
}

// digestedReasons counts "cmd /c npx" as a shell, as the digests of stored approvals do.
func digestedReasons(p *record.Plan) []string {
	if p.Transport != record.TransportStdio || !p.Active() || launch.BehindCmd(resolve(p).argv) == nil {
		return p.RiskReasons
	}
	return slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(p.RiskReasons), record.RiskShellWrapper))))
}

func digestedLevel(p *record.Plan) record.RiskLevel {
	if p.RiskLevel == record.RiskLow && len(digestedReasons(p)) > 0 {
		return record.RiskMedium
	}
	return p.RiskLevel
}
