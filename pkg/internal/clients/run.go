package clients

import (
	"os/exec"
	"slices"
	"sync"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Recipe is how to run a client with no account, against a stand-in for its model.
type Recipe struct {
	// Program is its name on PATH, and Package the npm package that has it.
	Program string `json:"program"`
	Package string `json:"package"`
	// Checked is the version that the client's limits were compared with.
	Checked string `json:"checked"`

	API API `json:"-"`
	// Prefix is what it puts before a tool's name. SERVER stands for the server's name.
	Prefix string             `json:"-"`
	Launch func(Setup) Launch `json:"-"`
}

// API is the protocol in which a client talks to its model.
type API int

// The protocols of Anthropic, of OpenAI (two) and of Google.
const (
	Messages API = iota
	Responses
	ChatCompletions
	GenerateContent
)

// Setup is what a client is pointed at.
type Setup struct {
	// Home is the throwaway home folder.
	Home string
	// ModelURL is the root of the stand-in's API, and Key is made up.
	ModelURL, Key string
	Servers       []Entry
}

// Entry is a server in the config that a client is given: a URL, or a command.
type Entry struct {
	Name      string
	Transport record.Transport
	URL       string
	Command   string
	Args      []string
	Env       map[string]string
}

// Launch is a client's command line, and what it needs around it.
type Launch struct {
	Args []string
	Env  map[string]string
	// Files are keyed by their path in the home folder. The extension says whether one is JSON or TOML.
	Files map[string]Object
}

// Object is a JSON object or a TOML table.
type Object = map[string]any

// prompt only starts a turn: the stand-in does not read it.
const prompt = "go"

// each maps the servers' names to their entries in a client's own form.
func (s Setup) each(spell func(Entry) Object) Object {
	entries := Object{}
	for _, e := range s.Servers {
		entries[e.Name] = spell(e)
	}
	return entries
}

// typedEntry is the form that most clients share.
func typedEntry(e Entry) Object {
	if e.Transport == stdio {
		return Object{"type": e.Transport, "command": e.Command, "args": e.Args, "env": e.Env}
	}
	return Object{"type": e.Transport, "url": e.URL}
}

func (r *Recipe) evidence() Evidence { return Evidence{r.Package + " " + r.Checked, "2026-12", run} }

// Install is the command that installs the client.
func (r *Recipe) Install() string { return "npm install -g " + r.Package }

// Path finds the client's program on PATH. It is empty when there is none.
func (r *Recipe) Path() string {
	path, err := exec.LookPath(r.Program)
	if err != nil {
		return ""
	}
	return path
}

// Runnable lists the clients that have a recipe.
var Runnable = sync.OnceValue(func() []*Client {
	return slices.DeleteFunc(slices.Clone(All()), func(c *Client) bool { return c.Run == nil })
})

// Alias is the name under which a client is given the server. It is as long as the one that the limits assume.
func (s *Server) Alias() string {
	if s.Owner() == nil && !alias().MatchString(s.Name) {
		return "s"
	}
	return notInAlias().ReplaceAllString(s.Name, "_")
}

// A name that begins with a dash could be taken for a flag.
var notInAlias = text.Pattern(`^-|[^\w-]|^$`)
