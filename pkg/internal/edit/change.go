package edit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
)

// Change is one edit, to be given to [File.Apply]. It gives nil where there is nothing to do.
type Change func(*File) (*rewrite, error)

// rewrite says how the list or object at a path is to read, and finds the replacements that make it so.
type rewrite struct {
	path   Path
	wanted *document.Node
	find   func(text string, at *place) []splice
}

// Set replaces a value, or adds it as the last member of its object. Missing objects on the way are made.
func Set(path Path, value *document.Node) Change {
	return func(f *File) (*rewrite, error) {
		if len(path) == 0 {
			return f.create(value)
		}
		parentPath, key := path.split()
		parent := f.At(parentPath)
		i := childIndex(parent, key)
		if i < 0 {
			return Add(parentPath, Member(key, value))(f)
		}
		return &rewrite{parentPath, withChildren(parent, i, i+1, Member(parent.Children[i].Key, value)), func(text string, at *place) []splice {
			if i := at.index(key); i >= 0 {
				return f.syntax.replace(text, at, at.children[i], value)
			}
			return f.syntax.insert(text, at, len(at.children), Member(key, value)) // YAML merged it in from elsewhere
		}}, nil
	}
}

func (f *File) create(value *document.Node) (*rewrite, error) {
	if f.root != nil {
		return nil, f.layoutError(nil)
	}
	return &rewrite{nil, value, func(text string, _ *place) []splice {
		return []splice{insertAt(len(text), missingLineEnd(text)+f.syntax.create(value)+"\n")}
	}}, nil
}

// Add puts members with new keys at the end of an object, and makes the object if need be.
func Add(object Path, members ...*document.Node) Change {
	return func(f *File) (*rewrite, error) {
		n := f.At(object)
		switch {
		case n == nil || n.Is(document.Null):
			return Set(object, Object(members...))(f)
		case !n.Is(document.Object):
			return nil, f.notA("an object", object)
		}
		end := len(n.Children)
		return &rewrite{object, withChildren(n, end, end, members...), func(text string, at *place) []splice {
			return f.syntax.insert(text, at, len(at.children), members...)
		}}, nil
	}
}

// Append adds items to a list, and makes the list if need be.
func Append(list Path, items ...*document.Node) Change {
	return func(f *File) (*rewrite, error) { return Insert(list, len(f.At(list).Items()), items...)(f) }
}

// Insert puts items into a list so that the first gets this index.
func Insert(list Path, index int, items ...*document.Node) Change {
	return func(f *File) (*rewrite, error) {
		n := f.At(list)
		switch {
		case len(items) == 0:
			return nil, nil
		case n == nil || n.Is(document.Null):
			return Set(list, List(items...))(f)
		case !n.Is(document.List):
			return nil, f.notA("a list", list)
		}
		return &rewrite{list, withChildren(n, index, index, items...), func(text string, at *place) []splice {
			if !at.isList {
				return nil
			}
			return f.syntax.insert(text, at, index, items...)
		}}, nil
	}
}

// Remove deletes a member or an item, with the comments inside it.
func Remove(path Path) Change {
	return func(f *File) (*rewrite, error) {
		parentPath, key := path.split()
		parent := f.At(parentPath)
		i := childIndex(parent, key)
		if i < 0 {
			return nil, nil
		}
		wanted := withChildren(parent, i, i+1)
		if wanted.Is(document.Object) && childIndex(wanted, key) >= 0 {
			return nil, f.layoutError(path)
		}
		return &rewrite{parentPath, wanted, func(text string, at *place) []splice {
			if i := at.index(key); i >= 0 {
				return f.syntax.remove(text, at, i)
			}
			return nil
		}}, nil
	}
}

// RemoveItems deletes the items of a list that have these rising indexes.
func RemoveItems(list Path, indexes ...int) []Change {
	if len(indexes) == 0 {
		return nil
	}
	// The last goes by itself, since it may take the comma of the item before it, or leave the list empty.
	others, last := indexes[:len(indexes)-1], indexes[len(indexes)-1]
	removeOthers := func(f *File) (*rewrite, error) {
		if len(others) == 0 {
			return nil, nil
		}
		wanted := List()
		for i, item := range f.At(list).Items() {
			if _, gone := slices.BinarySearch(others, i); !gone {
				wanted.Children = append(wanted.Children, item)
			}
		}
		return &rewrite{list, wanted, func(text string, at *place) (splices []splice) {
			if !at.isList || last >= len(at.children) {
				return nil
			}
			for _, i := range others {
				splices = append(splices, f.syntax.remove(text, at, i)...)
			}
			return splices
		}}, nil
	}
	return []Change{removeOthers, Remove(list.To(strconv.Itoa(last - len(others))))}
}

// Rename gives a member a key that its object does not have yet.
func Rename(path Path, newKey string) Change {
	return func(f *File) (*rewrite, error) {
		parentPath, key := path.split()
		parent := f.At(parentPath)
		i := childIndex(parent, key)
		if i < 0 || childIndex(parent, newKey) >= 0 {
			return nil, fmt.Errorf("%s: %s cannot be renamed to %s", f.Name, strings.Join(path, "."), newKey)
		}
		return &rewrite{parentPath, withChildren(parent, i, i+1, Member(newKey, parent.Children[i])), func(_ string, at *place) (splices []splice) {
			if i := at.index(key); i >= 0 {
				for _, written := range at.children[i].keys {
					splices = append(splices, splice{written.Start, written.End, f.syntax.key(newKey)})
				}
			}
			return splices
		}}, nil
	}
}
