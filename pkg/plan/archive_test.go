package plan_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// tgz packs the files, and then entries without content.
func tgz(t *testing.T, tree files, more ...tar.Header) string {
	t.Helper()
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	var err error
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		err = errors.Join(err, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(tree[name])), Mode: 0o755}))
		_, _ = io.WriteString(w, tree[name])
	}
	for _, header := range more {
		err = errors.Join(err, w.WriteHeader(&header))
	}
	_ = w.Close() // it fails after a header that only claims its size
	if err := errors.Join(err, compressed.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func zipped(t *testing.T, tree files) string {
	t.Helper()
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for name, content := range tree {
		entry, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(entry, content)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

// planArchive also checks that nothing is left behind. The temporary folder lies in the working directory, as it does in /tmp.
func planArchive(t *testing.T, name, content string) result {
	t.Helper()
	root := project(t, files{name: content})
	t.Setenv("TMPDIR", root)
	got := run(t, arguments(name), "")
	if again := run(t, arguments(name), ""); again.stdout != got.stdout || strings.Contains(got.stdout+got.stderr, "mcplumb-archive") {
		t.Errorf("the output depends on the temporary folder:\n%s%s%s", got.stdout, again.stdout, got.stderr)
	}
	if left, _ := os.ReadDir(root); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
	return got
}

func TestPluginArchive(t *testing.T) {
	got := planArchive(t, "notes.tgz", tgz(t, files{
		"package/" + codexManifest: soundManifest,
		"package/.mcp.json":        oneServer(`{"command": "node", "args": ["dist/a.js"], "cwd": "."}`),
		"package/dist/a.js":        childProcess + "spawn(line, {shell: true})",
	}, tar.Header{Name: "package/a.js", Typeflag: tar.TypeSymlink, Linkname: "dist/b.js"}))
	got.expect(t, "s stdio node dist/a.js")
	if facts := got.packageFacts(); got.err != nil || !slices.Equal(facts, []string{"shell_option notes.tgz/package/dist/a.js:2"}) {
		t.Errorf("facts %q: %s", facts, got.messages())
	}
	if s := got.servers[0]; s.Source.Path != "notes.tgz/package/.mcp.json" || !s.Source.Archive || filepath.Base(filepath.Dir(s.Plan.Cwd)) != "notes.tgz" {
		t.Errorf("source %+v, cwd %s", s.Source, s.Plan.Cwd)
	}
}

func TestNPMArchiveWithoutAConfig(t *testing.T) {
	got := planArchive(t, "a.tgz", tgz(t, files{"package/package.json": `{"scripts": {"install": "node a.js", "prepare": "tsc"}}`}))
	if facts := got.packageFacts(); got.err != nil || !slices.Equal(facts, []string{"lifecycle_script a.tgz/package/package.json:1", "prepare_script a.tgz/package/package.json:1"}) {
		t.Errorf("facts %q: %s", facts, got.messages())
	}
}

func TestBundle(t *testing.T) {
	got := planArchive(t, "a.mcpb", zipped(t, files{
		"manifest.json": `{"manifest_version": "0.3", "name": "a", "version": "1.0.0", "description": "A.", "author": {"name": "A"},
			"server": {"type": "node", "entry_point": "a.js", "mcp_config": {"command": "node", "args": ["${__dirname}/a.js"]}}}`,
		`docs\a.md`: injectedLine,
	}))
	got.expect(t, "a stdio node ./a.js")
	if facts := got.packageFacts(); !slices.Equal(facts, []string{"injected_text a.mcpb/docs/a.md:1"}) {
		t.Errorf("facts %q: %s", facts, got.messages())
	}
}

func TestRefusedArchives(t *testing.T) {
	sound := files{"package/package.json": "{}"}
	link := func(name, target string) tar.Header {
		return tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}
	}
	many := files{}
	for i := range 50_001 {
		many[strconv.Itoa(i)+"/"] = ""
	}
	whole := tgz(t, sound)
	for name, c := range map[string]struct{ content, says string }{
		"parent":            {tgz(t, files{"package/../../a": ""}), `"package/../../a" is refused: its path leads outside`},
		"absolute":          {zipped(t, files{"/a": ""}), "leads outside"},
		"Windows parent":    {zipped(t, files{`..\a`: ""}), "leads outside"},
		"drive":             {zipped(t, files{`C:\a`: ""}), "leads outside"},
		"link":              {tgz(t, sound, link("package/a", "../../a")), "a link that leads outside"},
		"link through link": {tgz(t, sound, link("package/up", ".."), link("a", "package/up/..")), "a link that leads outside"},
		"hard link":         {tgz(t, sound, tar.Header{Name: "a", Typeflag: tar.TypeLink, Linkname: "../a"}), "a link that leads outside"},
		"pipe":              {tgz(t, sound, tar.Header{Name: "a", Typeflag: tar.TypeFifo}), "a device or a pipe"},
		"twice":             {tgz(t, sound, tar.Header{Name: "package/./package.json"}), "the same path"},
		"large":             {tgz(t, sound, tar.Header{Name: "a", Size: 1 << 30}), "limit of 512 MiB"},
		"many":              {zipped(t, many), "limit of 50000"},
		"cut":               {whole[:len(whole)-6], "damaged or cut short"},
		"second archive":    {whole + whole, "follows the end"},
		"text":              {"hello", "not a tar, gzip or zip archive"},
		"nothing to check":  {tgz(t, files{"a.txt": ""}), "holds no MCP config"},
		"broken config":     {tgz(t, files{".mcp.json": "{"}), "a.tgz/.mcp.json:1:2"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := planArchive(t, "a.tgz", c.content); got.err == nil || !strings.Contains(got.stderr, c.says) {
				t.Errorf("want %q, got %s", c.says, got.messages())
			}
		})
	}
}
