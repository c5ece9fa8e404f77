package stdio

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/record"
)

func TestLongLineIsCutAndTheNextIsRead(t *testing.T) {
	var got []string
	readLines(strings.NewReader("a\r\n"+strings.Repeat("x", 200<<10)+"\nlast"), 5, func(line []byte, whole bool) {
		got = append(got, fmt.Sprint(string(line), " ", whole))
	})
	if want := []string{"a true", "xxxxx false", "last true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommandsThatCannotStart(t *testing.T) {
	for name, c := range map[string]struct {
		command Command
		want    record.Failure
	}{
		"unknown program":       {Command{Name: "mcplumb-no-such-program"}, record.FailureNotFound},
		"only a relative PATH":  {Command{Name: "sh", Dir: "/bin", Env: map[string]string{"PATH": "."}}, record.FailureNotFound},
		"missing folder":        {Command{Name: "sh", Dir: "/no/such/folder"}, record.FailureNoWorkingDir},
		"NUL in a variable":     {Command{Name: "sh", Env: map[string]string{"A": "a\x00b"}}, record.FailureNotStarted},
		"sandbox of a new kind": {Command{Name: "sh", Sandbox: &record.Sandbox{Kind: "unknown"}}, record.FailureNoSandbox},
	} {
		if _, got := c.command.prepare(); got.Failure != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestServerGetsOnlyItsOwnVariables(t *testing.T) {
	t.Setenv("PRIVATE", "leaked")
	lines := make(chan string, 1)
	process, failure := Start(context.Background(), Command{
		Name: "sh", Args: []string{"-c", `echo "$PRIVATE/$GIVEN" >&2; cat`}, Env: map[string]string{"GIVEN": "given"},
		Stderr: func(line string) { lines <- line },
	}, false, time.Minute)
	if process == nil {
		t.Fatal(failure)
	}
	if got := <-lines; got != "/given" {
		t.Errorf("the server saw %q", got)
	}
	if facts, _ := process.Stop(context.Background()); facts.Stopped != record.StopStdin || facts.LeftChildren {
		t.Errorf("it ended with %+v", facts)
	}
}
