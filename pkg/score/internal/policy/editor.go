package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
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
	renewed := false
	for i, old := range e.Waivers() {
		if old.Rule != w.Rule || old.Server != w.Server || old.Fingerprint != w.Fingerprint {
			continue
		}
		renewed = true
		for _, member := range waiverMembers(Waiver{Reason: w.Reason, Expires: w.Expires}) {
			if err := e.file.Set(suppressionsPath.To(strconv.Itoa(i), member.Key), edit.String(member.Text)); err != nil {
				return err
			}
		}
	}
	if !renewed {
		if err := e.file.Append(suppressionsPath, edit.Object(waiverMembers(w)...)); err != nil {
			return err
		}
	}
	return e.save()
}

func waiverMembers(w Waiver) []*document.Node {
	member := func(key, value string) *document.Node { return edit.Member(key, edit.String(value)) }
	return slices.DeleteFunc([]*document.Node{
		member("rule", w.Rule), member("server", w.Server), member("fingerprint", w.Fingerprint), member("reason", w.Reason), member("expires", w.Expires),
	}, func(n *document.Node) bool { return n.Text == "" })
}

// Remove saves the file without the unwanted waivers, and returns them.
func (e *Editor) Remove(unwanted func(Waiver) bool) (removed []Waiver, _ error) {
	for i, w := range e.Waivers() {
		if !unwanted(w) {
			continue
		}
		if err := e.file.Remove(suppressionsPath.To(strconv.Itoa(i - len(removed)))); err != nil {
			return nil, err
		}
		removed = append(removed, w)
	}
	return removed, e.save()
}

// save never writes a file that score would refuse.
func (e *Editor) save() error {
	if !e.file.Changed() {
		return nil
	}
	if _, err := Parse(e.file.Name, e.file.Bytes()); err != nil {
		return fmt.Errorf("nothing was written, since the result would not be a valid policy: %w", err)
	}
	return e.file.Save()
}
