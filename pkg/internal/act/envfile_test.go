package act

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func savedEnv(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), ".env")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEnvFileForms(t *testing.T) {
	const file = "# secrets\n\nexport A=x$HOME${B}=\nB = 'two # words' # remark\nKEY=\"line 1\nline 2\"\nEMPTY=\nTODO= # later\nmy-var=1 # a # b\nexport A\nQUOTE=\"a\\\"b\\n\"\nLAST=p#ss"
	want := map[string]string{"A": "x$HOME${B}=", "B": "two # words", "KEY": "line 1\nline 2", "EMPTY": "", "TODO": "", "my-var": "1", "QUOTE": "a\"b\n", "LAST": "p#ss"}
	for _, content := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"), strings.ReplaceAll(file, "\n", "\r")} {
		got := map[string]string{}
		if err := readEnvFile(savedEnv(t, content), got); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %q, %v", content, got, err)
		}
	}
}

func TestEnvFileErrorsNameTheLineAlone(t *testing.T) {
	for _, line := range []string{"SECRET", "B=\"SECRET", "B=SECRET\xff", "=SECRET", "SECRET\nC=1"} {
		err := readEnvFile(savedEnv(t, "A=1\n"+line+"\n"), map[string]string{})
		if err == nil || !strings.Contains(err.Error(), ".env:2:") || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func TestAnyStatementIsReadOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"A", "=", " ", "#", "'", `"`, `\`, "$", "\n", ":", "export ", "\t", "é"}
	for range 20000 {
		var statement strings.Builder
		for range random.IntN(8) {
			statement.WriteString(pieces[random.IntN(len(pieces))])
		}
		values := map[string]string{}
		if _, cause := parseVariables(statement.String(), values); cause == "" {
			for name, value := range values {
				if name == "" || strings.Count(value, "$") > strings.Count(statement.String(), "$") {
					t.Fatalf("%q gives %q", &statement, values)
				}
			}
		}
	}
}

func TestEnvironmentWinsOverTheFile(t *testing.T) {
	t.Setenv("BOTH", "environment")
	t.Setenv("BLANK", "")
	f := filler{variables: allowing(t, "*", savedEnv(t, "BOTH=file\nBLANK=file\nTWICE=first"), savedEnv(t, "TWICE=second"))}
	if got := f.fill("${BOTH} ${BLANK} ${TWICE}", nil); got != "environment file second" {
		t.Errorf("got %q", got)
	}
}

func TestUnusedGrantThatMayBeASecretIsNotRepeated(t *testing.T) {
	messages := allowing(t, "hunter2SECRET API_TOKEN").unused()
	if len(messages) != 2 || strings.Contains(messages[0].Error(), "SECRET") || !strings.Contains(messages[1].Error(), "API_TOKEN") {
		t.Errorf("got %q", messages)
	}
}
