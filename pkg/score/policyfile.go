package score

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// builtinPolicies all fail the gate on warnings.
var builtinPolicies = []string{"mcp-strict", "security", "codex-publish"}

type policyFile struct {
	Name         string                     `yaml:"name"`
	FailOn       oneOrMore                  `yaml:"failOn"`
	Severity     map[string]record.Severity `yaml:"severity"`
	Rules        []ruleEntry                `yaml:"rules"`
	Suppressions []suppressionEntry         `yaml:"suppressions"`
}

type ruleEntry struct {
	ID       string          `yaml:"id"`
	Severity record.Severity `yaml:"severity"`
	Require  string          `yaml:"require"`
	Message  string          `yaml:"message"`
	Why      string          `yaml:"why"`
	Fix      string          `yaml:"fix"`
}

type suppressionEntry struct {
	Rule        string `yaml:"rule"`
	Server      string `yaml:"server"`
	Fingerprint string `yaml:"fingerprint"`
	Reason      string `yaml:"reason"`
	Expires     string `yaml:"expires"`
}

// loadPolicy prefers a built-in name to a file, so that a stray file in a
// checkout cannot stand in for one.
func loadPolicy(name string) (*policy, error) {
	if name == "" {
		return new(policy), nil
	}
	if slices.Contains(builtinPolicies, name) {
		return &policy{identity: &record.Policy{Name: name}, failOn: threshold{severity: record.SeverityWarn}}, nil
	}
	doc, err := readDocument(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--policy: %s is neither a file nor one of %s", name, strings.Join(builtinPolicies, ", "))
	} else if err != nil {
		return nil, err
	}
	var file policyFile
	if err := doc.decode(&file); err != nil {
		return nil, err
	}
	return file.compile(doc)
}

func (f *policyFile) compile(doc *document) (*policy, error) {
	// The digest is of the content, so that line ends and comments do not change it.
	content, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	p := &policy{identity: &record.Policy{Name: cmp.Or(f.Name, filepath.Base(doc.path)), Digest: record.Digest(content)}}
	for i, entry := range f.Rules {
		rule, err := entry.compile(p.ruleIDs())
		if err != nil {
			return nil, doc.errorAt(doc.itemLine("rules", i), err)
		}
		p.teamRules = append(p.teamRules, rule)
	}
	if err := p.failOn.add(f.FailOn, p.ruleIDs()); err != nil {
		return nil, doc.errorAt(doc.keyLine("failOn"), err)
	}
	p.severities = map[string]record.Severity{}
	for _, glob := range slices.SortedFunc(maps.Keys(f.Severity), bySpecificity) {
		ids, err := expand(glob, p.ruleIDs())
		if err := cmp.Or(err, checkSeverity(f.Severity[glob])); err != nil {
			return nil, doc.errorAt(doc.keyLine("severity", glob), err)
		}
		for _, id := range ids {
			p.severities[id] = f.Severity[glob]
		}
	}
	for i, entry := range f.Suppressions {
		if err := entry.check(); err != nil {
			return nil, doc.errorAt(doc.itemLine("suppressions", i), err)
		}
		p.suppressions = append(p.suppressions, entry.compile(i))
	}
	return p, nil
}

// bySpecificity puts exact ids last and longer globs later, so that they win.
func bySpecificity(a, b string) int {
	const wildcards = "*?"
	if aWild, bWild := strings.ContainsAny(a, wildcards), strings.ContainsAny(b, wildcards); aWild != bWild {
		if aWild {
			return -1
		}
		return 1
	}
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

func checkSeverity(severity record.Severity) error {
	if verdict.Weight(severity) == 0 {
		return fmt.Errorf("the severity %q is not fail, warn or info", severity)
	}
	return nil
}

func (e ruleEntry) compile(takenIDs []string) (teamRule, error) {
	e.Severity = cmp.Or(e.Severity, record.SeverityFail)
	switch {
	case !regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`).MatchString(e.ID):
		return teamRule{}, errors.New("a rule needs an id of dotted words, such as team.https_only")
	case slices.Contains(takenIDs, e.ID):
		return teamRule{}, fmt.Errorf("the rule id %s is taken", e.ID)
	case strings.TrimSpace(e.Require) == "":
		return teamRule{}, fmt.Errorf("the rule %s needs require, a jq expression that is true for a sound server", e.ID)
	}
	query, err := jq.Compile(e.Require)
	if err := cmp.Or(err, checkSeverity(e.Severity)); err != nil {
		return teamRule{}, fmt.Errorf("the rule %s: %w", e.ID, err)
	}
	message := cmp.Or(e.Message, "The server does not meet the policy rule "+e.ID+".")
	return teamRule{query: query, finding: record.Finding{
		ID: e.ID, Severity: e.Severity, Title: message, Message: message,
		Impact:       cmp.Or(e.Why, "The policy requires it."),
		SuggestedFix: cmp.Or(e.Fix, "Make this true for the server: "+strings.TrimSpace(e.Require)),
	}}, nil
}

func (e suppressionEntry) check() error {
	_, dateErr := time.Parse(time.DateOnly, e.Expires)
	switch {
	case e.Rule == "" && e.Server == "" && e.Fingerprint == "":
		return errors.New("a suppression needs a rule, a server or a fingerprint")
	case e.Fingerprint != "" && !regexp.MustCompile(`^sha256:[0-9a-f]{64}$`).MatchString(e.Fingerprint):
		return errors.New("a fingerprint is sha256: and 64 hex digits, as in the finding")
	case strings.TrimSpace(e.Reason) == "":
		return errors.New("a suppression needs a reason")
	case dateErr != nil:
		return errors.New("a suppression needs expires, a date like 2026-01-31")
	}
	return nil
}

func (e suppressionEntry) compile(index int) *suppression {
	selectors := slices.DeleteFunc([]string{e.Rule, e.Server, e.Fingerprint}, func(s string) bool { return s == "" })
	return &suppression{
		Suppression: record.Suppression{Reason: e.Reason, Expires: e.Expires},
		rule:        e.Rule, server: e.Server, fingerprint: e.Fingerprint,
		label: fmt.Sprintf("suppression %d (%s)", index+1, strings.Join(selectors, ", ")),
	}
}
