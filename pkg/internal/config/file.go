// Package config reads the MCP servers out of client configs, plugin packages
// and URL lists. It reads files, and never runs or resolves anything.
package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// File is what one config holds.
type File struct {
	Source  record.Source
	Entries []Entry
	// Errors name what could not be parsed, by file, line and column.
	Errors []error
	// Refers is the file in which a plugin's manifest says that its servers are.
	Refers *Path
	// General marks a file that is not only for MCP servers, so that having none is no fault.
	General bool

	place
	path string
	tree *document.Node
	// inputs holds the defaults of VS Code's inputs.
	inputs map[string]string
}

// Path is a config file, and the client to read it as when that is not to be detected.
type Path struct {
	Name, Client string
}

// Load reads a regular file.
func Load(path Path) (*File, error) {
	data, err := document.ReadFile(path.Name)
	if err != nil {
		return nil, err
	}
	return Parse(path, data), nil
}

// Parse reads the content of a config. Its name is [record.UnnamedFile] when it came from a pipe.
func Parse(path Path, raw []byte) *File {
	f := newFile(path)
	if len(raw) <= document.MaxBytes {
		f.Source.Digest = record.Digest(raw)
	}
	data, err := document.Decode(raw)
	if err == nil {
		err = f.parse(data, len(data) != len(raw))
	}
	if f.client != nil {
		f.Source.Client = f.client.name
	}
	if err != nil {
		f.syntaxError(err)
	}
	f.tree = nil
	return f
}

func newFile(path Path) *File {
	f := new(File)
	f.path, _ = filepath.Abs(path.Name)
	f.place, f.Source.Path = locate(f.path), displayPath(f.path)
	f.General = f.client != nil && !strings.Contains(filepath.Base(f.path), "mcp")
	if f.client != nil && f.client.name == genericClient {
		f.client = nil // many clients use this name, so the content decides
	}
	f.client = cmp.Or(clientNamed(path.Client), f.client)
	if f.client != nil && f.client.name == codexPluginClient {
		f.root = packageRoot(f.path)
	}
	return f
}

func (f *File) parse(data []byte, hasBOM bool) (err *document.Error) {
	lenient, format := false, f.format(data)
	switch {
	case format == ListFormat:
		f.readList(data)
		return nil
	case format == tomlFormat:
		f.tree, err = document.ParseTOML(data)
	case format == yamlFormat:
		f.tree, err = document.ParseYAML(data)
	default:
		f.tree, lenient, err = document.ParseJSON(data)
	}
	if err != nil {
		return err
	}
	f.client = cmp.Or(f.client, clientByShape(f.tree, format))
	if lenient && f.client.strictJSON {
		f.problem(record.ProblemLenient, nil, "", f.client.name+" is reported to refuse comments and trailing commas")
	}
	if hasBOM && f.client.noBOM {
		f.problem(record.ProblemLenient, nil, "encoding", f.client.name+" is reported to refuse a byte order mark")
	}
	f.readDocument()
	return nil
}

// Name is what messages call the file.
func (f *File) Name() string {
	if f.Source.Path == record.UnnamedFile {
		return "stdin"
	}
	return f.Source.Path
}

func (f *File) syntaxError(err *document.Error) {
	f.Errors = append(f.Errors, fmt.Errorf("%s:%w", f.Name(), err))
	f.Source.Problems = appendProblem(f.Source.Problems, record.Problem{Kind: record.ProblemSyntax, Detail: err.Cause, Line: err.Line, Column: err.Column})
}

func (f *File) problem(kind record.ProblemKind, at *document.Node, member, detail string) {
	f.Source.Problems = appendProblem(f.Source.Problems, newProblem(kind, at, member, detail))
}

// maxProblems keeps a record small whatever the file holds.
const maxProblems = 100

// appendProblem bounds each kind by itself, so that many warnings cannot crowd out a failure.
func appendProblem(problems []record.Problem, problem record.Problem) []record.Problem {
	alike := 0
	for _, other := range problems {
		if other.Kind == problem.Kind {
			if alike++; alike == maxProblems || other == problem {
				return problems
			}
		}
	}
	return append(problems, problem)
}

func newProblem(kind record.ProblemKind, at *document.Node, member, detail string) record.Problem {
	problem := record.Problem{Kind: kind, Member: text.Bounded(member, 200), Detail: detail}
	if at != nil {
		problem.Line = at.Line
	}
	return problem
}

// sibling reads another JSON file of the project, or gives nil.
func (f *File) sibling(name string) *document.Node {
	raw, _ := document.ReadFile(filepath.Join(f.root, name))
	data, _ := document.Decode(raw)
	root, _, _ := document.ParseJSON(data)
	return root
}
