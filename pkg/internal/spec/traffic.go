package spec

import (
	"fmt"

	"mcplumb/pkg/record"
)

// The bounds behind the request ceilings.
const (
	// MaxPages bounds each list.
	MaxPages = 100
	// NewConnections is how often a session is tried on a connection of its own.
	NewConnections = 8
)

// Ceilings gives the most requests that probe and sse-observe send at a level.
func Ceilings(level record.Level) (probe, observe int) {
	const (
		handshake = 12 // without credentials, both eras, one retry, HTTP+SSE, DELETEs
		discovery = 16 // 4 resource documents, and 3 documents for each of 4 issuers
		lists     = 9 * MaxPages
		ordinary  = NewConnections + 32 // also pings, other revisions, answers to the server, DELETEs
		wrong     = 48
		stream    = 16 // its own handshake, 6 for the stream, listen, DELETE
		beside    = 12
	)
	switch level {
	case record.LevelBasic:
		return handshake + discovery, stream
	case record.LevelFull:
		return handshake + discovery + lists + ordinary + wrong, stream + beside
	}
	return handshake + discovery + lists + ordinary, stream + beside
}

// Traffic lists everything that may be sent to a server. Each entry starts
// with the request, and any remark follows in brackets.
func Traffic(p *record.Plan) (methods []string, ceiling int) {
	methods = remoteTraffic(p.Checks)
	if p.Transport == record.TransportStdio {
		methods = stdioTraffic(p.Checks)
	}
	entry, ceiling := ceilingEntry(p, CallRequests(p))
	return append(append(methods, CallTraffic(p)...), entry), ceiling
}

func ceilingEntry(p *record.Plan, forCalls int) (entry string, ceiling int) {
	probe, observe := Ceilings(p.Checks)
	if probe += forCalls; p.Transport == record.TransportStdio {
		return fmt.Sprintf("at most %d requests", probe), probe
	}
	return fmt.Sprintf("at most %d requests from probe and %d from sse-observe", probe, observe), probe + observe
}

// EarlierTraffic gives a derived plan's entries as the first two releases wrote them, and those that they lacked.
func EarlierTraffic(p *record.Plan) (earlier, added []string) {
	ceiling, _ := ceilingEntry(p, CallRequests(p))
	for _, entry := range p.ProbeMethods {
		switch entry {
		case FollowedRedirect, FollowedCalls:
			added = append(added, entry)
			continue
		case ceiling:
			entry, _ = ceilingEntry(p, CallRequests(p)-followRequests(p))
		}
		earlier = append(earlier, entry)
	}
	return earlier, added
}

// FollowedRedirect is the entry that approvals of the first two releases lack.
const FollowedRedirect = "each request again at another path of the same origin (once, after a 307 or 308)"

func remoteTraffic(level record.Level) []string {
	methods := []string{
		"POST server/discover", "POST initialize", "POST notifications/initialized",
		"GET OAuth metadata (after a 401)", "GET stream", "GET stream with Last-Event-ID", "POST subscriptions/listen",
		"POST response (to the server's own request)", "DELETE session (with --allow-session-lifecycle)", FollowedRedirect,
	}
	if level.Includes(record.LevelStandard) {
		methods = append(methods, "POST ping", "POST tools/list", "POST resources/list", "POST resources/templates/list",
			"POST prompts/list", "POST tasks/list")
	}
	if level.Includes(record.LevelFull) {
		methods = append(methods, "POST the above, wrong on purpose (Origin, headers, version, cursor, token, deleted session)",
			"POST mcplumb/unknown", "POST notifications/mcplumb/unknown", "POST tasks/get (a made-up id)", "POST invalid JSON-RPC", "POST ping in a batch", "OPTIONS CORS preflight")
	}
	return methods
}

func stdioTraffic(level record.Level) []string {
	methods := []string{"start the command (once for each era)", "initialize", "notifications/initialized", "server/discover"}
	if level.Includes(record.LevelStandard) {
		methods = append(methods, "ping", "tools/list", "resources/list", "resources/templates/list", "prompts/list", "tasks/list",
			"tools/call (one tool that declares readOnlyHint)", "resources/read (the first resource)", "prompts/get (the first prompt)")
	}
	if level.Includes(record.LevelFull) {
		methods = append(methods, "the above, wrong on purpose (version, _meta, cursor)", "mcplumb/unknown", "tasks/get (a made-up id)")
	}
	return methods
}
