// Package plan is the stage that turns URLs, commands and client configs into
// the exact list of what would be done. It reads files, and nothing else.
package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/plan/internal/calls"
	"mcplumb/pkg/record"
)

// planner holds one run.
type planner struct {
	ctx      context.Context
	opts     Options
	streams  cli.Streams
	settings config.Settings
	oauth    *record.OAuthClient
	calls    *calls.File
	shard    shard
	clients  []record.ClientName
	in       *stream.Input
	out      *record.Writer

	names config.Namer
	// audited holds the roots of the packages whose files were read.
	audited map[string]bool
	// reported holds what the audits have found, since two may cover one file.
	reported map[record.PackageFact]bool
	// seen holds the real paths of the configs that were read.
	seen      map[string]bool
	found     tally
	installed installed
	// digests covers the servers of every shard.
	digests []string
	// unseenColumns are those of --column that no server has had yet.
	unseenColumns []string
	begun         bool
	// mistyped says that a fault lies in the command line, and not in what a file holds.
	mistyped bool
	// stop is what ends the run early: a failed write, or too many servers.
	stop error
}

// Run writes the plan for the arguments, or for stdin when there are none.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	if opts.ChangedSince != "" {
		return runChanged(ctx, opts, stdout, stderr)
	}
	if opts.Calls == "" && len(opts.Call) == 0 {
		return run(ctx, opts, nil, cli.Streams{In: stdin, Out: stdout, Err: stderr})
	}
	file, err := calls.Read(opts.Calls, opts.Call)
	if err != nil {
		return err
	}
	// The plan is held back, so that no call is made from a file that is then refused.
	var held bytes.Buffer
	err = run(ctx, opts, file, cli.Streams{In: stdin, Out: &held, Err: stderr})
	if unmatched := file.Unmatched(); unmatched != nil {
		return cmp.Or(err, unmatched)
	}
	if len(opts.Call) > 0 && countCalled(held.Bytes()) > 1 {
		return errors.New("--call is for one server, and there are several; choose one with --where '.name == \"NAME\"'")
	}
	_, writeErr := held.WriteTo(stdout)
	return cmp.Or(writeErr, err)
}

func countCalled(plan []byte) (servers int) {
	for r := range recordsOf(plan, record.KindServer) {
		if s, err := r.Server(); err == nil && len(s.Plan.Calls) > 0 {
			servers++
		}
	}
	return servers
}

func run(ctx context.Context, opts Options, file *calls.File, streams cli.Streams) error {
	p := &planner{ctx: ctx, opts: opts, calls: file, streams: streams, out: record.NewWriter(streams.Out)}
	p.seen, p.audited, p.reported = map[string]bool{}, map[string]bool{}, map[record.PackageFact]bool{}
	if err := p.readOptions(); err != nil {
		return err
	}
	command, err := opts.command(p.settings)
	if err != nil {
		return err
	}
	arguments := opts.Files
	if len(arguments) == 0 && command == nil && !opts.Installed {
		if cli.IsTerminal(streams.In) {
			return errors.New("name a URL, a config, a folder or a command; see plan --help")
		}
		arguments = []string{"-"}
	}
	p.findInstalled()
	for _, argument := range arguments {
		p.readArgument(argument)
	}
	if opts.Installed {
		p.addInstalled()
	}
	if command != nil {
		p.addServer(command)
	}
	return p.finish()
}

func (p *planner) readOptions() (err error) {
	if p.settings, err = p.opts.settings(); err != nil {
		return err
	}
	p.unseenColumns = slices.Clone(p.settings.Columns)
	if p.oauth, err = p.opts.oauthClient(p.settings.Headers); err != nil {
		return err
	}
	if p.clients, err = p.opts.clientsToTry(); err != nil {
		return err
	}
	if p.shard, err = parseShard(p.opts.Shard); err != nil {
		return err
	}
	if err = p.opts.checkName(); err != nil {
		return err
	}
	p.in, err = stream.NewInput(p.ctx, "plan", p.opts.Selection, p.streams)
	return err
}

// addServer writes a server that plan read itself. It is counted between a begin and
// an end record of its own, so that it can be mixed with records from an earlier run.
func (p *planner) addServer(s *record.Server) {
	p.derive(s)
	r := record.New(record.KindServer, s)
	r.File, r.Line = s.Name, 1 // for an error of --where
	if s.Source != nil {
		r.File, r.Line = s.Source.Path, s.Source.Line
	}
	p.admitFramed(record.End{Complete: true}, func() { p.admitServer(s, r) })
}

func (p *planner) admitFramed(end record.End, content func()) {
	p.in.Admit(record.New(record.KindBegin, nil))
	content()
	p.in.Admit(record.New(record.KindEnd, end))
}

func (p *planner) derive(s *record.Server) {
	if p.calls != nil && s.Plan.Active() {
		s.Plan.Calls = p.calls.For(s.Name)
	}
	s.Plan.CallReadOnly = s.Plan.CallReadOnly || p.opts.CallReadOnly && s.Plan.Active()
	if s.Plan.Active() {
		s.Plan.TryClients = p.clients
	}
	signInWith(p.oauth, &s.Plan)
	planning.Derive(s)
	if len(p.opts.ExpandEnv) == 0 || !s.Plan.Active() {
		return
	}
	for _, name := range planning.Variables(&s.Plan) {
		if slices.Contains(p.opts.ExpandEnv, name) {
			p.refuseTyped(fmt.Errorf("--expand-env %s: the variable is unset or empty, and server %q needs it", name, s.Name))
		}
	}
}

func (p *planner) admitServer(s *record.Server, r *record.Record) {
	if len(p.digests) == stream.MaxServers {
		p.stop = errTooMany
		return
	}
	p.digests = append(p.digests, s.Plan.Digest)
	p.unseenColumns = slices.DeleteFunc(p.unseenColumns, func(key string) bool {
		_, seen := s.Columns[key]
		return seen
	})
	var source record.Location
	if s.Source != nil {
		source = *s.Source
	}
	if !p.shard.holds(source.Scope, s.Name) {
		_ = p.in.Read(r) // counts it without writing it; only a begin or end record can fail
	} else if p.in.Admit(r) {
		p.write(r)
	}
}

var errTooMany = fmt.Errorf("there are more servers than the limit of %d in one plan", stream.MaxServers)

// addSource gives a file to one shard only, so that merged shards report it once.
func (p *planner) addSource(path string, r *record.Record) {
	if p.shard.holds(path) {
		p.write(r)
	}
}

func (p *planner) write(r *record.Record) {
	if !p.begun {
		p.begun = true
		p.write(p.in.Begin())
	}
	if err := p.out.Write(r); err != nil {
		p.stop = err
	}
}

// errMistyped is the ErrIncomplete of a plan that a flag or an argument has spoilt.
var errMistyped = fmt.Errorf("%w", record.ErrIncomplete)

func (p *planner) refuseTyped(err error) {
	p.mistyped = true
	p.in.Complain(err)
}

func (p *planner) finish() error {
	if len(p.unseenColumns) > 0 && len(p.digests) > 0 {
		p.refuseTyped(fmt.Errorf("--column: no server has a column or member called %s", p.unseenColumns[0]))
	}
	if p.shard.of > 0 && (len(p.digests) > 0 || p.opts.AllowEmpty) {
		shards := &record.Shards{Have: []int{p.shard.number}, Of: p.shard.of, PlanDigest: stream.PlanDigest(p.digests)}
		p.admitFramed(record.End{Complete: true, Shards: shards}, func() {})
	}
	if p.stop != nil {
		p.in.MarkIncomplete()
	}
	end, err := p.in.Finish()
	p.write(p.in.EndRecord(end))
	if p.mistyped {
		err = errMistyped
	}
	return cmp.Or(p.stop, p.out.Flush(), err)
}
