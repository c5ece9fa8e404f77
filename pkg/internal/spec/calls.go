package spec

import (
	"slices"
	"time"

	"mcplumb/pkg/record"
)

// MaxCallTime bounds the time that a planned call may be given.
const MaxCallTime = 5 * time.Minute

// ListsToolsForCalls reports whether the tools are listed only to see which are read-only.
func ListsToolsForCalls(p *record.Plan) bool {
	return !p.Checks.Includes(record.LevelStandard) && slices.ContainsFunc(p.Calls, func(c record.PlannedCall) bool { return c.Tool != "" })
}

// CallRequests is what a plan's calls add to the request ceiling of probe.
func CallRequests(p *record.Plan) int {
	const perCall = 8 // with its retries, and the polls for a reply whose stream closed early
	if ListsToolsForCalls(p) {
		return perCall*len(p.Calls) + MaxPages
	}
	return perCall * len(p.Calls)
}

// CallTraffic is what a plan's calls add to its Traffic.
func CallTraffic(p *record.Plan) (methods []string) {
	verb := "POST "
	if p.Transport == record.TransportStdio {
		verb = ""
	}
	if ListsToolsForCalls(p) {
		methods = append(methods, verb+"tools/list (with --allow-calls)")
	}
	for _, call := range p.Calls {
		if method := verb + call.Method() + " (the planned calls, with --allow-calls)"; !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
	}
	return methods
}
