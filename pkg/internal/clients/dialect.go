package clients

import "mcplumb/pkg/record"

// Dialect is how a client wants a server written. Empty members have the commonest meaning.
type Dialect struct {
	Extension string
	// ServersKey is set where servers do not go under the first of the config's Containers.
	ServersKey string
	// Preamble is what a new file needs beside its servers.
	Preamble []Member
	// Listed servers are items of a list, and Named ones repeat their name inside.
	Listed, Named bool
	// Global clients have no config in a project, so they know no relative paths.
	Global bool

	Types Spellings
	// URLKey is for every transport, unless HTTPKey is set for Streamable HTTP.
	URLKey, HTTPKey string
	// Headers leads from an entry to its headers.
	Headers []string

	CommandKey, EnvKey string
	// CommandList is one list that holds the arguments too.
	CommandList bool
	HasCwd      bool
	// PassKey lists the variables that the server inherits by name.
	PassKey string
	// PassesHeaders says that the variables in a URL or a header must be listed there too.
	PassesHeaders bool

	// Variable is a reference, with NAME for the name. Without one the client expands none.
	Variable    string
	HasDefaults bool
	// Root stands for the project's folder, or the plugin's when Plugin is set. A dot does so only as cwd too.
	Root   string
	Plugin bool
	// Own are the other variables that it fills in, by name or by the prefix before a colon.
	Own []string

	// AlwaysSwitched entries need their off switch when they are on, too.
	AlwaysSwitched bool
}

// Member is a key and its text.
type Member struct{ Key, Value string }

// Spellings holds the transports that a client has, each with its type, or "" when none is written.
type Spellings map[record.Transport]string

func typed() Spellings           { return Spellings{stdio: "stdio", http: "http", sse: "sse"} }
func hyphened() Spellings        { return Spellings{stdio: "stdio", http: "streamable-http", sse: "sse"} }
func optionallyTyped() Spellings { return Spellings{stdio: "", http: "http", sse: "sse", auto: ""} }
func untyped() Spellings         { return Spellings{stdio: "", http: "", sse: "", auto: ""} }

func editorValues() []string {
	return []string{"userHome", "workspaceFolderBasename", "pathSeparator", "/"}
}
