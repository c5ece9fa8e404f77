// Package cli is what the six programs share: flags, help, exit codes and signals.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/jessevdk/go-flags"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// version is set by the linker in release builds.
var version string

// Version names this release.
var Version = sync.OnceValue(func() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "dev"
})

// Streams are a program's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Program describes one command line.
type Program struct {
	Name    string
	Summary string
	// Usage follows the name in the synopsis.
	Usage       string
	Description string
	// Example is the pipeline that ends the help text.
	Example string
	// Options points to a struct with go-flags tags.
	Options any
	// Run gets the arguments that are not flags. Its context ends on the first interrupt.
	Run func(ctx context.Context, args []string, streams Streams) error
	// TakesCommand keeps "--" among the arguments, to mark where a command starts.
	TakesCommand bool
	// Subcommands are chosen by the first argument. Their Name is "program word".
	Subcommands []Program
}

type commonFlags struct {
	Help    bool `short:"h" long:"help" description:"Show this help"`
	Version bool `long:"version" description:"Show the version"`
	// Man holds the prefix that the programs are installed under.
	Man *string `long:"man" hidden:"true"`
	// The mcplumb script gives these.
	ListFlags   bool `long:"list-flags" hidden:"true"`
	WrapperHelp bool `long:"wrapper-help" hidden:"true"`
	Wrapper
}

// Main runs the program on the process's own arguments and streams, and
// returns its exit code. After an interrupt or a closed pipe it does not
// return: the process dies by that signal, so that a shell loop stops too.
func (p Program) Main() int {
	ctx, caught := watchSignals()
	streams, say := Streams{os.Stdin, os.Stdout, os.Stderr}, func(err error) { Say(os.Stderr, p.Name, err) }
	if wrapped := joinPipeline(p.Name); wrapped != nil {
		if say = wrapped.say; wrapped.position != "first" {
			streams.In = wrapped
		} else if !wrapped.awaitOthers(ctx) {
			return 2
		}
	}
	err := p.execute(ctx, os.Args[1:], streams)
	if errors.Is(err, syscall.EPIPE) && caught() == 0 {
		return dieBy(syscall.SIGPIPE)
	}
	// A bare failed gate needs no message: the records or the report say it.
	if err != nil && err != record.ErrGateFailed && !errors.Is(err, syscall.EPIPE) {
		say(err)
	}
	switch {
	case caught() != 0:
		return dieBy(caught())
	case err == nil:
		return 0
	case errors.Is(err, record.ErrGateFailed):
		return 1
	}
	return 2
}

// Say writes a message, which may hold untrusted text, as one line for each joined error.
func Say(w io.Writer, program string, message error) {
	if joined, ok := message.(interface{ Unwrap() []error }); ok && strings.Contains(message.Error(), "\n") {
		for _, part := range joined.Unwrap() {
			Say(w, program, part)
		}
		return
	}
	if !alreadySaid(message) {
		fmt.Fprintf(w, "%s: %s\n", program, text.LogLine(AsTyped(message.Error())))
	}
}

func (p Program) execute(ctx context.Context, args []string, streams Streams) error {
	if sub := p.subcommand(args); sub != nil {
		return sub.execute(ctx, args[1:], streams)
	}
	var command []string
	for i, arg := range args {
		if p.TakesCommand && arg == "--" {
			args, command = args[:i], args[i:]
			break
		}
	}
	var common commonFlags
	parser, err := p.parser(&common)
	if err != nil {
		return err
	}
	args, err = parser.ParseArgs(args)
	switch {
	case common.ListFlags:
		return p.listFlags(streams.Out, parser)
	case common.WrapperHelp:
		_, err = io.WriteString(streams.Out, wrapperHelp)
		return err
	case common.Help:
		return p.writeHelp(streams.Out, parser)
	case err != nil && os.Getenv(positionVariable) != "":
		return fmt.Errorf("%w; see mcplumb --help-all", err)
	case err != nil:
		return fmt.Errorf("%w; see %s --help", err, p.Name)
	case common.Version:
		_, err = fmt.Fprintf(streams.Out, "%s (mcplumb) %s, record format %d\n", p.Name, Version(), record.Version)
		return err
	case common.Man != nil:
		return p.writeManual(streams.Out, *common.Man)
	}
	if flag := emptyFlag(parser); flag != "" {
		return fmt.Errorf("--%s is empty; is its variable set?", flag)
	}
	if common.Consent != "" {
		ctx = context.WithValue(ctx, wrapperKey{}, &common.Wrapper)
	}
	return p.Run(ctx, append(args, command...), streams)
}

func (p Program) subcommand(args []string) *Program {
	for _, sub := range p.Subcommands {
		if len(args) > 0 && sub.Name == p.Name+" "+args[0] {
			return &sub
		}
	}
	return nil
}

// emptyFlag finds a flag that was given an empty value. Taking that for "not
// given" would let an unset CI variable switch off a sandbox or a policy.
func emptyFlag(parser *flags.Parser) string {
	for _, option := range options(parser.Groups()) {
		values, _ := option.Value().([]string)
		given := option.IsSet() && !option.IsSetDefault()
		if given && (option.Value() == "" || slices.Contains(values, "")) {
			return option.LongName
		}
	}
	return ""
}

// options lists the flags that help shows.
func options(groups []*flags.Group) (all []*flags.Option) {
	for _, group := range groups {
		all = slices.Concat(all, group.Options(), options(group.Groups()))
	}
	return slices.DeleteFunc(all, func(option *flags.Option) bool { return option.Hidden })
}

func (p Program) parser(common *commonFlags) (*flags.Parser, error) {
	parser := flags.NewNamedParser(p.Name, flags.PassDoubleDash)
	parser.Usage = p.Usage
	if p.Options != nil {
		if _, err := parser.AddGroup("Options", "", p.Options); err != nil {
			return nil, err
		}
	}
	_, err := parser.AddGroup("Help", "", common)
	return parser, err
}
