package fix

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
)

var (
	errSecretInDiff = errors.New("its diff would show a secret")
	errNotPlainText = errors.New("its diff would hold control characters, or UTF-16")
)

// preview is what the diff of one file needs.
type preview struct {
	secrets secretWords
	// cuts pair a line of the old text with one of the new. The parts between them are compared
	// by themselves, since the library gives up on finding a small diff after some dozens of changes.
	cuts []cut
}

type cut struct{ old, new int }

// previewOf notes the secrets of a file as it was and as it stands. Only a document has a top value.
func (x *Fixer) previewOf(file *edit.Text, top *document.Node) *preview {
	if x.previews[file] == nil {
		x.previews[file] = &preview{secrets: findSecrets(string(file.Original()), nil)}
	}
	maps.Copy(x.previews[file].secrets, findSecrets(file.String(), top))
	return x.previews[file]
}

func (p *preview) edits(file *edit.Text) (edits []udiff.Edit) {
	before, after := string(file.Original()), string(file.Bytes())
	oldLines, newLines := lineStarts(before), lineStarts(after)
	var from cut
	compareUpTo := func(to cut) {
		for _, e := range udiff.Lines(before[from.old:to.old], after[from.new:to.new]) {
			edits = append(edits, udiff.Edit{Start: from.old + e.Start, End: from.old + e.End, New: e.New})
		}
		from = to
	}
	for _, c := range p.cuts {
		if min(c.old, c.new) > 0 && c.old < len(oldLines) && c.new < len(newLines) && oldLines[c.old-1] > from.old && newLines[c.new-1] > from.new {
			compareUpTo(cut{oldLines[c.old-1], newLines[c.new-1]})
		}
	}
	compareUpTo(cut{len(before), len(after)})
	return edits
}

// lineStarts ends with the length of the text.
func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// unshowable gives the line in the old text of each change that cannot be shown even with one line around it, and why.
func (p *preview) unshowable(file *edit.Text) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		before := string(file.Original())
		starts := lineStarts(before)
		for _, e := range p.edits(file) {
			first, _ := slices.BinarySearch(starts, e.Start)
			end, _ := slices.BinarySearch(starts, e.End)
			err := cmp.Or(checkLines(before[starts[max(first-1, 0)]:starts[min(end+1, len(starts)-1)]], 0, p.secrets), checkLines(e.New, 0, p.secrets))
			// What is only inserted counts for the line above it.
			if err != nil && !yield(min(first+1, end), err) {
				return
			}
		}
	}
}

func (x *Fixer) checkShowable(file *edit.Text, top *document.Node) error {
	if x.isPreview {
		for _, err := range x.previewOf(file, top).unshowable(file) {
			return err
		}
	}
	return nil
}

// Diff gives one of [Fixer.Changes] as a unified diff, under a relative name. It shortens
// the context to get away from a secret, down to the one line that git apply needs.
func (x *Fixer) Diff(file *edit.Text, name string) (string, error) {
	p := x.previews[file]
	before, edits := string(file.Original()), p.edits(file)
	from := label("a/" + name)
	if !file.Exists() {
		from = "/dev/null"
	}
	var problem error
	for context := 3; context > 0; context-- {
		diff, err := udiff.ToUnified(from, label("b/"+name), before, edits, context)
		if err != nil {
			return "", err
		}
		if problem = checkLines(diff[strings.Index(diff, "\n@@")+1:], 1, p.secrets); problem == nil {
			return diff, nil
		}
	}
	return "", problem
}

// label quotes a file's name as git does.
func label(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || !unicode.IsPrint(r) }) {
		return name
	}
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

// checkLines passes over the margin, in which a diff marks its lines.
func checkLines(lines string, margin int, secrets secretWords) error {
	for line := range strings.Lines(lines) {
		if line[:margin] == "@" {
			continue
		}
		line = strings.TrimRight(line[margin:], "\r\n")
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
			return errNotPlainText
		}
		if secrets.shownIn(line) {
			return errSecretInDiff
		}
	}
	return nil
}
