package record

// Server is one MCP server. Each stage adds its own member.
type Server struct {
	Name   string    `json:"name"`
	Source *Location `json:"source,omitempty"`
	// Columns holds what the server's list says of it under the names given to plan --column. No digest covers it.
	Columns map[string]string `json:"columns,omitempty"`
	Plan    Plan              `json:"plan"`
	Probe   *Probe            `json:"probe,omitempty"`
	Stream  *Stream           `json:"stream,omitempty"`
	Score   *Score            `json:"score,omitempty"`
}

// Location is where a server was configured.
type Location struct {
	// Path is relative to the working directory where the file lies inside it.
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`
	Client string `json:"client,omitempty"`
	// Scope tells apart entries of one name in one file, such as per-project ones.
	Scope string `json:"scope,omitempty"`
	// Personal marks the user's own config in their home folder.
	Personal bool `json:"personal,omitempty"`
	// Archive marks a config inside an archive. Path goes on from the archive's own, as if that were a folder.
	Archive bool `json:"archive,omitempty"`
	// Stopped says why the config's own client does not load the entry, as far as files show.
	Stopped string `json:"stopped,omitempty"`
	Origin  Origin `json:"origin,omitempty"`
}

// Origin is where plan --installed found a config. It is empty for any other.
type Origin string

// The origins.
const (
	OriginUser    Origin = "user"
	OriginProject Origin = "project"
	OriginPlugin  Origin = "plugin"
)

// Source is one config file.
type Source struct {
	Path     string    `json:"path"`
	Digest   string    `json:"digest,omitempty"`
	Client   string    `json:"client,omitempty"`
	Origin   Origin    `json:"origin,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
	// Package is set when the file is the manifest of a package, and the package was audited.
	Package *Package `json:"package,omitempty"`
	// Submission is set for a manifest, and for a server.json.
	Submission *Submission `json:"submission,omitempty"`
	// Advisories come from score --advisories. The file is then a lock file.
	Advisories []Advisory `json:"advisories,omitempty"`
	Score      *Score     `json:"score,omitempty"`
}
