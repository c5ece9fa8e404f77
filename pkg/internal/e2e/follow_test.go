package e2e

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	askName = `"inputRequests":{"who":{"method":"elicitation/create","params":{"message":"MARKER","requestedSchema":` +
		`{"type":"object","required":["name"],"properties":{"name":{"type":"string"},"polite":{"type":"boolean","default":true}}}}}}`
	askAgain = `"resultType":"input_required","requestState":"STATE-MARKER",` + askName
	complete = `"resultType":"complete",`
)

// asksOnce gives its result only for the right answer and state.
func asksOnce(x *exchange) {
	if x.body.Get("params.inputResponses.who").Raw == `{"action":"accept","content":{"name":"Ada","polite":true}}` && x.body.Get("params.requestState").Str == "STATE-MARKER" {
		x.reply(complete + forecast)
	} else {
		x.reply(askAgain)
	}
}

// runsAsTask answers each tasks/get with the next of the states, and then with the last.
func runsAsTask(states ...string) func(*fake) {
	return all(
		answers("tools/call", replying(`"resultType":"task","taskId":"TASK-MARKER","status":"working"`)),
		answers("tasks/update", replying(`"resultType":"complete"`)), answers("tasks/cancel", replying(`"resultType":"complete"`)),
		answers("tasks/get", func(x *exchange) {
			if x.header("Mcp-Name") != "TASK-MARKER" || !strings.Contains(x.sent, "io.modelcontextprotocol/tasks") {
				x.refuse(400, -32020, "")
				return
			}
			x.reply(complete + `"taskId":"TASK-MARKER","pollIntervalMs":1,` + states[min(x.nth, len(states))-1])
		}))
}

func TestCallsAreFollowedToTheirEnd(t *testing.T) {
	const (
		call    = `tool: forecast, expect: .structuredContent.high == 12`
		asAda   = call + `, answers: {name: Ada, unasked: 1}`
		working = `"status":"working"`
		done    = `"status":"completed","result":{` + forecast + "}"
		asking  = `"status":"input_required",` + askName
	)
	failed, invalid := fails("mcp.call.failed"), fails("mcp.call.result_invalid")
	type followCase struct {
		name, call string
		change     func(*fake)
		want       []string
		says       string
		check      func(*testing.T, *fake, gjson.Result)
	}
	concurrently(t, []followCase{
		{"an answer", asAda, answers("tools/call", asksOnce), nil, "", sent("tools/call", 2)},
		{"no answers", call, answers("tools/call", asksOnce), failed, "answers do not give", sent("tools/call", 2)},
		{"too few", call + `, answers: {polite: false}`, answers("tools/call", asksOnce), failed, "answers do not give", sent("tools/call", 2)},
		{"endless questions", asAda, answers("tools/call", replying(askAgain)), failed, "after 10 rounds", sent("tools/call", 11)},
		{"nothing to answer", asAda, answers("tools/call", replying(`"resultType":"input_required"`)), invalid, "nothing to answer", sent("tools/call", 1)},
		{"a task", call, runsAsTask(working, done), nil, "", sent("tasks/cancel", 0)},
		{"that asks twice for one thing", asAda, runsAsTask(asking, asking, done), nil, "", sent("tasks/update", 1)},
		{"with a wrong result", call, runsAsTask(`"status":"completed","result":{"content":[]}`), fails("mcp.call.output_invalid"), "", sent("tools/call", 1)},
		{"that fails", call, runsAsTask(`"status":"failed","error":{"code":-32603,"message":"MARKER"}`), failed, "task that failed", sent("tasks/get", 1)},
		{"of no known status", call, runsAsTask(`"status":"done"`), invalid, "known status", sent("tasks/get", 1)},
		{"that never ends", call + ", within: 1s", runsAsTask(working), fails("mcp.call.late"), "as a task", sent("tasks/cancel", 1)},
	}, func(c followCase) string { return c.name }, func(t *testing.T, c followCase) {
		f, _ := startFake(t, nil, forecaster, modernOnly, c.change)
		server := onlyServer(t, runPipeline(t, []string{"--calls", callsFile(t, c.call), f.url}, consented+" --allow-calls", consented))
		expect(t, server, c.want, c.says, "")
		c.check(t, f, server)
	})
}

func TestTheSecondEraMutatesNothingAndAllowsForThat(t *testing.T) {
	calls := callsFile(t, `tool: search, mutates: true`, `tool: forecast, expect: .structuredContent.high == 12`)
	for result, want := range map[string][]string{
		`"content":[],"structuredContent":{"high":0}`: nil,
		`"content":[]`: fails("mcp.call.output_invalid"),
	} {
		f, _ := startFake(t, nil, forecaster, dualEra, func(f *fake) { f.onIf("tools/call", (*exchange).isModern, replying(complete+result)) })
		expect(t, onlyServer(t, runPipeline(t, []string{"--calls", calls, f.url}, consented+" --allow-calls", consented)), want, "", "")
		if got := calledTools(f); got != "search forecast forecast" {
			t.Errorf("these were called: %s", got)
		}
	}
}
