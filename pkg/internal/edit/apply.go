package edit

import (
	"errors"
	"slices"
	"strconv"

	"mcplumb/pkg/internal/document"
)

// Try undoes all the changes of a function that fails.
func (f *File) Try(changes func() error) error {
	content, root := f.content, f.root
	err := changes()
	if err != nil {
		f.content, f.root = content, root
	}
	return err
}

// Apply makes changes in their order, or none of them. Each takes one pass over the file.
func (f *File) Apply(changes ...Change) error {
	return f.Try(func() error {
		for _, change := range changes {
			only := &task{change: change}
			if f.pass([]*task{only}); only.err != nil {
				return only.err
			}
		}
		return nil
	})
}

// ApplyEach takes series of changes to separate parts of the file, and makes the next change of every series in the
// same pass. A series stops at its first error, which is returned at its index. No change here may remove a comment.
func (f *File) ApplyEach(series ...[]Change) []error {
	errs := make([]error, len(series))
	for step := 0; ; step++ {
		var tasks []*task
		for i, changes := range series {
			if step < len(changes) && errs[i] == nil {
				tasks = append(tasks, &task{change: changes[step], series: i, keepsComments: true})
			}
		}
		if tasks == nil {
			return errs
		}
		f.pass(tasks)
		for _, t := range tasks {
			errs[t.series] = t.err
		}
	}
}

// task is a change while a pass makes it.
type task struct {
	change        Change
	series        int
	keepsComments bool

	*rewrite
	err error
}

// pass outlines the file once, makes all the replacements, and keeps them only if the new text parses
// to exactly the tree that is wanted. Otherwise it halves the tasks, to find those at fault.
func (f *File) pass(tasks []*task) {
	text, top := f.String(), new(place)
	if f.root != nil {
		top = f.syntax.outline(text, f.root)
	}
	var ready []*task
	var all []splice
	for _, t := range tasks {
		if t.rewrite, t.err = t.change(f); t.rewrite == nil {
			continue
		}
		at := top.find(t.path)
		if f.root != nil && (at == nil || at.style == scalar) {
			t.err = f.layoutError(t.path)
		} else if splices := t.find(text, at); t.keepsComments && f.losesComment(text, splices) {
			t.err = errors.New("the change would lose a comment")
		} else {
			ready, all = append(ready, t), append(all, splices...)
		}
	}
	switch {
	case ready == nil || f.keepIf(changedBy(f.root, ready, 0), all):
	case len(ready) == 1:
		ready[0].err = f.layoutError(ready[0].path)
	default:
		f.pass(ready[:len(ready)/2])
		f.pass(ready[len(ready)/2:])
	}
}

func (f *File) keepIf(wanted *document.Node, splices []splice) bool {
	before := f.content
	if f.apply(splices) {
		if root, err := f.syntax.parse([]byte(f.String())); err == nil && root.Equal(wanted) {
			f.root = root
			clear(f.members)
			return true
		}
	}
	f.content = before
	return false
}

// changedBy copies a tree with the values that the tasks want. Their paths all lead through n, at this depth.
func changedBy(n *document.Node, tasks []*task, depth int) *document.Node {
	below := map[string][]*task{}
	for _, t := range tasks {
		if len(t.path) > depth {
			below[t.path[depth]] = append(below[t.path[depth]], t)
		} else if len(tasks) == 1 {
			return t.wanted
		} else {
			return List() // the tasks overlap, so let no result match
		}
	}
	changed := withChildren(n, 0, 0)
	for i, child := range slices.Backward(n.Children) {
		key := child.Key
		if n.Is(document.List) {
			key = strconv.Itoa(i)
		}
		if below[key] != nil {
			changed.Children[i] = Member(child.Key, changedBy(child, below[key], depth+1))
			delete(below, key)
		}
	}
	return changed
}
