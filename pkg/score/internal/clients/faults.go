package clients

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// The failures of a server that reach every client, whatever its limits.
var (
	// stopsAll keep a client from connecting, listing or staying connected.
	stopsAll = []string{
		"mcp.http.redirect", "mcp.deployment.host_rejected", "mcp.deployment.bot_protection", "mcp.transport.endpoint_invalid",
		"plugin.runtime.remote.transport.failed", "plugin.runtime.remote.http_status.invalid", "plugin.runtime.remote.content_type.invalid",
		"plugin.runtime.remote.transport.timeout", "plugin.runtime.initialize.timeout", "plugin.runtime.exited_early",
		"mcp.deployment.no_session_affinity", "mcp.deployment.went_down", "mcp.deployment.intermittent", "mcp.session.refused",
		"mcp.deployment.single_client", "mcp.handshake.capabilities_refused", "mcp.stream.blocks_requests", "plugin.runtime.tools_list.timeout",
		"plugin.runtime.remote.authorization.metadata.unavailable",
	}
	// stopsStrict are malformed messages. Clients that validate as the TypeScript SDK does refuse them, and others may not.
	stopsStrict = []string{
		"plugin.runtime.remote.initialize.invalid", "plugin.runtime.initialize.invalid", "plugin.runtime.remote.initialized.failed",
		toolsInvalid, "mcp.catalog.pagination_invalid", "mcp.conformance.tasks.task_support_invalid",
		"plugin.runtime.remote.authorization.metadata.invalid", "mcp.handshake.member_invalid", "mcp.rpc.response_dropped",
	}
	// hampersAll lose a client something other than its tools.
	hampersAll = []string{
		"plugin.runtime.resources_list.invalid", "plugin.runtime.resources_list.timeout", "plugin.runtime.prompts_list.invalid", "plugin.runtime.prompts_list.timeout",
		"plugin.runtime.resource_templates_list.invalid", "plugin.runtime.resource_templates_list.timeout",
		"mcp.call.output_invalid", "mcp.call.result_invalid",
		"plugin.runtime.tool_call.invalid", "plugin.runtime.tool_call.timeout", "plugin.runtime.resource_read.invalid", "plugin.runtime.resource_read.timeout",
		"plugin.runtime.prompt_get.invalid", "plugin.runtime.prompt_get.timeout", "plugin.runtime.protocol.invalid_message", "mcp.deployment.compressed_stream",
		"plugin.runtime.remote.reliability.get.status", "plugin.runtime.remote.reliability.get.failed", "plugin.runtime.remote.reliability.get.content_type",
		"plugin.runtime.remote.reliability.get.malformed", "plugin.runtime.remote.reliability.disconnect.failed",
	}
)

const (
	toolsInvalid  = "plugin.runtime.tools_list.invalid"
	schemaInvalid = "mcp.tool.schema_invalid"
)

var (
	sdks       = []record.ClientName{record.ClientTypeScript, record.ClientTypeScript2, record.ClientPython, record.ClientGo}
	strict     = []record.ClientName{record.ClientTypeScript, record.ClientTypeScript2, record.ClientGemini}
	notStrict  = except(strict)
	modelBound = except(sdks)
)

// profiled are the faults in a tool on which each SDK was run. The limits have their outcome.
var profiled = []spec.Requirement{spec.ToolInputRootObject, spec.ToolOutputRootObject}

func except(excluded []record.ClientName) []record.ClientName {
	return slices.DeleteFunc(record.ClientNames(), func(name record.ClientName) bool { return slices.Contains(excluded, name) })
}

// faultObjections keeps a server that fails from being said to work. It reads
// the catalog's own findings, so a policy changes no verdict.
func faultObjections(f *facts, judged rules.Verdict) (objections []objection) {
	var seen []string
	for _, finding := range judged.Findings {
		if finding.Severity != record.SeverityFail || slices.Contains(seen, finding.ID+finding.Evidence.Requirement) {
			continue
		}
		seen = append(seen, finding.ID+finding.Evidence.Requirement)
		object := func(fit record.Fit, clients []record.ClientName) {
			objections = append(objections, objection{record.ClientReason{Limit: finding.ID, Verdict: fit, Message: finding.Title}, clients})
		}
		e := finding.Evidence
		refused := e.Code != 0 || e.Status >= 400 || e.Failure != ""
		switch {
		case slices.Contains(stopsAll, finding.ID), slices.Contains(stopsStrict, finding.ID) && refused:
			object(blocked, everyClient)
		case finding.ID == schemaInvalid, finding.ID == toolsInvalid && isProfiled(f, finding):
			object(unknown, modelBound)
		case slices.Contains(stopsStrict, finding.ID):
			object(blocked, strict)
			object(unknown, notStrict)
		case slices.Contains(hampersAll, finding.ID):
			object(degraded, everyClient)
		}
	}
	return objections
}

func isProfiled(f *facts, finding record.Finding) bool {
	if finding.Evidence.Requirement == spec.ToolSchemaMembers.Name {
		return slices.ContainsFunc(f.probe.Tools, func(t record.Tool) bool {
			return t.NameDigest == finding.Evidence.Tool && t.Facts.Has(record.TraitBooleanProperty, record.TraitOutputBooleanProperty)
		})
	}
	return slices.Contains(profiled, spec.Requirement{Name: finding.Evidence.Requirement})
}
