package cli

import (
	"bytes"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/jessevdk/go-flags"
)

// wrapperHelp is mcplumb --help, which must fit a screen of 80 by 24.
//
//go:embed wrapper_help.txt
var wrapperHelp string

func (p Program) writeHelp(w io.Writer, parser *flags.Parser) error {
	var help bytes.Buffer
	fmt.Fprintf(&help, "%s: %s\n\n", p.Name, p.Summary)
	if p.Description != "" {
		fmt.Fprintf(&help, "%s\n\n", p.Description)
	}
	parser.WriteHelp(&help)
	if len(p.Subcommands) > 0 {
		help.WriteString("\nCommands:\n")
	}
	for _, sub := range p.Subcommands {
		fmt.Fprintf(&help, "  %-16s %s\n", sub.Name, sub.Summary)
	}
	fmt.Fprintf(&help, "\nExample:\n  %s\n", p.example(p.installedPrefix()))
	_, err := help.WriteTo(w)
	return err
}

func (p Program) installedPrefix() string {
	own, _, _ := strings.Cut(p.Name, " ")
	if prefix, renamed := strings.CutSuffix(filepath.Base(os.Args[0]), own); renamed {
		return prefix
	}
	return ""
}

// example calls the stages by the names that they were installed under.
func (p Program) example(prefix string) string {
	stage := regexp.MustCompile(`(?m)(^\s*|[|&;]\s+)(plan|probe|sse-observe|score|render|sign)\b`)
	return stage.ReplaceAllString(p.Example, "${1}"+prefix+"${2}")
}

// writeManual writes one man page for the program and its subcommands.
func (p Program) writeManual(w io.Writer, prefix string) error {
	var page bytes.Buffer
	fmt.Fprintf(&page, ".TH %s 1 \"\" \"mcplumb %s\"\n.SH NAME\n%s \\- %s\n", strings.ToUpper(prefix+p.Name), Version(), prefix+p.Name, roff(p.Summary))
	for i, program := range append([]Program{p}, p.Subcommands...) {
		heading := "SYNOPSIS"
		if i > 0 {
			heading = strings.ToUpper(program.Name)
		}
		fmt.Fprintf(&page, ".SH %s\n.B %s\n%s\n.PP\n%s\n", heading, prefix+program.Name, roff(program.Usage), roff(program.Description))
		parser, err := program.parser(new(commonFlags))
		if err != nil {
			return err
		}
		for _, option := range options(parser.Groups()) {
			fmt.Fprintf(&page, ".TP\n.B %s\n%s\n", roff("--"+option.LongName+" "+option.ValueName), roff(option.Description))
		}
		fmt.Fprintf(&page, ".PP\nExample:\n.PP\n.nf\n%s\n.fi\n", roff(program.example(prefix)))
	}
	page.WriteString(".SH EXIT STATUS\n0: done, and no gate failed. 1: the gate failed, or a signature did not verify. 2: the job could not be done.\n")
	_, err := page.WriteTo(w)
	return err
}

// listFlags tells the wrapper, in one line, the program's name, its subcommands as command:WORD, and
// its flags. One that takes a value ends in "=". If that is a FILE, reads:FLAG or writes:FLAG follows.
func (p Program) listFlags(w io.Writer, parser *flags.Parser) error {
	line := p.Name
	for _, option := range options(parser.Groups()) {
		line += " --" + option.LongName
		if option.Field().Type.Kind() != reflect.Bool {
			line += "="
		}
		if option.Field().Tag.Get("writes") != "" {
			line += " writes:--" + option.LongName
		} else if strings.Contains(option.ValueName, "FILE") {
			line += " reads:--" + option.LongName
		}
	}
	for _, sub := range p.Subcommands {
		line += " command:" + strings.TrimPrefix(sub.Name, p.Name+" ")
	}
	_, err := fmt.Fprintln(w, line)
	return err
}

func roff(s string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n\\&").Replace(s)
}
