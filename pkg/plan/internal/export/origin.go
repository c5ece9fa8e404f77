package export

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/record"
)

// origin is a server's entry as it was written, for what its plan does not tell. It is empty without a file.
type origin struct{ entry *document.Node }

// origins holds the entries of each file that was read.
type origins map[string]map[entryKey]origin

type entryKey struct {
	name string
	line int
}

func (o origins) of(s *record.Server) origin {
	if s.Source == nil || s.Source.Path == record.UnnamedFile {
		return origin{}
	}
	if o[s.Source.Path] == nil {
		o[s.Source.Path] = readOrigins(s.Source)
	}
	return o[s.Source.Path][entryKey{s.Name, s.Source.Line}]
}

func readOrigins(source *record.Location) map[entryKey]origin {
	entries := map[entryKey]origin{}
	written, err := edit.Open(source.Path)
	if err != nil {
		return entries
	}
	for _, entry := range config.Parse(config.Path{Name: source.Path, Client: source.Client}, written.Original()).Entries {
		if entry.Path != nil {
			entries[entryKey{entry.Name, entry.Source.Line}] = origin{edit.Path(entry.Path).In(written.Root())}
		}
	}
	return entries
}

// carried are the keys of any client that a plan covers.
var carried = strings.Fields(`name type transport transportType source enabled disabled command cmd args cwd env envs environment env_vars env_keys
	url httpUrl serverUrl uri headers http_headers env_http_headers bearer_token_env_var requestOptions`)

// dropped names the settings that only the entry's own client has.
func (o origin) dropped() []string {
	var keys []string
	for _, member := range o.entry.Members() {
		if !slices.Contains(carried, member.Key) && (member.IsScalar() || len(member.Children) > 0) {
			keys = append(keys, member.Key)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return []string{"these settings were not carried over: " + strings.Join(keys, ", ")}
}

// refersTo reports whether the entry reaches the folder through a variable, since it does not spell it out.
func (o origin) refersTo(folder string) bool { return o.entry != nil && !spellsOut(o.entry, folder) }

func spellsOut(n *document.Node, text string) bool {
	return strings.Contains(n.Text, text) || slices.ContainsFunc(n.Children, func(child *document.Node) bool { return spellsOut(child, text) })
}
