package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/safefile"
)

var suppressionsPath = edit.Path{"suppressions"}

// Editor makes one change to the waivers of a policy file, and leaves the rest of the file as it is.
type Editor struct {
	file   *edit.File
	policy *Policy
}

// Edit opens a valid policy, or a file that is empty or does not exist yet.
func Edit(path string) (*Editor, error) {
	if IsBuiltin(path) {
		return nil, fmt.Errorf("--policy: %[1]s is built in, and has no waivers; write ./%[1]s for a file of that name", path)
	}
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		return nil, fmt.Errorf("--policy %s: a policy is YAML or JSON", path)
	}
	file, err := edit.Open(path)
	if err != nil {
		return nil, err
	}
	e := &Editor{file, new(Policy)}
	if file.Root() != nil {
		e.policy, err = Parse(path, file.Original())
	}
	return e, err
}

// Exists reports whether the file was there.
func (e *Editor) Exists() bool { return e.file.Exists() }

// HasRule reports whether a glob matches a rule of the catalog or of the policy.
func (e *Editor) HasRule(glob string) bool {
	_, err := e.policy.expand(glob)
	return err == nil
}

// Waivers lists those that the file had when it was opened.
func (e *Editor) Waivers() (waivers []Waiver) {
	for _, s := range e.policy.Suppressions {
		waivers = append(waivers, s.Waiver)
	}
	return waivers
}

// Add saves a waiver. One with the same selectors is renewed where it stands.
func (e *Editor) Add(w Waiver) error {
	var changes []edit.Change
	for i, old := range e.Waivers() {
		if old.Rule != w.Rule || old.Server != w.Server || old.Fingerprint != w.Fingerprint {
			continue
		}
		for _, member := range waiverMembers(Waiver{Reason: w.Reason, Expires: w.Expires}) {
			changes = append(changes, edit.Set(suppressionsPath.To(strconv.Itoa(i), member.Key), edit.String(member.Text)))
		}
	}
	if changes == nil {
		changes = append(changes, edit.Append(suppressionsPath, edit.Object(waiverMembers(w)...)))
	}
	return e.save(changes)
}

func waiverMembers(w Waiver) []*document.Node {
	member := func(key, value string) *document.Node { return edit.Member(key, edit.String(value)) }
	return slices.DeleteFunc([]*document.Node{
		member("rule", w.Rule), member("server", w.Server), member("fingerprint", w.Fingerprint), member("reason", w.Reason), member("expires", w.Expires),
	}, func(n *document.Node) bool { return n.Text == "" })
}

// Remove saves the file without the unwanted waivers, and returns them.
func (e *Editor) Remove(unwanted func(Waiver) bool) (removed []Waiver, _ error) {
	var indexes []int
	for i, w := range e.Waivers() {
		if unwanted(w) {
			removed, indexes = append(removed, w), append(indexes, i)
		}
	}
	if err := e.save(edit.RemoveItems(suppressionsPath, indexes...)); err != nil {
		return nil, err
	}
	return removed, nil
}

// save never writes a file that score would refuse.
func (e *Editor) save(changes []edit.Change) error {
	if err := e.file.Apply(changes...); err != nil || !e.file.Changed() {
		return err
	}
	if _, err := Parse(e.file.Name, e.file.Bytes()); err != nil {
		return fmt.Errorf("nothing was written, since the result would not be a valid policy: %w", err)
	}
	return e.file.Save(safefile.File{})
}
