package cli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

// call runs a small program, and returns what its Run was given.
func call(t *testing.T, args ...string) (got []string, output string, err error) {
	var opts struct {
		Policy string `long:"policy" description:"The policy"`
	}
	note := func(name string) func(context.Context, []string, Streams) error {
		return func(_ context.Context, rest []string, _ Streams) error {
			got = append([]string{name, opts.Policy}, rest...)
			return nil
		}
	}
	program := Program{
		Name: "demo", Options: &opts, TakesCommand: true, Run: note("main"),
		Subcommands: []Program{{Name: "demo list", Summary: "lists things", Run: note("list")}},
	}
	var out strings.Builder
	err = program.execute(t.Context(), args, Streams{Out: &out, Err: &out})
	return got, out.String(), err
}

func TestArguments(t *testing.T) {
	for line, want := range map[string][]string{
		"a --policy p b":       {"main", "p", "a", "b"},
		"list a":               {"list", "", "a"},
		"./list":               {"main", "", "./list"},
		"a list":               {"main", "", "a", "list"},
		"-- server --policy p": {"main", "", "--", "server", "--policy", "p"},
	} {
		if got, _, err := call(t, strings.Fields(line)...); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q and %v, want %q", line, got, err, want)
		}
	}
}

func TestBadUsageRunsNothing(t *testing.T) {
	for flag, want := range map[string]string{"--policy=": "is empty", "--unknown": "see demo --help"} {
		if got, _, err := call(t, flag); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q and %v", flag, got, err)
		}
	}
}

func TestHelpListsFlagsAndCommands(t *testing.T) {
	if got, help, err := call(t, "--help"); got != nil || err != nil || !strings.Contains(help, "The policy") || !strings.Contains(help, "lists things") {
		t.Errorf("got %q, %v and\n%s", got, err, help)
	}
}

func TestOnlyTheStageThatMetAFaultReportsIt(t *testing.T) {
	faults := errors.Join(errors.New("own\x1b"), Inherited(errors.New("earlier")), record.ErrIncomplete)
	for position, want := range map[string]string{
		"":      "demo: own\\u001b\ndemo: earlier\ndemo: the stream is incomplete\n",
		"first": "demo: own\\u001b\ndemo: earlier\n",
		"later": "demo: own\\u001b\n",
	} {
		t.Setenv(positionVariable, position)
		var said strings.Builder
		if Say(&said, "demo", faults); said.String() != want {
			t.Errorf("%q: got %q, want %q", position, &said, want)
		}
	}
}
