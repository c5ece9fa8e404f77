package score

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/policy"
)

type suppressOptions struct {
	Policy        string `long:"policy" value-name:"FILE" description:"The YAML or JSON policy; add creates it if need be"`
	Rule          string `long:"rule" value-name:"RULE" description:"A rule id or glob"`
	Server        string `long:"server" value-name:"NAME" description:"A server's name or a glob"`
	Fingerprint   string `long:"fingerprint" value-name:"sha256:HEX" description:"The fingerprint of one finding"`
	Reason        string `long:"reason" value-name:"TEXT" unquote:"false" description:"Why the findings are waived"`
	Expires       string `long:"expires" value-name:"YYYY-MM-DD" description:"The last day on which the waiver applies"`
	FailOnExpired bool   `long:"fail-on-expired" description:"With list: exit 1 when a waiver has expired"`
	WarnDays      *uint  `long:"warn-days" value-name:"N" description:"With list: warn of each waiver that ends within this many days"`
	Now           string `long:"now" value-name:"YYYY-MM-DD" description:"The date against which waivers expire, instead of today in UTC"`
}

func suppressCommand() cli.Program {
	var opts suppressOptions
	return cli.Program{
		Name:    "score suppress",
		Summary: "add, list, remove or prune the waivers of a policy file",
		Usage:   "add|list|remove|prune --policy FILE [OPTIONS]",
		Description: "add writes a waiver, or renews the one with the same rule, server and fingerprint.\n" +
			"list shows the waivers, remove deletes them, and prune deletes the expired ones;\n" +
			"these three take only the waivers that have the values given. Each command prints\n" +
			"its waivers, one JSON object a line. The file keeps its comments.",
		Example: "score suppress add --policy team.yaml --rule mcp.tls.certificate_expiring --reason 'Renewal is ordered.' --expires 2027-03-31 | jq .",
		Options: &opts,
		Run:     opts.run,
	}
}

// waiverLine is a waiver as the commands print it.
type waiverLine struct {
	Rule        string `json:"rule,omitempty"`
	Server      string `json:"server,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
	Reason      string `json:"reason"`
	Expires     string `json:"expires"`
	// Status is active or expired.
	Status string `json:"status"`
}

// suppressRun is one command on one file.
type suppressRun struct {
	*suppressOptions
	file    *policy.Editor
	given   policy.Waiver
	today   string
	streams cli.Streams
}

func (o *suppressOptions) run(_ context.Context, args []string, streams cli.Streams) (err error) {
	r := &suppressRun{suppressOptions: o, streams: streams, given: policy.Waiver{
		Rule: o.Rule, Server: o.Server, Fingerprint: o.Fingerprint, Reason: o.Reason, Expires: o.Expires,
	}}
	commands := map[string]func() error{"add": r.add, "list": r.list, "remove": r.remove, "prune": r.prune}
	switch {
	case len(args) != 1 || commands[args[0]] == nil:
		return errors.New("give one of add, list, remove and prune, and quote a value that has spaces; see score suppress --help")
	case o.Policy == "":
		return errors.New("name the policy's file with --policy")
	case args[0] != "list" && (o.FailOnExpired || o.WarnDays != nil):
		return errors.New("--fail-on-expired and --warn-days go with score suppress list")
	}
	if r.today, err = policy.Today(o.Now); err != nil {
		return err
	}
	return edit.Retry(func() error {
		if r.file, err = policy.Edit(o.Policy); err != nil {
			return err
		}
		if !r.file.Exists() && args[0] != "add" {
			return fmt.Errorf("--policy: %s does not exist; score suppress add creates it", o.Policy)
		}
		return commands[args[0]]()
	})
}

func (r *suppressRun) add() error {
	if err := r.given.Check(); err != nil {
		return fmt.Errorf("%w; see score suppress --help", err)
	}
	if err := r.file.Add(r.given); err != nil {
		return err
	}
	if r.Rule != "" && !r.file.HasRule(r.Rule) {
		r.warn("%q matches no rule, so the waiver does nothing; score rules lists them", r.Rule)
	}
	if r.given.Expired(r.today) {
		r.warn("%s is past, so the waiver does nothing", r.Expires)
	}
	return r.print([]policy.Waiver{r.given})
}

func (r *suppressRun) list() error {
	waivers := slices.DeleteFunc(r.file.Waivers(), func(w policy.Waiver) bool { return !r.selects(w) })
	if err := r.print(waivers); err != nil {
		return err
	}
	today, _ := time.Parse(time.DateOnly, r.today) // Today wrote it
	expired := 0
	for _, w := range waivers {
		if w.Expired(r.today) {
			expired++
		} else if r.WarnDays != nil && w.Expires <= today.AddDate(0, 0, int(*r.WarnDays)).Format(time.DateOnly) {
			r.warn("the waiver for %s ends on %s", w.Selectors(), w.Expires)
		}
	}
	if r.FailOnExpired && expired > 0 {
		return fmt.Errorf("%w: %s has %s; renew with score suppress add, or delete with score suppress prune",
			record.ErrGateFailed, r.Policy, text.Plural(expired, "expired waiver"))
	}
	return nil
}

func (r *suppressRun) remove() error {
	if r.given == (policy.Waiver{}) {
		return errors.New("say which waivers to remove, with --rule, --server or --fingerprint")
	}
	if !slices.ContainsFunc(r.file.Waivers(), r.selects) {
		return fmt.Errorf("%s has no such waiver; score suppress list shows how each is spelt", r.Policy)
	}
	return r.delete(r.selects)
}

func (r *suppressRun) prune() error {
	return r.delete(func(w policy.Waiver) bool { return r.selects(w) && w.Expired(r.today) })
}

func (r *suppressRun) delete(unwanted func(policy.Waiver) bool) error {
	removed, err := r.file.Remove(unwanted)
	if err != nil {
		return err
	}
	return r.print(removed)
}

// selects compares texts and expands no glob, so that a waiver that is itself a glob can be named alone.
func (r *suppressRun) selects(w policy.Waiver) bool {
	has := func(given, value string) bool { return given == "" || given == value }
	return has(r.Rule, w.Rule) && has(r.Server, w.Server) && has(r.Fingerprint, w.Fingerprint) && has(r.Reason, w.Reason) && has(r.Expires, w.Expires)
}

func (r *suppressRun) print(waivers []policy.Waiver) error {
	lines := make([]waiverLine, len(waivers))
	for i, w := range waivers {
		lines[i] = waiverLine{w.Rule, w.Server, w.Fingerprint, w.Reason, w.Expires, "active"}
		if w.Expired(r.today) {
			lines[i].Status = "expired"
		}
	}
	return writeLines(r.streams.Out, lines)
}

func (r *suppressRun) warn(format string, args ...any) {
	cli.Say(r.streams.Err, "score", fmt.Errorf(format, args...))
}
