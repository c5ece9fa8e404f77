package export

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/plan/internal/dialect"
	"mcplumb/pkg/record"
)

// Target is the config that servers are added to. Its Name is empty for standard output.
type Target struct {
	*edit.File
	dialect   *dialect.Dialect
	container edit.Path
	taken     map[string]bool
	// root is the folder of its project, and empty for standard output and the user's own config.
	root string
}

// Open reads the file, which need not exist, or starts a config when file is empty.
// Without a client, the file's path or content tells it.
func Open(client, file string) (*Target, error) {
	if client == "" && file == "" {
		return nil, errors.New("name the client with --client, or its config with --into")
	}
	t := &Target{taken: map[string]bool{}}
	var err error
	if file != "" {
		if t.File, err = edit.Open(file); err != nil {
			return nil, err
		}
		if client, err = clientOf(t.File, client); err != nil {
			return nil, err
		}
	}
	if t.dialect = dialect.Of(client); t.dialect == nil {
		var names []string
		for _, d := range dialect.All() {
			names = append(names, d.Client)
		}
		return nil, fmt.Errorf("there is no export for %q; --client must be one of %s", client, strings.Join(names, ", "))
	}
	if !t.Exists() {
		t.File = edit.New(t.dialect.Extension)
		t.Name = file
	}
	t.container = t.dialect.Container(file)
	return t, t.survey()
}

// Exists is false for standard output too.
func (t *Target) Exists() bool { return t.File != nil && t.File.Exists() }

func clientOf(file *edit.File, named string) (string, error) {
	const unknown = "generic"
	clientFor := func(content []byte) string {
		client := config.Parse(config.Path{Name: file.Name}, content).Source.Client
		if client == "list" {
			return unknown
		}
		return cmp.Or(client, unknown)
	}
	byPath, byContent := clientFor(nil), clientFor(file.Original())
	// Several clients read a file of this name.
	shared := filepath.Base(file.Name) == ".mcp.json"
	switch {
	case named != "" && byPath != unknown && byPath != named && !shared:
		return "", fmt.Errorf("%s is a config of %s, and not of %s", file.Name, byPath, named)
	case named == "" && byContent == unknown && file.Root().Get("mcpServers") == nil:
		return "", fmt.Errorf("%s: its path does not tell which client reads it; pass --client", file.Name)
	}
	return cmp.Or(named, byContent), nil
}

func (t *Target) parse(content []byte) *config.File {
	return config.Parse(config.Path{Name: cmp.Or(t.Name, "export"+t.dialect.Extension), Client: t.dialect.Client}, content)
}

// survey notes the names that are taken, and the key under which the file has them.
func (t *Target) survey() error {
	for _, entry := range t.ownEntries() {
		if t.taken[entry.Name] = true; len(entry.Path) > 0 {
			t.container = entry.Path[:len(entry.Path)-1]
		}
	}
	sample, _ := t.dialect.Entry("sample", &record.Plan{Transport: record.TransportStdio, Command: "sample"}) // every client can run a command
	if s := t.readBack(sample)[0]; s != nil && t.Name != "" && !s.Source.Personal {
		t.root = s.Plan.Root
	}
	if t.Root() != nil {
		return nil
	}
	for _, member := range t.dialect.Preamble {
		if err := t.Apply(edit.Set(edit.Path{member.Key}, edit.String(member.Value))); err != nil {
			return err
		}
	}
	return nil
}

// ownEntries leaves out those of single projects, and those under another client's key.
func (t *Target) ownEntries() []config.Entry {
	return slices.DeleteFunc(t.parse(t.Bytes()).Entries, func(entry config.Entry) bool { return entry.Source.Scope != "" })
}

// adding takes entries whose keys are their names.
func (t *Target) adding(entries ...*document.Node) edit.Change {
	if t.dialect.Listed {
		return edit.Append(t.container, entries...)
	}
	return edit.Add(t.container, entries...)
}

// readBack plans entries as if the target had no others. One that its client would not load gives nil.
func (t *Target) readBack(entries ...*document.Node) []*record.Server {
	samples := make([]*document.Node, len(entries))
	for i, entry := range entries {
		samples[i] = edit.Member("sample"+strconv.Itoa(i), entry)
	}
	servers := make([]*record.Server, len(entries))
	alone := edit.New(cmp.Or(filepath.Ext(t.Name), t.dialect.Extension))
	if alone.Apply(t.adding(samples...)) == nil {
		if read := t.parse(alone.Bytes()).Entries; len(read) == len(entries) {
			for i := range read {
				servers[i] = read[i].Server(config.Settings{KeepURL: true})
			}
			return servers
		}
	}
	if half := len(entries) / 2; half > 0 {
		return append(t.readBack(entries[:half]...), t.readBack(entries[half:]...)...)
	}
	return servers
}

// checkHolds guards against a file in which the new servers would displace the old, or not be found.
func (t *Target) checkHolds(servers int) error {
	names := map[string]bool{}
	for _, entry := range t.ownEntries() {
		names[entry.Name] = true
	}
	if len(names) != servers {
		return fmt.Errorf("%s was left as it is: %s would not read the merged file as intended", t.Name, t.dialect.Client)
	}
	return nil
}
