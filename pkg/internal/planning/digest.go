package planning

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// serverDigest covers the name and everything that decides what happens, in a form
// that does not depend on where the checkout lies.
func serverDigest(s *record.Server) string {
	p := &s.Plan
	f := fields{data: make([]byte, 0, 1024), root: template.Part{Text: p.Root}.String()}
	var sandbox record.Sandbox
	if p.Sandbox != nil {
		sandbox = *p.Sandbox
	}
	var refusal record.Refusal
	if p.Refusal != nil {
		refusal = *p.Refusal
	}
	place := p.Root
	if !p.FixedRoot {
		place = placeInWorkTree(p.Root)
	}
	f.add("mcplumb plan 1", s.Name, string(p.Transport), string(p.Checks), p.URL, place)
	for _, flag := range []bool{p.Active(), p.KeepURL, p.Fallback, p.Packaged, p.Sandbox != nil} {
		f.add(strconv.FormatBool(flag))
	}
	f.addRooted(p.Command, p.Cwd)
	f.addRooted(p.Args...)
	for _, values := range []map[string]string{p.Headers, p.Env} {
		names := slices.Sorted(maps.Keys(values))
		f.add(names...)
		for _, name := range names {
			f.addRooted(values[name])
		}
	}
	f.add(slices.Sorted(slices.Values(p.Withheld))...)
	f.add(string(sandbox.Kind), sandbox.Image, string(refusal.Reason), string(p.RiskLevel), string(p.Decision))
	f.add(p.RiskReasons...)
	f.add(p.ProbeMethods...)
	return record.Digest(f.data)
}

// fields writes lists of strings with their lengths, so that no two plans read alike.
type fields struct {
	data []byte
	root string
}

func (f *fields) count(n int) { f.data = append(strconv.AppendInt(f.data, int64(n), 10), ':') }

func (f *fields) add(values ...string) {
	f.count(len(values))
	for _, value := range values {
		f.count(len(value))
		f.data = append(f.data, value...)
	}
}

func (f *fields) addRooted(values ...string) {
	f.count(len(values))
	for _, value := range values {
		f.add(splitAtRoot(value, f.root)...)
	}
}

// splitAtRoot cuts root out of value wherever it starts a path.
func splitAtRoot(value, root string) []string {
	const boundaries = " \t\n\"'=:;,"
	var pieces []string
	for from := 0; root != ""; {
		i := strings.Index(value[from:], root)
		if i < 0 {
			break
		}
		before, after := value[:from+i], value[from+i+len(root):]
		starts := before == "" || strings.ContainsAny(before[len(before)-1:], boundaries) || strings.HasSuffix(before, "file://")
		from += i + len(root)
		if starts && (after == "" || strings.ContainsAny(after[:1], "/"+boundaries)) {
			pieces, value, from = append(pieces, before), after, 0
		}
	}
	return append(pieces, value)
}

// placeInWorkTree tells apart the packages of one repository.
func placeInWorkTree(root string) string {
	if !filepath.IsAbs(root) {
		return root
	}
	root = paths.Real(root)
	for top := root; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return strings.Trim(root[len(top):], "/")
		}
		if top == filepath.Dir(top) {
			return ""
		}
	}
}
