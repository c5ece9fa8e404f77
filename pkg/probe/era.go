package probe

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/probe/internal/lists"
	"mcplumb/pkg/record"
)

// prober gathers the facts of one server.
type prober struct {
	*act.Target
	opts  *Options
	facts *record.Probe
	// calls are the planned ones, with their variables filled in.
	calls []record.PlannedCall
	// watched says that a process has been kept running for --window.
	watched bool
	// mu guards facts while checks run side by side.
	mu sync.Mutex
}

func (p *prober) at(level record.Level) bool { return p.Plan.Checks.Includes(level) }

// era is a completed handshake, on any transport, and the checks that follow it.
type era struct {
	*prober
	*mcp.Conversation
	era     *record.Era
	catalog *lists.Reader
}

// enter returns nil unless the handshake completed.
func (p *prober) enter(c *mcp.Conversation, facts *record.Era) *era {
	if !facts.Ready() {
		return nil
	}
	c.Strict = p.at(record.LevelFull)
	options := lists.Options{
		RecordNames: p.opts.RecordNames, RecordCatalog: p.opts.RecordCatalog, ShowError: p.ShowError,
		Mask: func(text string) string { return c.MaskSession(p.Mask(text)) },
		// Half of a server's deadline, so that a slow list leaves time for the other checks.
		Timeout: p.Settings.Timeout, PagingTime: 5 * max(p.Settings.Timeout, time.Second), Calls: p.calls,
	}
	if p.Settings.ShowErrors {
		options.ShowValue = func(what, part, value string) { p.ShowValue(what, part, c.MaskSession(value)) }
	}
	if p.mayCallReadOnly() {
		options.ReadOnlyTools = spec.MaxReadOnlyTools
	} else if !p.Plan.Remote() {
		options.ReadOnlyTools = 8 // of which one is called
	}
	return &era{p, c, facts, lists.New(c, options)}
}

// ordinaryChecks are what any client does after the handshake.
func (e *era) ordinaryChecks(ctx context.Context) []func() {
	checks := e.catalog.Reads(ctx)
	if !e.Modern {
		// In a session, the ping also serves as one of those on new connections.
		checks = append(checks, e.trial(ctx, record.TrialPing, mcp.Call{Method: "ping", Fresh: e.HasSession()}))
	}
	return checks
}

// trial returns a check that makes one request, and records its outcome.
func (e *era) trial(ctx context.Context, name record.Trial, call mcp.Call) func() {
	return func() { e.note(name, e.Request(ctx, call).Fact()) }
}

func (e *era) note(name record.Trial, outcome *record.Exchange) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.era.Trials == nil {
		e.era.Trials = map[record.Trial]*record.Exchange{}
	}
	e.era.Trials[name] = outcome
}

// leave moves what the era's checks found into the facts.
func (e *era) leave() {
	e.era.Lists = e.catalog.Lists()
	e.era.Deviations = e.Take()
	e.era.Extensions, e.era.Widgets = e.extensions(), e.catalog.Widgets()
	e.facts.ServerName = cmp.Or(e.facts.ServerName, e.catalog.Name(e.ServerInfo().Get("name").Str))
	// The catalog is that of the first era, unless only a later one gave the tools.
	listed := e.at(record.LevelStandard)
	tools := e.catalog.Tools(listed)
	if e.facts.Summary == nil || e.facts.Tools == nil && tools != nil || len(e.facts.Tools) == 0 && len(tools) > 0 {
		e.facts.Tools = tools
		e.facts.Summary = e.catalog.Summary(listed)
		e.facts.Catalog = e.catalog.Catalog(listed)
	}
}

// revision returns the row of the revision table, which stays sorted.
func (p *prober) revision(name string) *record.Revision {
	i, found := slices.BinarySearchFunc(p.facts.Revisions, name, func(r record.Revision, name string) int {
		return strings.Compare(r.Revision, name)
	})
	if !found {
		p.facts.Revisions = slices.Insert(p.facts.Revisions, i, record.Revision{Revision: name})
	}
	return &p.facts.Revisions[i]
}

// noteOpening records the two handshakes, and what they show about revisions.
func (p *prober) noteOpening(discovery *mcp.Discovery, legacy, modern *record.Era) {
	p.facts.Legacy, p.facts.Modern = legacy, modern
	if discovery != nil {
		p.facts.Discover = discovery.Fact()
		for _, name := range discovery.Listed {
			p.revision(name).Listed = true
		}
		if p.facts.Connected() && discovery.Failure == "" && discovery.Status < http.StatusTooManyRequests {
			p.revision(spec.Rev20260728).Accepted = new(modern.Ready())
		}
	}
	if legacy.Ready() || legacy == nil && modern.Ready() {
		p.revision(spec.Rev20251125).Accepted = new(false)
	}
	if legacy != nil && legacy.Revision != "" {
		p.revision(legacy.Revision).Accepted = new(true)
	}
}
