package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// Effect is what a fault does to each client. Beside their names it has the keys ownClient and otherClients.
type Effect map[record.ClientName]record.Fit

const (
	// ownClient is the one whose config the server is from.
	ownClient    = "own"
	otherClients = "others"

	works, degraded, blocked, unknown = record.FitWorks, record.FitDegraded, record.FitBlocked, record.FitUnknown
	ts1, ts2, python, goSDK           = clients.TypeScript, clients.TypeScript2, clients.Python, clients.Go
)

// The common effects. make accuracy holds what they say of the SDKs to the SDKs themselves.
var (
	harmless = Effect{otherClients: works}
	// leftToLimits is for a fault on which clients differ, and each one's own limits decide.
	leftToLimits = harmless
	// hampersAll loses a client something other than its tools, or a request now and then.
	hampersAll = Effect{otherClients: degraded}
	stopsAll   = Effect{otherClients: blocked}
	unsure     = Effect{otherClients: unknown}
	// stopsStrict is a malformed message. The TypeScript SDKs validate each one, and other clients may not.
	stopsStrict = Effect{ts1: blocked, ts2: blocked, otherClients: unknown}
	stopsOwn    = Effect{ownClient: blocked, otherClients: works}
	hampersOwn  = Effect{ownClient: degraded, otherClients: works}
	// refusedByModels is a schema that SDKs pass on, and that a model's API refuses.
	refusedByModels = Effect{ts1: works, ts2: works, python: works, goSDK: works, otherClients: unknown}
)

func (e Effect) but(fit record.Fit, names ...record.ClientName) Effect {
	e = maps.Clone(e)
	for _, name := range names {
		e[name] = fit
	}
	return e
}

func (e Effect) blocks(names ...record.ClientName) Effect { return e.but(blocked, names...) }
func (e Effect) spares(names ...record.ClientName) Effect { return e.but(works, names...) }

// Harm is what one finding does to clients.
type Harm struct {
	Rule   *Rule
	Effect Effect
	// Advice says that the finding is no more than that.
	Advice bool
	// Fault is the finding's evidence, and Reach the part of a real client's run that meets it.
	Fault clients.Fault
	Reach clients.RunPart
	// modernOnly marks a fault that clients of the older revisions, which are served too, never meet.
	modernOnly bool
}

// On gives the verdict that the harm leaves a client. The owner is that of the server's config, or nil.
func (h Harm) On(c, owner *clients.Client) record.Fit {
	// An application breaks where its SDK does, and may also break where that does not, unless it was run.
	switch e := h.Effect; {
	case h.modernOnly && c.LegacyOnly:
		return works
	case h.Rule.metByRuns && c.Reaction(h.Fault) != "":
		return c.Reaction(h.Fault)
	case e[c.Name] != "":
		return e[c.Name]
	case c == owner && e[ownClient] != "":
		return e[ownClient]
	case owner == nil && e[ownClient] == blocked && h.Rule.Severity == fail: // the config may be this client's
		return unknown
	case e[c.Embeds] != "" && (e[c.Embeds] != works || c.Run != nil):
		return e[c.Embeds]
	}
	return h.Effect[otherClients]
}

// harms leaves out the matches that hurt no client.
func (v *view) harms(matches []match) (harms []Harm) {
	for _, m := range matches {
		effect := m.effect()
		if len(effect) > 1 || effect[otherClients] != works {
			harms = append(harms, Harm{m.rule, effect, cmp.Or(m.severity, m.rule.Severity) == info, v.fault(m.evidence), m.reach(), v.onlyInModernEra(m.evidence)})
		}
	}
	return harms
}

// effect never lets a hit that is graver than its rule keep the rule's word that all is well.
func (m match) effect() Effect {
	switch {
	case m.clients != nil:
		return m.clients
	case m.severity == fail && m.rule.Severity != fail && !m.rule.aboutSecurity():
		return unsure
	}
	return m.rule.Clients
}

func (v *view) onlyInModernEra(e record.Evidence) bool {
	breaks := func(era *record.Era) bool {
		return era != nil && slices.ContainsFunc(era.Deviations, func(d record.Deviation) bool { return d.Requirement == e.Requirement })
	}
	modern := e.Revision == spec.Rev20260728 || e.Method == "server/discover" || e.Method == "subscriptions/listen"
	return v.probe.Legacy.Ready() && (modern || breaks(v.probe.Modern) && !breaks(v.probe.Legacy))
}

// losing is the effect of a method that does not work.
func losing(method string) Effect {
	if strings.HasPrefix(method, "tools/") {
		return stopsAll
	}
	return hampersAll
}

// malformedTool is the effect of a member of the wrong type, in the list of tools or in a call's result.
// The TypeScript SDKs check every member. Python and Go do not look into a schema, and take null for an absent member.
func malformedTool(d record.Deviation) Effect {
	switch {
	case d.Requirement == spec.ToolSchemaMembers.Name && strings.Contains(d.Pointer, "Schema/properties/"):
		return unsure.blocks(ts1).spares(ts2, python, goSDK)
	case strings.Contains(d.Pointer, "Schema/"):
		return stopsStrict.spares(python, goSDK)
	case strings.HasSuffix(d.Pointer, "/inputSchema"):
		return stopsStrict.blocks(python).spares(goSDK)
	case strings.HasSuffix(d.Pointer, "/outputSchema"), d.Found == record.JSONNull, d.Found == "":
		return stopsStrict
	case d.Found == record.JSONAbsent && d.Pointer == "/result/content":
		return unsure.blocks(python).spares(ts1, ts2, goSDK)
	case d.Found == record.JSONAbsent:
		return stopsStrict.blocks(python)
	}
	return stopsAll
}

// unreadReply is the effect of a reply about tools that was no result.
func unreadReply(broken string) Effect {
	switch broken {
	case spec.RPCUTF8.Name: // the others read on, with replacement characters
		return hampersAll.blocks(python)
	case spec.RPCResultObject.Name:
		return stopsStrict.blocks(python)
	}
	return stopsAll
}
