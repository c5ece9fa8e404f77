package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
)

const maxBytes = 4 << 20

// Load prefers a built-in name to a file, so that a stray file in a checkout
// cannot stand in for one. The empty name gives a policy that changes nothing.
func Load(name string) (*Policy, error) {
	if name == "" {
		return new(Policy), nil
	}
	if IsBuiltin(name) {
		return builtin(name), nil
	}
	saved, err := document.ReadInput(name, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--policy: %s is neither a file nor one of %s", name, strings.Join(slices.Sorted(maps.Keys(builtins)), ", "))
	} else if err != nil {
		return nil, err
	}
	return Parse(name, saved)
}

// Parse reads a policy from the bytes of the file at path.
func Parse(path string, saved []byte) (*Policy, error) {
	if len(saved) > maxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxBytes>>20)
	}
	root, mistake := parseTree(saved)
	if mistake == nil && root == nil {
		return nil, fmt.Errorf("%s: the policy is empty", path)
	}
	var p *Policy
	if mistake == nil {
		p, mistake = compile(path, root)
	}
	if mistake != nil {
		return nil, &record.LineError{File: path, Line: mistake.Line, Cause: mistake.Cause}
	}
	return p, nil
}

// parseTree tries JSON first, since YAML refuses its comments and some of its escapes.
func parseTree(saved []byte) (*document.Node, *document.Error) {
	content, mistake := document.Decode(bytes.Clone(saved))
	if mistake != nil {
		return nil, mistake
	}
	if root, _, mistake := document.ParseJSON(content); mistake == nil {
		return root, nil
	}
	return document.ParseYAML(content)
}
