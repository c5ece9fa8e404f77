package score

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

func catalogCommands() []cli.Program {
	return []cli.Program{{
		Name:    "score rules",
		Summary: "list the rule catalog, one JSON object a line",
		Example: `score rules | jq -r 'select(.severity == "fail") | .id'`,
		Run:     withoutArguments(listRules),
	}, {
		Name:    "score explain",
		Summary: "say what a rule checks, why, and how to fix its findings",
		Usage:   "ID",
		Example: "score explain plugin.runtime.remote.session.invalid | less",
		Run: func(_ context.Context, args []string, streams cli.Streams) error {
			if len(args) != 1 {
				return errors.New("give one rule id; score rules lists them")
			}
			return explain(streams.Out, args[0])
		},
	}, {
		Name:    "score clients",
		Summary: "list each client's known limits, with their source, date and confidence",
		Usage:   "[NAME...]",
		Example: `score clients cursor | jq -r '.limits[] | "\(.verdict): \(.text)"'`,
		Run: func(_ context.Context, args []string, streams cli.Streams) error {
			return listClients(streams.Out, args)
		},
	}, {
		Name:    "score schema",
		Summary: "print the JSON Schema of the records, with a digest of the rule catalog",
		Example: `score schema | jq '."$defs".Finding'`,
		Run:     withoutArguments(writeSchema),
	}}
}

func withoutArguments(write func(io.Writer) error) func(context.Context, []string, cli.Streams) error {
	return func(_ context.Context, args []string, streams cli.Streams) error {
		if len(args) > 0 {
			return fmt.Errorf("unexpected argument %q", args[0])
		}
		return write(streams.Out)
	}
}

func listRules(w io.Writer) error { return writeLines(w, rules.Catalog()) }

func listClients(w io.Writer, args []string) error {
	names, err := clients.Parse(args)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = clients.Names()
	}
	var profiles []*clients.Client
	for _, name := range names {
		profiles = append(profiles, clients.Named(name))
	}
	return writeLines(w, profiles)
}

func writeLines[T any](w io.Writer, values []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return nil
}

// writeSchema stamps the schema with the SHA-256 of what score rules prints.
func writeSchema(w io.Writer) error {
	var listing, schema bytes.Buffer
	if err := listRules(&listing); err != nil {
		return err
	}
	if err := json.Indent(&schema, record.Schema(record.Digest(listing.Bytes())), "", "  "); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, &schema)
	return err
}

func explain(w io.Writer, id string) error {
	rule, found := rules.Lookup(id)
	if !found {
		return fmt.Errorf("there is no rule %q; %s", id, suggest(id))
	}
	page := fmt.Sprintf("%s (%s)\n%s\n\nWhy:      %s\nFix:      %s\nExample:  %s\nSource:   %s\n",
		rule.ID, rule.Severity, rule.Summary, rule.Why, rule.Fix, rule.Example, rule.Citation)
	if rule.Blocking {
		page += "\nThis fault prevents probing, so a baseline never waives it.\n"
	}
	_, err := io.WriteString(w, page)
	return err
}

func suggest(fragment string) string {
	const most = 5
	var similar []string
	for _, rule := range rules.Catalog() {
		if strings.Contains(string(rule.ID), fragment) {
			similar = append(similar, string(rule.ID))
		}
	}
	if len(similar) == 0 || len(similar) > most {
		return "score rules lists them"
	}
	return "did you mean " + strings.Join(similar, " or ") + "?"
}
