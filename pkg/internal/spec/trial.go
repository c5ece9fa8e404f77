package spec

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// TrialSessions bounds the sessions, or the starts of a stdio server, of one real client.
const TrialSessions = 4

// TrialMethods are the requests of a real client that reach the server, besides the planned calls.
var TrialMethods = []string{
	"server/discover", "initialize", "ping", "logging/setLevel", "subscriptions/listen",
	"tools/list", "resources/list", "resources/templates/list", "prompts/list",
}

// TrialRequests bounds the messages of one real client, given the number of planned calls.
func TrialRequests(calls int) int { return 2*MaxPages + 50 + 2*calls }

// TrialCeiling is what a plan's clients add to the request ceiling of probe, with the DELETEs of their sessions.
func TrialCeiling(p *record.Plan) int {
	return len(p.TryClients) * (TrialRequests(len(p.Calls)) + TrialSessions)
}

// RepeatedInTrials reports whether each real client is told to make the call too. A client has nobody to answer a form.
func RepeatedInTrials(call record.PlannedCall) bool {
	return call.Tool != "" && !call.Mutates && call.Answers == nil
}

// TrialTraffic is what a plan's clients add to its Traffic.
func TrialTraffic(p *record.Plan) (methods []string) {
	if len(p.TryClients) == 0 {
		return nil
	}
	for _, name := range p.TryClients {
		methods = append(methods, fmt.Sprintf("start the client %s (with --allow-exec)", name))
	}
	opens := "open %d sessions"
	if p.Transport == record.TransportStdio {
		opens = "start the command %d times"
	}
	methods = append(methods, fmt.Sprintf("relay each client (it may "+opens+", and send notifications, responses, %s)", TrialSessions, strings.Join(TrialMethods, ", ")))
	if slices.ContainsFunc(p.Calls, RepeatedInTrials) {
		methods = append(methods, "tools/call (the planned calls that do not mutate, again from each client, with --allow-calls)")
	}
	return methods
}
