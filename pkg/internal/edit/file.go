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
}

// syntax reads one kind of document, and finds the replacements that change it.
type syntax interface {
	parse(text []byte) (*document.Node, *document.Error)
	outline(text string, root *document.Node) *place
	// create writes the top value of a document that has none.
	create(value *document.Node) string
	key(key string) string
	replace(text string, parent, old *place, value *document.Node) []splice
	insert(text string, parent *place, index int, value *document.Node) []splice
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
	f := &File{Text: t, syntax: yamlSyntax{}}
	switch strings.ToLower(extension) {
	case ".toml":
		f.syntax = tomlSyntax{}
	case ".json", ".jsonc":
		f.syntax = jsonSyntax{}
	case ".yaml", ".yml":
	default:
		if strings.HasPrefix(t.content[skipBlank(t.content, 0):], "{") {
			f.syntax = jsonSyntax{}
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

// Try undoes all the changes of a function that fails.
func (f *File) Try(changes func() error) error {
	content, root := f.content, f.root
	err := changes()
	if err != nil {
		f.content, f.root = content, root
	}
	return err
}

// Set replaces a value, or adds it as the last member of its object. Missing objects on the way are made.
func (f *File) Set(path Path, value *document.Node) error {
	if len(path) == 0 {
		return f.create(value)
	}
	parentPath, key := path.split()
	parent := parentPath.In(f.root)
	switch {
	case parent == nil || parent.Is(document.Null):
		return f.Set(parentPath, Object(Member(key, value)))
	case childIndex(parent, key) >= 0:
		return f.change(parentPath, changedAt(parent, Path{key}, value), func(text string, at *place) []splice {
			if i := at.index(key); i >= 0 {
				return f.syntax.replace(text, at, at.children[i], value)
			}
			return f.syntax.insert(text, at, len(at.children), Member(key, value)) // YAML merged it in from elsewhere
		})
	case !parent.Is(document.Object):
		return f.notA("an object", parentPath)
	}
	member, end := Member(key, value), len(parent.Children)
	return f.change(parentPath, withChildren(parent, end, end, member), func(text string, at *place) []splice {
		return f.syntax.insert(text, at, len(at.children), member)
	})
}

func (f *File) create(value *document.Node) error {
	if f.root != nil {
		return f.layoutError(nil)
	}
	text := f.String()
	return f.check(nil, value, []splice{insertAt(len(text), missingLineEnd(text)+f.syntax.create(value)+"\n")})
}

// Append adds an item to a list, and makes the list if need be.
func (f *File) Append(list Path, item *document.Node) error {
	return f.Insert(list, len(list.In(f.root).Items()), item)
}

// Insert puts an item into a list so that it gets this index.
func (f *File) Insert(list Path, index int, item *document.Node) error {
	n := list.In(f.root)
	switch {
	case n == nil || n.Is(document.Null):
		return f.Set(list, List(item))
	case !n.Is(document.List):
		return f.notA("a list", list)
	}
	return f.change(list, withChildren(n, index, index, item), func(text string, at *place) []splice {
		if !at.isList {
			return nil
		}
		return f.syntax.insert(text, at, index, item)
	})
}

// Remove deletes a member or an item, with the comments inside it.
func (f *File) Remove(path Path) error {
	parentPath, key := path.split()
	parent := parentPath.In(f.root)
	i := childIndex(parent, key)
	if i < 0 {
		return nil
	}
	wanted := withChildren(parent, i, i+1)
	if wanted.Is(document.Object) && childIndex(wanted, key) >= 0 {
		return f.layoutError(path)
	}
	return f.change(parentPath, wanted, func(text string, at *place) []splice {
		if i := at.index(key); i >= 0 {
			return f.syntax.remove(text, at, i)
		}
		return nil
	})
}

// Rename gives a member a key that its object does not have yet.
func (f *File) Rename(path Path, newKey string) error {
	parentPath, key := path.split()
	parent := parentPath.In(f.root)
	i := childIndex(parent, key)
	if i < 0 || childIndex(parent, newKey) >= 0 {
		return fmt.Errorf("%s: %s cannot be renamed to %s", f.Name, strings.Join(path, "."), newKey)
	}
	return f.change(parentPath, withChildren(parent, i, i+1, Member(newKey, parent.Children[i])), func(_ string, at *place) (splices []splice) {
		if i := at.index(key); i >= 0 {
			for _, written := range at.children[i].keys {
				splices = append(splices, splice{written.Start, written.End, f.syntax.key(newKey)})
			}
		}
		return splices
	})
}

// change edits the list or object at a path, which is then to read as wanted.
func (f *File) change(path Path, wanted *document.Node, find func(text string, at *place) []splice) error {
	text := f.String()
	at := f.syntax.outline(text, f.root).find(path)
	if at == nil || at.style == scalar {
		return f.layoutError(path)
	}
	return f.check(path, changedAt(f.root, path, wanted), find(text, at))
}

// check keeps the replacements only if the new text parses to exactly the tree that is wanted.
func (f *File) check(path Path, wanted *document.Node, splices []splice) error {
	return f.Try(func() error {
		f.apply(splices)
		root, err := f.syntax.parse([]byte(f.String()))
		if f.root = root; err != nil || !equal(root, wanted) {
			return f.layoutError(path)
		}
		return nil
	})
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
	if n := path.In(f.root); n != nil {
		name += ":" + strconv.Itoa(n.Line)
	}
	return name + ": " + strings.Join(path, ".")
}
