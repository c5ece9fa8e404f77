package clients

import "strings"

// Loader is what a client was seen to do with its configs. The cases are in testdata/loaders.
type Loader struct {
	// Members are the types that it demands in an entry. A dot leads into an object.
	Members     map[string]Type
	Choices     map[string][]string
	RefusesNull bool
	// Names is a pattern for the names that it starts, where it does not start all.
	Names string
	// Prefers is the key that it follows in an entry with both a command and a URL.
	Prefers string
	// FileStopsAll says that it loads no server at all when it refuses one file, and EntryStopsAll
	// when it refuses one entry, unless that entry has the member SparedBy.
	FileStopsAll, EntryStopsAll bool
	SparedBy                    string
	// LenientHome allows comments, trailing commas and a byte order mark in the user's own file.
	LenientHome bool
	// OneProjectFile says that it reads only the first of ProjectFiles that a folder has.
	OneProjectFile bool
	// BareProject lets a project's file be a map of servers, with no key around them.
	BareProject bool
	TildeInCwd  bool
}

// Type is what a member must hold, in the words of a finding.
type Type string

// The types.
const (
	Text    Type = "a string"
	Number  Type = "a number that is not negative"
	Boolean Type = "true or false"
	Texts   Type = "a list of strings"
	TextMap Type = "an object of strings"
	// Settings is an object, or false to do without.
	Settings Type = "an object"
)

// Start is how a client starts a command.
type Start struct {
	// Folder is where a server of the user's own config starts. A project's starts in the project.
	Folder Folder
	// Desktop applications may lack what a shell's profile adds to PATH.
	Desktop bool
	// PassesEnvironment says that a server inherits the variables of the user's shell.
	PassesEnvironment bool
	ExpandsTilde      bool
	// NeedsCmd says that on Windows it cannot start a batch file, such as npx, by itself.
	NeedsCmd bool
}

// Folder is a working folder. It is zero where it is not known.
type Folder uint8

const (
	// WorkingFolder is the one in which the user started the client.
	WorkingFolder Folder = iota + 1
	// AnyFolder is one of the client's choosing, such as / or the home folder.
	AnyFolder
)

// notLocal is the limit of a client that connects from its vendor's servers. A URL that was typed and
// probed may be a copy of what will be deployed, so the limit is for configs, and for what was not run.
func notLocal(id string, evidence Evidence) Limit {
	isLocal := func(s *Server) bool {
		isPublic := !strings.HasPrefix(string(s.Plan.NetworkClass), "loopback") && !strings.HasPrefix(string(s.Plan.NetworkClass), "private")
		return !isPublic && (s.Probe == nil || s.Source != nil && s.Source.Client != "list")
	}
	return Limit{id, "It connects from the internet, so it reaches neither localhost nor a private network.", blocked, evidence,
		serverThat("not a public address", isLocal).mend("deploy it, or use a tunnel")}
}
