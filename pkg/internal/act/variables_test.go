package act

import (
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func allowing(t *testing.T, flags string, files ...string) *variables {
	t.Helper()
	v, err := newVariables(strings.Fields(flags), files)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestGrantsDecideWhereAVariableGoes(t *testing.T) {
	const origin = "https://mcp.example.test:443"
	for flags, want := range map[string]bool{
		"TOKEN": true, "TO*": true, "TOKEN=https://MCP.example.test/": true,
		"TOKEN=https://other.example.test TOKEN=https://mcp.example.test": true,

		"": false, "OTHER": false, "TOKEN=http://mcp.example.test": false, "TOKEN=https://mcp.example.test:8443": false,
		"* TOKEN=https://other.example.test": false,
	} {
		if got := len(allowing(t, flags).matching("TOKEN", origin)) > 0; got != want {
			t.Errorf("--allow-env %s: allowed is %v", flags, got)
		}
	}
}

func TestBadGrantIsNotRepeated(t *testing.T) {
	for _, value := range []string{"sk-SECRET", "$SECRET", "A=https://example.test/SECRET", "A=SECRET"} {
		if _, err := newVariables([]string{value}, nil); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", value, err)
		}
	}
}

func TestFill(t *testing.T) {
	t.Setenv("GIVEN_SET", "${GIVEN_SET}!")
	t.Setenv("GIVEN_EMPTY", "")
	t.Setenv("HIDDEN", "hidden")
	for _, c := range []struct {
		template, want string
		refusal        record.RefusalReason
	}{
		{"a ${GIVEN_SET}", "a ${GIVEN_SET}!", ""},
		{"${HIDDEN:-default}", "default", ""},
		{"${HIDDEN}", "", record.RefusedVariable},
		{"${GIVEN_UNSET}${HIDDEN}", "", record.RefusedVariableUnset},
		{"${GIVEN_EMPTY}", "", record.RefusedVariableEmpty},
	} {
		f := filler{variables: allowing(t, "GIVEN_*")}
		got := f.fill(c.template, nil)
		if got != c.want || (f.refusal != nil) != (c.refusal != "") || f.refusal != nil && f.refusal.Reason != c.refusal {
			t.Errorf("%s: got %q, refusal %v", c.template, got, f.refusal)
		}
	}
}
