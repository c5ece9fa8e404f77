package edit

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
)

// ErrLayout means that a change could not be made without altering something else.
var ErrLayout = errors.New("it is written in a form that cannot be edited safely, such as a YAML alias or a repeated key")

// File is a JSON, YAML or TOML document and its unsaved changes. JSON may have comments.
// A change that fails leaves it as it was.
type File struct {
	*Text
	syntax syntax
	root   *document.Node
	// members indexes the large objects that At has met.
	members map[*document.Node]map[string]*document.Node
}

// syntax reads one kind of document, and finds the replacements that change it.
type syntax interface {
	parse(text []byte) (*document.Node, *document.Error)
	outline(text string, root *document.Node) *place
	// create writes the top value of a document that has none.
	create(value *document.Node) string
	key(key string) string
	replace(text string, parent, old *place, value *document.Node) []splice
	insert(text string, parent *place, index int, values ...*document.Node) []splice
	remove(text string, parent *place, index int) []splice
}

// Open reads a document. One that does not exist is empty. Its syntax goes by
// its extension; without a known one it is JSON if it starts like JSON, and else YAML.
func Open(name string) (*File, error) {
	t, err := OpenText(name)
	if err != nil {
		return nil, err
	}
	return parseText(t, filepath.Ext(name))
}

// New starts an empty document, in the syntax that the extension names, for a caller that takes its [Text.Bytes].
func New(extension string) *File {
	f, _ := parseText(&Text{encoding: encodingOf(nil), newline: "\n"}, extension) // no syntax refuses empty text
	return f
}

func parseText(t *Text, extension string) (*File, error) {
	f := &File{Text: t, syntax: yamlSyntax{}, members: map[*document.Node]map[string]*document.Node{}}
	switch strings.ToLower(extension) {
	case ".toml":
		f.syntax = tomlSyntax{}
	case ".json", ".jsonc":
		f.syntax = jsonSyntax{indentStep(t.content)}
	case ".yaml", ".yml":
	default:
		if strings.HasPrefix(t.content[skipBlank(t.content, 0):], "{") {
			f.syntax = jsonSyntax{indentStep(t.content)}
		}
	}
	var err *document.Error
	if f.root, err = f.syntax.parse([]byte(t.String())); err != nil {
		return nil, fmt.Errorf("%s:%w", t.Name, err)
	}
	return f, nil
}

// Root is the document as it now stands, or nil when it holds no value.
func (f *File) Root() *document.Node { return f.root }

// At is [Path.In] for the document as it now stands, without a search through a large object each time.
func (f *File) At(path Path) *document.Node {
	const large = 32
	n := f.root
	for _, key := range path {
		if len(n.Members()) < large {
			n = Path{key}.In(n)
			continue
		}
		if f.members[n] == nil {
			f.members[n] = n.ByKey()
		}
		n = f.members[n][key]
	}
	return n
}

func (f *File) layoutError(path Path) error { return fmt.Errorf("%s: %w", f.where(path), ErrLayout) }

func (f *File) notA(kind string, path Path) error {
	return fmt.Errorf("%s: it is not %s", f.where(path), kind)
}

func (f *File) where(path Path) string {
	if len(path) == 0 {
		return f.Name + ": the top level"
	}
	name := f.Name
	if n := f.At(path); n != nil {
		name += ":" + strconv.Itoa(n.Line)
	}
	return name + ": " + strings.Join(path, ".")
}
