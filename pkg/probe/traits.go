package probe

import (
	"context"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/record"
)

// trait is something valid that only some clients put in their requests.
type trait struct {
	name record.Trial
	add  func(*mcp.Call)
}

// tryClientTraits repeats a request that worked, as other clients would send it.
func (e *era) tryClientTraits(ctx context.Context, streamable bool) {
	plain, worked := e.cheapRequest()
	if !worked {
		return
	}
	traits := []trait{
		{record.TrialStringID, func(c *mcp.Call) { c.ID = e.StringID() }},
		{record.TrialProgressToken, func(c *mcp.Call) { c.OnProgress = func() {} }},
	}
	if streamable {
		traits = append(traits, trait{record.TrialCharset, func(c *mcp.Call) { c.Header = map[string]string{"Content-Type": "application/json; charset=utf-8"} }})
	}
	try := func(name record.Trial, traits ...trait) *record.Exchange {
		call := plain
		for _, t := range traits {
			t.add(&call)
		}
		outcome := e.Request(ctx, call).Fact()
		e.note(name, outcome)
		return outcome
	}
	all := try(record.TrialClientTraits, traits...)
	if all.Answered() || !spec.Conclusive(all) || all.Failure == record.FailureExited {
		return
	}
	// A trait is to blame only while the plain request still works.
	if e.Request(ctx, plain).Fact().Answered() {
		for _, t := range traits {
			try(t.name, t)
		}
	}
}

// forgetTraits is for a session that was lost meanwhile, which would get them blamed.
func (e *era) forgetTraits() {
	for _, name := range []record.Trial{record.TrialClientTraits, record.TrialStringID, record.TrialProgressToken, record.TrialCharset} {
		delete(e.era.Trials, name)
	}
}

// cheapRequest prefers tools/list, which every client needs, unless its pages are large.
func (e *era) cheapRequest() (call mcp.Call, worked bool) {
	const largePage = 256 << 10
	if tools := e.catalog.Lists()["tools/list"]; tools != nil && tools.Last.Answered() && tools.Bytes/tools.Pages < largePage {
		return mcp.Call{Method: "tools/list", Limit: mcp.MaxPageBytes}, true
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.LivenessCall(), e.Modern || e.era.Trials[record.TrialPing].Answered()
}
