package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// content is what a policy file says. The policy's digest is that of its JSON,
// so layout and comments do not change the digest, and a new field would.
type content struct {
	Name         string
	FailOn       []string
	Severity     map[string]record.Severity
	Rules        []ruleEntry
	Suppressions []Waiver
}

type ruleEntry struct {
	ID                         string
	Severity                   record.Severity
	Require, Message, Why, Fix string
}

// compiler builds a policy from a file's tree.
type compiler struct {
	document.Strict
	policy Policy
}

func compile(path string, root *document.Node) (*Policy, *document.Error) {
	if !root.Is(document.Object) {
		return nil, document.ErrorOnLine(root.Line, "a policy is a mapping with keys such as failOn and suppressions")
	}
	c := new(compiler)
	c.Mapping(root, "name", "failOn", "severity", "rules", "suppressions")
	said := content{
		Name: c.Text(root.Get("name")),
		// The team's rules come first, since the globs that follow may name them.
		Rules:        each(c, root.Get("rules"), c.addRule),
		FailOn:       c.addFailOn(root.Get("failOn")),
		Severity:     c.addSeverities(root.Get("severity")),
		Suppressions: each(c, root.Get("suppressions"), c.addSuppression),
	}
	encoded, err := json.Marshal(said)
	c.Check(root, err)
	c.policy.Identity = &record.Policy{Name: cmp.Or(said.Name, filepath.Base(path)), Digest: record.Digest(encoded)}
	return &c.policy, c.Err
}

// each reads the items of a list. Only an absent list gives nil.
func each[T any](c *compiler, list *document.Node, read func(*document.Node) T) []T {
	if list == nil {
		return nil
	}
	values := []T{}
	for _, item := range c.List(list) {
		values = append(values, read(item))
	}
	return values
}

func (c *compiler) addFailOn(n *document.Node) []string {
	values := []string{n.Str()}
	if !n.IsScalar() {
		values = each(c, n, c.Text)
	}
	c.Check(n, c.policy.FailOn(values))
	return values
}

func (c *compiler) addSeverities(n *document.Node) map[string]record.Severity {
	if n == nil {
		return nil
	}
	byGlob := map[string]record.Severity{}
	c.policy.severities = map[string]record.Severity{}
	for _, member := range slices.SortedFunc(slices.Values(c.Mapping(n)), bySpecificity) {
		severity := record.Severity(c.Text(member))
		ids, err := c.policy.expand(member.Key)
		c.Check(member, cmp.Or(err, checkSeverity(severity)))
		byGlob[member.Key] = severity
		for _, id := range ids {
			c.policy.severities[id] = severity
		}
	}
	return byGlob
}

// bySpecificity puts exact ids last and longer globs later, so that they win.
func bySpecificity(a, b *document.Node) int {
	const wildcards = "*?"
	if aWild, bWild := strings.ContainsAny(a.Key, wildcards), strings.ContainsAny(b.Key, wildcards); aWild != bWild {
		if aWild {
			return -1
		}
		return 1
	}
	return cmp.Or(len(a.Key)-len(b.Key), strings.Compare(a.Key, b.Key))
}

func checkSeverity(severity record.Severity) error {
	if verdict.Weight(severity) == 0 {
		return fmt.Errorf("the severity %q is not fail, warn or info", severity)
	}
	return nil
}

func (c *compiler) addRule(n *document.Node) ruleEntry {
	c.Mapping(n, "id", "severity", "require", "message", "why", "fix")
	text := func(key string) string { return c.Text(n.Get(key)) }
	entry := ruleEntry{text("id"), record.Severity(text("severity")), text("require"), text("message"), text("why"), text("fix")}
	rule, err := entry.compile(c.policy.RuleIDs())
	c.Check(n, err)
	c.policy.teamRules = append(c.policy.teamRules, rule)
	return entry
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

func (c *compiler) addSuppression(n *document.Node) Waiver {
	c.Mapping(n, "rule", "server", "fingerprint", "reason", "expires")
	text := func(key string) string { return c.Text(n.Get(key)) }
	waiver := Waiver{text("rule"), text("server"), text("fingerprint"), text("reason"), text("expires")}
	c.Check(n, waiver.Check())
	c.policy.Suppressions = append(c.policy.Suppressions, &Suppression{Waiver: waiver})
	return waiver
}
