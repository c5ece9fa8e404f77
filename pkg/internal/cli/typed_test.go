package cli

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAdviceForTheWrapper(t *testing.T) {
	for advice, want := range map[string]string{
		"Give --client-cert FILE to both probe and sse-observe.":             "Give --client-cert FILE.",
		"See the log. probe --show-errors prints it.":                        "See the log. mcplumb --show-errors prints it.",
		"plan fix can repair this; score rules lists them":                   "mcplumb fix can repair this; mcplumb rules lists them",
		"Run mcplumb with --login. In a pipeline, give probe --allow-login.": "Run mcplumb with --login.",
		"Review the plan, and the file my-plan --b.":                         "Review the plan, and the file my-plan --b.",
	} {
		if got := withoutStages(advice); got != want {
			t.Errorf("%q became %q", advice, got)
		}
	}
}

func TestNoAdviceSendsTheWrappersUserToAStage(t *testing.T) {
	stage := regexp.MustCompile(`sse-observe|\b(?i:run|give|to|as|with|pass|of) (probe|plan|score|render)\b[^-]|\b(probe|plan|score|render) (--|fix|export|rules|clients|suppress)`)
	// These are for documentation, for records that the user piped, or the end of a sentence that names a flag.
	exempt := regexp.MustCompile(`Example:|nothing to probe|through score first|one release for|output of score|sse-observe does that|\+ ?" to `)
	var files []string
	for _, folder := range []string{"score/internal/rules", "render/internal/report", "render/internal/format", "internal/verdict", "internal/clients", "internal/config", "internal/act"} {
		found, _ := filepath.Glob("../../" + folder + "/*.go")
		if len(found) == 0 {
			t.Fatal("no source in " + folder)
		}
		files = append(files, found...)
	}
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		lines, file := strings.Split(string(source), "\n"), token.NewFileSet().AddFile(name, -1, len(source))
		var words scanner.Scanner
		words.Init(file, source, nil, 0)
		for at, kind, literal := words.Scan(); kind != token.EOF && !strings.HasSuffix(name, "_test.go"); at, kind, literal = words.Scan() {
			isSentence := kind == token.STRING && literal[0] == '"' && strings.Contains(literal, " ")
			if isSentence && stage.MatchString(withoutStages(literal)) && !exempt.MatchString(lines[file.Line(at)-1]) {
				t.Errorf("%s:%d: %s", name, file.Line(at), withoutStages(literal))
			}
		}
	}
}
