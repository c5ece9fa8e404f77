// Command bench measures the built programs on loopback, each figure beside
// a peer or a limit. It exits 1 when a target is missed, and 2 when a verdict is
// wrong or a row could not be measured.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/jessevdk/go-flags"
)

type options struct {
	Bin     string   `long:"bin" default:"bin" description:"The folder with the built programs"`
	Only    []string `long:"only" choice:"single" choice:"trips" choice:"fleet" choice:"tls" choice:"scale" choice:"score" choice:"memory" choice:"sign" choice:"approval" choice:"unsteady" choice:"sdk" description:"Run only this benchmark (repeatable)"`
	Servers int      `long:"servers" default:"1000" description:"The size of the fleet; the other sizes follow from it"`
	Runs    int      `long:"runs" default:"3" description:"How many runs each median is taken from"`
	Peers   string   `long:"peers" description:"The folder that scripts/install-inspector prints, for the sdk benchmark"`
	Serve   string   `long:"serve" hidden:"true"`
}

// bench is one run's settings and scratch folder.
type bench struct {
	options
	dir string
}

// row is one line of the table. One without a target is only reported.
type row struct {
	work, measured, baseline, target string
	holds                            bool
}

var benchmarks = []struct {
	name string
	run  func(*bench) ([]row, error)
}{
	{"single", (*bench).single},
	{"trips", (*bench).trips},
	{"fleet", (*bench).fleet},
	{"tls", (*bench).fleetOverTLS},
	{"scale", (*bench).scale},
	{"score", (*bench).score},
	{"memory", (*bench).memory},
	{"sign", (*bench).sign},
	{"approval", (*bench).approval},
	{"unsteady", (*bench).unsteady},
	{"sdk", (*bench).sdk},
}

func main() {
	var opts options
	extra, err := flags.Parse(&opts)
	switch {
	case flags.WroteHelp(err):
	case err != nil:
		os.Exit(2)
	case len(extra) > 0 || min(opts.Servers, opts.Runs) < 1:
		os.Exit(complain(errors.New("give only flags, and counts of at least 1")))
	case opts.Serve != "":
		os.Exit(complain(serve(opts.Serve)))
	default:
		os.Exit(measure(opts))
	}
}

func complain(err error) (code int) {
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "bench:", err)
	return 2
}

func measure(opts options) (code int) {
	dir, err := os.MkdirTemp("", "mcplumb-bench-")
	if err != nil {
		return complain(err)
	}
	defer os.RemoveAll(dir)
	if opts.Bin, err = filepath.Abs(opts.Bin); err != nil {
		return complain(err)
	}

	b := &bench{options: opts, dir: dir}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Work\tmcplumb\tCompared with\tTarget\tHolds")
	for _, benchmark := range benchmarks {
		if len(opts.Only) > 0 && !slices.Contains(opts.Only, benchmark.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", benchmark.name)
		rows, err := benchmark.run(b)
		if err != nil {
			code = complain(fmt.Errorf("%s: %w", benchmark.name, err))
			fmt.Fprintf(table, "%s\tNOT MEASURED\t\t\t\n", benchmark.name)
		}
		for _, r := range rows {
			verdict := "yes"
			if r.target == "" {
				r.target, verdict = "-", "-"
			} else if !r.holds {
				verdict, code = "NO", max(code, 1)
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.work, r.measured, r.baseline, r.target, verdict)
		}
	}
	fmt.Printf("\n%s/%s, %d cores, %s; times are medians\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	return max(code, complain(table.Flush()))
}
