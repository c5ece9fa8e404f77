package probe

import (
	"context"
	"slices"
	"time"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/probe/internal/trial"
	"mcplumb/pkg/record"
)

// trialLimit is the time of one real client: for its own start, the server's, and the calls.
func trialLimit(s *record.Server, opts *Options) time.Duration {
	return 2*opts.StartupTimeout + callTime(s, opts)
}

// prepareTrials gives each planned client the fault that it has until it is run.
func (p *prober) prepareTrials() {
	for _, name := range p.Plan.TryClients {
		fault := record.RunNoServer
		if recipe := clients.Named(name).Run; !p.opts.AllowExec {
			fault = record.RunNotAllowed
		} else if recipe == nil || recipe.Path() == "" {
			fault = record.RunNotInstalled
		}
		p.facts.Clients = append(p.facts.Clients, record.ClientRun{Client: name, Fault: fault})
	}
}

// tryClients runs one client at a time, since a server may not bear two. It comes last, and needs the tools in the facts.
func (p *prober) tryClients(ctx context.Context, server trial.Server) {
	if len(p.facts.Clients) == 0 || !p.facts.Connected() && !p.worthTrying() {
		return
	}
	server.Name, server.Transport = clients.Read(p.Server).Alias(), p.facts.Transport
	server.Tools, server.Blot, server.MayDelete = p.facts.Tools, p.Blot, p.Settings.AllowSessionLifecycle
	for i, written := range p.Plan.Calls {
		var call *trial.Call
		// A call that probe did not send lacks consent, or its tool is not read-only.
		if spec.RepeatedInTrials(written) && p.facts.Calls[i].Exchange != nil {
			call = &trial.Call{Tool: written.Tool, Written: arguments(written), Filled: arguments(p.calls[i])}
		}
		server.Calls = append(server.Calls, call)
	}
	for i, planned := range p.facts.Clients {
		if planned.Fault != record.RunNoServer || ctx.Err() != nil {
			continue
		}
		client, opts := clients.Named(planned.Client), trial.Options{Limit: trialLimit(p.Server, p.opts)}
		if p.opts.ShowStderr {
			opts.Output = func(line string) { p.Say("%s: %s", client.Name, p.Mask(line)) }
		}
		p.facts.Clients[i] = p.opts.trials.Run(ctx, client, server, opts)
	}
}

// worthTrying reports whether a client may get further than probe did: the server answered, or was only slow.
func (p *prober) worthTrying() bool {
	return slices.ContainsFunc(p.facts.Eras(), func(e *record.Era) bool {
		h := &e.Handshake
		return h.Reply != "" && !h.Unauthorized() || h.Accepted() || h.Failure == record.FailureTimeout && !p.Plan.Remote()
	})
}

func arguments(call record.PlannedCall) []byte {
	if call.Arguments == nil {
		return []byte("{}")
	}
	return call.Canonical().Arguments
}
