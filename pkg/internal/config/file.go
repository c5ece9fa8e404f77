package config

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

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
	path     string
	document *node
	// inputs holds the defaults of VS Code's inputs.
	inputs map[string]string
}

// Path is a config file, and the client to read it as when that is not to be detected.
type Path struct {
	Name, Client string
}

// Load reads a regular file.
func Load(path Path) (*File, error) {
	data, err := readRegular(path.Name)
	if err != nil {
		return nil, err
	}
	return Parse(path, data), nil
}

// readRegular stops one byte past the limit, and never opens a pipe or a device, which could block.
func readRegular(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// Parse reads the content of a config. Its name is [record.UnnamedFile] when it came from a pipe.
func Parse(path Path, raw []byte) *File {
	f := newFile(path)
	if len(raw) <= MaxBytes {
		f.Source.Digest = record.Digest(raw)
	}
	data, err := decode(raw)
	if err == nil {
		err = f.parse(data, len(data) != len(raw))
	}
	if f.client != nil {
		f.Source.Client = f.client.name
	}
	if err != nil {
		f.syntaxError(err)
	}
	f.document = nil
	return f
}

func newFile(path Path) *File {
	f := new(File)
	f.path, _ = filepath.Abs(path.Name)
	f.place, f.Source.Path = locate(f.path), displayPath(f.path)
	f.General = f.client != nil && !strings.Contains(filepath.Base(f.path), "mcp")
	if f.client != nil && f.client.name == genericClient {
		f.client = nil // so common a name leaves it to the shape
	}
	f.client = cmp.Or(clientNamed(path.Client), f.client)
	if f.client != nil && f.client.name == codexPluginClient {
		f.root = packageRoot(f.path)
	}
	return f
}

func decode(raw []byte) ([]byte, *syntaxError) {
	if len(raw) > MaxBytes {
		return nil, tooLarge(MaxBytes)
	}
	data, err := text.Decode(raw)
	if err != nil || !utf8.Valid(data) {
		offset := 0
		for r, size := utf8.DecodeRune(data); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(data[offset:]) {
			offset += size
		}
		return nil, errorAt(data, offset, text.NotUTF8)
	}
	return WithLineFeeds(data), nil
}

// WithLineFeeds turns each carriage return that ends a line by itself into a line feed, in place.
func WithLineFeeds(data []byte) []byte {
	for i, c := range data {
		if c == '\r' && (i+1 == len(data) || data[i+1] != '\n') {
			data[i] = '\n'
		}
	}
	return data
}

func (f *File) parse(data []byte, marked bool) (err *syntaxError) {
	lenient, format := false, f.format(data)
	switch {
	case format == ListFormat:
		f.readList(data)
		return nil
	case format == tomlFormat:
		f.document, err = parseTOML(data)
	case format == yamlFormat:
		f.document, err = parseYAML(data)
	default:
		f.document, lenient, err = parseJSON(data)
	}
	if err != nil {
		return err
	}
	f.client = cmp.Or(f.client, clientByShape(f.document, format))
	if lenient && f.client.strictJSON {
		f.problem(record.ProblemLenient, nil, "", f.client.name+" is reported to refuse comments and trailing commas")
	}
	if marked && f.client.noBOM {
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

func (f *File) syntaxError(err *syntaxError) {
	f.Errors = append(f.Errors, fmt.Errorf("%s:%w", f.Name(), err))
	f.addProblem(record.Problem{Kind: record.ProblemSyntax, Detail: err.cause, Line: err.line, Column: err.column})
}

func (f *File) problem(kind record.ProblemKind, at *node, member, detail string) {
	f.addProblem(newProblem(kind, at, member, detail))
}

// maxProblems keeps a record small whatever the file holds.
const maxProblems = 100

func (f *File) addProblem(problem record.Problem) {
	f.Source.Problems = appendProblem(f.Source.Problems, problem)
}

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

func newProblem(kind record.ProblemKind, at *node, member, detail string) record.Problem {
	problem := record.Problem{Kind: kind, Member: text.Bounded(member, 200), Detail: detail}
	if at != nil {
		problem.Line = at.line
	}
	return problem
}

// sibling reads another JSON file of the project, or gives nil.
func (f *File) sibling(name string) *node {
	raw, _ := readRegular(filepath.Join(f.root, name))
	data, _ := decode(raw)
	root, _, _ := parseJSON(data)
	return root
}
