package lists

import (
	"context"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// follower takes one call to its result, through the server's requests for input and its task.
type follower struct {
	conversation *mcp.Conversation
	// answers is the planned call's, and absent when it has none.
	answers         gjson.Result
	start, deadline time.Time
	task            bool
	// stopped is set when the last reply is not the call's result.
	stopped record.CallOutcome

	// The rest is also used by whichever goroutine reads the transport.
	mu            sync.Mutex
	questions     int
	unanswered    bool
	progress      int
	firstProgress time.Time
}

func (f *follower) follow(ctx context.Context, request mcp.Call) mcp.Reply {
	f.start = steady.Now()
	f.deadline = f.start.Add(request.Patience)
	request.Interactive, request.OnProgress = true, f.noteProgress
	f.conversation.AnswerWith(f.fill)
	defer f.conversation.AnswerWith(nil)

	reply := f.conversation.Request(ctx, request)
	first := reply.ID
	for round := 0; f.conversation.Modern && needsInput(reply.Result) && f.stopped == ""; round++ {
		reply = f.retry(ctx, request, reply, round)
	}
	if f.conversation.Modern && mcp.IsTask(reply.Result) {
		reply = f.await(ctx, reply, reply.Result.Get("taskId").Str)
	} else if request.Params["task"] != nil && reply.Result.Get("task").Exists() {
		reply = f.await(ctx, reply, reply.Result.Get("task.taskId").Str)
	}
	if reply.ID != first {
		reply.Millis = record.Millis(steady.Since(f.start))
	}
	return reply
}

func (f *follower) timeLeft() time.Duration { return max(steady.Until(f.deadline), time.Millisecond) }

// retry sends the call again with what an input_required result asked for.
func (f *follower) retry(ctx context.Context, request mcp.Call, asked mcp.Reply, round int) mcp.Reply {
	const pause = 250 * time.Millisecond // the TypeScript client's, when nothing is asked
	responses, state := f.respond(asked.Result.Get("inputRequests"), map[string]bool{}), asked.Result.Get("requestState")
	switch {
	case f.stopped != "":
		return asked
	case len(responses) == 0 && state.Type != gjson.String:
		f.stopped = record.CallMalformed
		return asked
	case round == spec.MaxQuestions:
		f.stopped = record.CallEndless
		return asked
	}
	request.Params = maps.Clone(request.Params)
	if len(responses) > 0 {
		request.Params["inputResponses"] = responses
	} else {
		netguard.Sleep(ctx, pause)
	}
	if state.Exists() {
		request.Params["requestState"] = json.RawMessage(state.Raw)
	}
	request.Patience = f.timeLeft()
	return f.conversation.Request(ctx, request)
}

// respond answers the requests that are not yet in done.
func (f *follower) respond(requests gjson.Result, done map[string]bool) mcp.Object {
	responses, cancelledBefore := mcp.Object{}, f.unanswered
	shape.Each(requests, func(_ int, key string, request gjson.Result) {
		switch method := request.Get("method").Str; {
		case done[key]:
		case method == "roots/list":
			responses[key] = mcp.Object{"roots": []mcp.Object{}}
		case method == "elicitation/create" && !cancelledBefore:
			responses[key] = f.fill(request.Get("params"))
		default:
			f.stopped = record.CallInputRequired
		}
		done[key] = true
	})
	return responses
}

// fill gives a form the answers that it has fields for, and their defaults to the rest. It cancels what it cannot fill in.
func (f *follower) fill(form gjson.Result) mcp.Object {
	schema, content := form.Get("requestedSchema"), mcp.Object{}
	shape.Each(schema.Get("properties"), func(_ int, name string, field gjson.Result) {
		for _, value := range []gjson.Result{field.Get("default"), f.answers.Get(gjson.Escape(name))} {
			if value.Type != gjson.Null {
				content[name] = json.RawMessage(value.Raw)
			}
		}
	})
	complete := f.answers.Exists() && form.Get("mode").Str != "url"
	shape.Each(schema.Get("required"), func(_ int, _ string, name gjson.Result) { complete = complete && content[name.Str] != nil })

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.questions++; !complete || f.questions > spec.MaxQuestions {
		f.unanswered = true
		return mcp.Object{"action": "cancel"}
	}
	return mcp.Object{"action": "accept", "content": content}
}

// await asks for a task until it ends, and gives its result as the call's.
func (f *follower) await(ctx context.Context, reply mcp.Reply, id string) mcp.Reply {
	if f.task = true; id == "" {
		f.stopped = record.CallMalformed
		return reply
	}
	done := map[string]bool{}
	for polls := 0; polls < spec.MaxPolls && f.stopped == ""; polls++ {
		if reply = f.aboutTask(ctx, "tasks/get", id, nil); !reply.Answered() {
			return reply
		}
		task := reply.Result
		switch status := task.Get("status").Str; {
		case status == "working":
		case status == "cancelled":
			f.stopped = record.CallTaskFailed
			return reply
		case status != "input_required" && status != "completed" && status != "failed":
			f.stopped = record.CallMalformed
			return reply
		case !f.conversation.Modern: // the answer waits for the task's end, and brings its questions
			return f.aboutTask(ctx, "tasks/result", id, nil)
		case status == "completed":
			reply.Result = task.Get("result")
			return reply
		case status == "failed":
			f.stopped, reply.Error = record.CallTaskFailed, task.Get("error")
			return reply
		default:
			if responses := f.respond(task.Get("inputRequests"), done); len(responses) > 0 {
				polls++
				if reply = f.aboutTask(ctx, "tasks/update", id, responses); !reply.Answered() {
					return reply
				}
			}
		}
		if f.stopped != "" || !f.pause(ctx, task) {
			break
		}
	}
	if f.stopped == "" {
		f.stopped = record.CallTaskUnfinished
	}
	if f.conversation.Modern || f.conversation.Declares("tasks.cancel") {
		f.aboutTask(ctx, "tasks/cancel", id, nil)
	}
	return reply
}

// pause waits as the task asks, and longer as it ages, so that MaxPolls last for MaxCallTime. It reports false once the time is up.
func (f *follower) pause(ctx context.Context, task gjson.Result) bool {
	asked := min(max(task.Get("pollIntervalMs").Num, task.Get("pollInterval").Num), record.Millis(spec.MaxCallTime))
	interval := max(record.Duration(asked), steady.Since(f.start)/4, 50*time.Millisecond)
	return steady.Until(f.deadline) > 0 && netguard.Sleep(ctx, min(interval, f.timeLeft()))
}

func (f *follower) aboutTask(ctx context.Context, method, id string, responses mcp.Object) mcp.Reply {
	request := mcp.Call{Method: method, Params: mcp.Object{"taskId": id}, Limit: mcp.MaxPageBytes, Interactive: true}
	if responses != nil {
		request.Params["inputResponses"] = responses
	}
	if f.conversation.Modern {
		request.Header = map[string]string{"Mcp-Name": headerValue(id)}
	} else if method == "tasks/result" {
		request.Patience, request.Costly = max(f.timeLeft(), time.Second), true
	}
	return f.conversation.Request(ctx, request)
}

func (f *follower) noteProgress() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.progress == 0 {
		f.firstProgress = time.Now()
	}
	f.progress++
}

// report must be asked as soon as the reply has come.
func (f *follower) report(reply mcp.Reply) (report record.CallReport, unanswered bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	report = record.CallReport{
		Exchange: reply.Fact(), Revision: f.conversation.Revision(), Bytes: len(reply.Result.Raw), Questions: f.questions, Task: f.task,
	}
	if f.progress > 0 {
		report.Progress = &record.Progress{Count: f.progress, LeadMillis: record.Millis(time.Since(f.firstProgress))}
	}
	return report, f.unanswered
}
