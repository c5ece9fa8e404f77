package spec

import (
	"slices"
	"time"

	"mcplumb/pkg/record"
)

// The bounds on calls.
const (
	// MaxCallTime is the time that a planned call may be given.
	MaxCallTime = 5 * time.Minute
	// MaxQuestions is how often a call may ask for input, and MaxPolls how often its task is asked for.
	MaxQuestions = 10
	MaxPolls     = 40
	// MaxReadOnlyTools is how many tools --call-read-only calls, and MaxRestarts how often it starts a stdio server anew in one era.
	MaxReadOnlyTools = 200
	MaxRestarts      = 8
)

// ListsToolsForCalls reports whether the tools are listed only to see which are read-only.
func ListsToolsForCalls(p *record.Plan) bool {
	return !p.Checks.Includes(record.LevelStandard) &&
		(p.CallReadOnly || slices.ContainsFunc(p.Calls, func(c record.PlannedCall) bool { return c.Tool != "" }))
}

// CallRequests is what a plan's calls add to the request ceiling of probe.
func CallRequests(p *record.Plan) int {
	const perCall = 8 // with its retries, and the polls for a reply whose stream closed early
	requests := perCall*len(p.Calls) + followRequests(p)
	if ListsToolsForCalls(p) {
		requests += MaxPages
	}
	if p.CallReadOnly {
		requests += 2 * ((MaxReadOnlyTools+MaxWidgets)*perCall + MaxPages)
	}
	return requests
}

// followRequests is the part of CallRequests that [FollowedCalls] stands for.
func followRequests(p *record.Plan) int {
	requests := 2 * (MaxQuestions + MaxPolls) * len(p.Calls)
	if ListsToolsForCalls(p) {
		requests += MaxPages
	}
	return requests
}

// FollowedCalls is an entry that approvals of the first two releases lack.
const FollowedCalls = "each call again in the second era, unless it mutates; its answers; tasks/get, tasks/result, tasks/update and tasks/cancel for its task"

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
	if p.CallReadOnly {
		methods = append(methods, verb+"tools/call (each tool that declares readOnlyHint, with --allow-calls)", verb+"ping (to see whether the server outlived a call)")
		methods = append(methods, verb+"resources/list and resources/read (each widget that a tool names, with --allow-calls)")
		if verb == "" {
			methods = append(methods, "start the command again (for those calls, and after one that ends or stalls it)")
		}
	}
	if len(p.Calls) > 0 || p.CallReadOnly {
		methods = append(methods, FollowedCalls)
	}
	return methods
}
