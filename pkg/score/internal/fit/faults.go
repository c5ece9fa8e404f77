package fit

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// What a server's failures mean for clients. One that is in no list makes every verdict unknown.
var (
	// stopsAll keep a client from connecting, listing or staying connected.
	stopsAll = []string{
		redirect, "mcp.deployment.host_rejected", "mcp.deployment.bot_protection", "mcp.transport.endpoint_invalid",
		"plugin.runtime.remote.transport.failed", "plugin.runtime.remote.http_status.invalid", "plugin.runtime.remote.content_type.invalid",
		"plugin.runtime.remote.transport.timeout", "plugin.runtime.initialize.timeout", "plugin.runtime.exited_early",
		"mcp.deployment.no_session_affinity", "mcp.deployment.went_down", "mcp.deployment.intermittent", "mcp.session.refused",
		"mcp.deployment.single_client", "mcp.handshake.capabilities_refused", "mcp.stream.blocks_requests", "plugin.runtime.tools_list.timeout",
		"plugin.runtime.remote.authorization.metadata.unavailable", "mcp.catalog.too_many_pages", "mcp.auth.issuer_broken",
	}
	// stopsStrict are malformed messages. Clients that validate as the TypeScript SDK does refuse them, and others may not.
	stopsStrict = []string{
		"plugin.runtime.remote.initialize.invalid", "plugin.runtime.initialize.invalid", initializedFailed,
		toolsInvalid, "mcp.catalog.pagination_invalid", "mcp.conformance.tasks.task_support_invalid",
		"plugin.runtime.remote.authorization.metadata.invalid", "mcp.handshake.member_invalid", "mcp.rpc.response_dropped",
		"mcp.capabilities.invalid", "mcp.conformance.tasks.capability_invalid", "mcp.handshake.id_zero_refused",
		"mcp.version.no_counter_offer", "mcp.conformance.protocol.unknown_newer", "mcp.modern.result_invalid", "mcp.tool.header_invalid",
		"mcp.http.framing_refused",
	}
	// hampersAll lose a client something other than its tools.
	hampersAll = []string{
		"plugin.runtime.resources_list.invalid", "plugin.runtime.resources_list.timeout", "plugin.runtime.prompts_list.invalid", "plugin.runtime.prompts_list.timeout",
		"plugin.runtime.resource_templates_list.invalid", "plugin.runtime.resource_templates_list.timeout",
		"mcp.conformance.tasks_list.invalid", "mcp.conformance.tasks_list.timeout", "mcp.conformance.tasks.capability_mismatch",
		"mcp.call.output_invalid", "mcp.call.result_invalid",
		"plugin.runtime.tool_call.invalid", "plugin.runtime.tool_call.timeout", "plugin.runtime.resource_read.invalid", "plugin.runtime.resource_read.timeout",
		"plugin.runtime.prompt_get.invalid", "plugin.runtime.prompt_get.timeout", "plugin.runtime.protocol.invalid_message", "mcp.deployment.compressed_stream",
		"plugin.runtime.remote.reliability.get.status", "plugin.runtime.remote.reliability.get.failed", "plugin.runtime.remote.reliability.get.content_type",
		"plugin.runtime.remote.reliability.get.malformed", "plugin.runtime.remote.reliability.disconnect.failed",
		"plugin.runtime.remote.reliability.resume.status", "plugin.runtime.remote.reliability.resume.failed",
		"plugin.runtime.remote.reliability.resume.content_type", "plugin.runtime.remote.reliability.resume.malformed",
	}
	// sparesAll concern the operator alone, as security faults do.
	sparesAll = []string{
		"mcp.call.not_allowed", "mcp.call.not_made", "mcp.call.tool_missing", "mcp.call.not_read_only", "mcp.call.failed",
		"mcp.call.unexpected_result", "mcp.call.late", "plugin.runtime.sandbox.cleanup_failed",
		"plugin.runtime.remote.reliability.termination.failed", "mcp.session.deleted_not_404", "mcp.modern.contradiction_accepted",
	}
)

// mayStop has the warnings, by rule or by requirement, on which an SDK has been seen to fail.
var mayStop = map[string][]record.ClientName{
	"mcp.discover.ignored":              in(ts2, goSDK),
	"mcp.http.framing_unusual":          in(goSDK, python),
	"mcp.discover.crashed":              in(goSDK),
	"mcp.modern.result_invalid":         in(goSDK),
	"mcp.rpc.response_dropped":          in(ts2),
	"mcp.stream.response_on_get":        in(ts1, ts2),
	"mcp.catalog.uri_invalid":           in(python),
	spec.RPCPairedSurrogates.Name:       in(python),
	spec.RPCNotificationUnanswered.Name: in(goSDK),
	spec.RPCNotificationVersion.Name:    in(goSDK),
	spec.SessionIDStable.Name:           in(goSDK),
	spec.SSEEventFraming.Name:           in(goSDK),
}

const (
	redirect          = "mcp.http.redirect"
	initializedFailed = "plugin.runtime.remote.initialized.failed"
	toolsInvalid      = "plugin.runtime.tools_list.invalid"
	schemaInvalid     = "mcp.tool.schema_invalid"
)

var (
	strict     = in(ts1, ts2, gemini)
	notStrict  = except(everyClient, strict)
	modelBound = except(everyClient, in(ts1, ts2, python, goSDK))
	// legacyClients never speak 2026-07-28.
	legacyClients = in(ts1, python, gemini, vscode)
)

// profiled are the faults in a tool on which each SDK was run. The limits have their outcome.
var profiled = []spec.Requirement{spec.ToolInputRootObject, spec.ToolOutputRootObject}

func except(clients, excluded []record.ClientName) []record.ClientName {
	return slices.DeleteFunc(slices.Clone(clients), func(name record.ClientName) bool { return slices.Contains(excluded, name) })
}

// faultObjections keeps a server that fails from being said to work. It reads
// the catalog's own findings, so a policy changes no verdict.
func faultObjections(p *record.Probe, judged rules.Verdict) (objections []objection) {
	var seen []string
	for _, finding := range judged.Findings {
		key := finding.ID + finding.Evidence.Requirement
		if finding.Severity == record.SeverityInfo || slices.Contains(seen, key) {
			continue
		}
		seen = append(seen, key)
		for fit, clients := range effects(p, &finding) {
			if p != nil && onlyInModernEra(p, finding.Evidence) {
				clients = except(clients, legacyClients)
			}
			if len(clients) > 0 {
				objections = append(objections, objection{record.ClientReason{Limit: finding.ID, Verdict: fit, Message: finding.Title}, clients})
			}
		}
	}
	return objections
}

type clientsByFit map[record.Fit][]record.ClientName

func effects(p *record.Probe, finding *record.Finding) clientsByFit {
	id, e := finding.ID, finding.Evidence
	refused := e.Code != 0 || e.Status >= 400 || e.Failure != ""
	switch {
	case finding.Severity == record.SeverityWarn:
		return clientsByFit{unknown: slices.Concat(mayStop[id], mayStop[e.Requirement])}
	case rules.Security(finding), slices.Contains(sparesAll, id), id == initializedFailed && e.Status/100 == 2 && !refused:
		return nil
	case id == redirect && (e.Status == 307 || e.Status == 308): // some SDKs follow these further than probe does
		return clientsByFit{unknown: everyClient}
	case slices.Contains(stopsAll, id), slices.Contains(stopsStrict, id) && refused:
		return clientsByFit{blocked: everyClient}
	case id == schemaInvalid, id == toolsInvalid && isProfiled(p, finding):
		return clientsByFit{unknown: modelBound}
	case slices.Contains(stopsStrict, id):
		return clientsByFit{blocked: strict, unknown: notStrict}
	case slices.Contains(hampersAll, id):
		return clientsByFit{degraded: everyClient}
	}
	return clientsByFit{unknown: everyClient}
}

func onlyInModernEra(p *record.Probe, e record.Evidence) bool {
	breaks := func(era *record.Era) bool {
		return era != nil && slices.ContainsFunc(era.Deviations, func(d record.Deviation) bool { return d.Requirement == e.Requirement })
	}
	return p.Legacy.Ready() && (e.Method == "server/discover" || breaks(p.Modern) && !breaks(p.Legacy))
}

func isProfiled(p *record.Probe, finding *record.Finding) bool {
	return slices.ContainsFunc(p.Tools, func(t record.Tool) bool {
		if finding.Evidence.Requirement == spec.ToolSchemaMembers.Name {
			return t.NameDigest == finding.Evidence.Tool && t.Facts.Has(record.TraitBooleanProperty, record.TraitOutputBooleanProperty)
		}
		return slices.Contains(profiled, spec.Requirement{Name: finding.Evidence.Requirement}) && t.Facts.Has(record.TraitRootNotObject, record.TraitOutputNotObject)
	})
}
