package policy

import (
	"cmp"
	"errors"
	"strconv"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/record"
)

// Label says whether the findings that it selects are real faults. It selects them as a waiver does.
type Label struct {
	Rule        string `json:"rule"`
	Server      string `json:"server,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	Real        bool   `json:"real"`
	Line        int    `json:"-"`
}

// Matches takes a nil server for the finding of a config file.
func (l Label) Matches(f *record.Finding, server *record.Server) bool {
	return Waiver{Rule: l.Rule, Server: l.Server, Fingerprint: l.Fingerprint}.Matches(f, server)
}

// LoadLabels reads a YAML or JSON file whose one key is labels.
func LoadLabels(path string) ([]Label, error) {
	saved, err := document.ReadInput(path, maxBytes)
	if err != nil {
		return nil, err
	}
	root, mistake := parseTree(saved)
	if mistake == nil && !root.Get("labels").Is(document.List) {
		mistake = document.ErrorOnLine(1, "the file needs the key labels, with a list of entries such as {rule: ID, server: NAME, real: true}")
	}
	var strict document.Strict
	var labels []Label
	strict.Mapping(root, "labels")
	for _, n := range root.Get("labels").Items() {
		labels = append(labels, readLabel(&strict, n))
	}
	if mistake = cmp.Or(mistake, strict.Err); mistake != nil {
		return nil, &record.LineError{File: path, Line: mistake.Line, Cause: mistake.Cause}
	}
	return labels, nil
}

func readLabel(strict *document.Strict, n *document.Node) Label {
	strict.Mapping(n, "rule", "server", "fingerprint", "real", "note")
	text := func(key string) string { return strict.Text(n.Get(key)) }
	isReal, err := strconv.ParseBool(text("real"))
	if err != nil || text("rule") == "" {
		strict.Check(n, errors.New("a label needs a rule, and real: true or real: false"))
	}
	strict.Check(n, checkFingerprint(text("fingerprint")))
	return Label{text("rule"), text("server"), text("fingerprint"), isReal, n.Line}
}
