package trial

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

const (
	// quietTime is how long a client gets to act on the server's last answer.
	quietTime = 250 * time.Millisecond
	// contactTime is how long after the control a client may take to contact the server.
	contactTime = 2 * time.Second
	// maxDraws bounds the requests that are drawn from a client before the control's tool is given up on.
	maxDraws = 12
)

// model stands in for the client's model. It reads the tools in each request, and orders the planned calls.
// Nothing else decides what the client does, so none of the client's own tools is ever used.
type model struct {
	*trial
	api api
	// done hears once that the trial is over, and of its fault if it has one.
	done chan record.RunFault

	mu    sync.Mutex
	turns int
	// settledAt is when the client was last found to wait for nothing.
	settledAt time.Time
	// listed says that tools is final, and offered has each tool that reached the model, by its name on the server.
	listed  bool
	tools   []record.RunTool
	offered map[string]offered
	calls   []record.RunCall
	// calling says that the next request brings the result of a call.
	calling bool
}

func newModel(t *trial) *model {
	return &model{trial: t, api: apis[t.recipe.API], done: make(chan record.RunFault, 1)}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(io.LimitReader(r.Body, 4*maxMessageBytes)) // what is cut short is not JSON
	request := parse(body)
	if !strings.HasSuffix(r.URL.Path, m.api.path) || !request.IsObject() {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	next, goesOn := m.turn(r.Context(), request)
	if !goesOn {
		<-r.Context().Done() // the client is about to be killed
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, m.api.reply(next)) // the client may have gone
}

// turn gives the call to order next.
func (m *model) turn(ctx context.Context, request gjson.Result) (next order, goesOn bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turns++
	id := "call_" + strconv.Itoa(m.turns)
	// The client answers a call of a tool that does not exist with an error, and so with another request.
	draw := order{id: id, offered: offered{name: "mcplumb_nothing_" + strconv.Itoa(m.turns)}, arguments: "{}"}
	tools := m.api.tools(request)
	hasControl := slices.ContainsFunc(tools, func(o offered) bool { return strings.Contains(o.name, controlTool) })
	switch {
	case !hasControl && m.turns > maxDraws+len(m.Calls):
		return m.end(record.RunNoControl)
	case m.listed && !hasControl: // a request on the side, such as for a title
		return draw, true
	case !m.listed && !(hasControl && m.readTools(tools)):
		// Some clients begin the turn without a slow server, and add its tools to a later request.
		m.awaitSettled(ctx)
		return draw, true
	case m.calling:
		m.calls = append(m.calls, callOutcome(m.tap.snapshot(), m.api.result(request)))
		m.tap.order(nil)
	}
	for _, call := range m.Calls[len(m.calls):] {
		if call != nil {
			if tool, reached := m.offered[string(m.Blot([]byte(call.Tool)))]; reached {
				m.calling = true
				m.tap.order(call)
				return order{id: id, offered: tool, arguments: string(call.Written)}, true
			}
		}
		m.calls = append(m.calls, record.RunCallSkipped)
	}
	m.calling = false
	return m.end("")
}

func (m *model) end(fault record.RunFault) (order, bool) {
	select {
	case m.done <- fault:
	default:
	}
	return order{}, false
}

// readTools reports whether the request has the last word: it lacks no tool, or was made when the client waited for nothing.
func (m *model) readTools(tools []offered) bool {
	seen := m.tap.snapshot()
	m.tools, m.offered = trace(m.Tools, seen, tools, strings.ReplaceAll(m.recipe.Prefix, "SERVER", m.Name))
	whole := seen.complete && !slices.ContainsFunc(m.tools, func(t record.RunTool) bool { return t.Fate != record.ToolReached })
	m.listed = whole || m.settledAt.After(seen.lastMessage)
	return m.listed
}

func (m *model) awaitSettled(ctx context.Context) {
	began := time.Now()
	for ctx.Err() == nil {
		server, control := m.tap.snapshot(), m.control.snapshot()
		quiet := !server.busy && time.Since(server.lastMessage) > quietTime && time.Since(control.lastMessage) > quietTime
		if quiet && (server.contacted && control.complete || time.Since(began) > contactTime) {
			m.settledAt = time.Now()
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// missesSomething may be asked once the trial is over.
func (m *model) missesSomething() bool {
	return len(m.offered) == 0 || slices.ContainsFunc(m.tools, func(t record.RunTool) bool { return t.Fate.Lost() }) ||
		slices.ContainsFunc(m.calls, func(c record.RunCall) bool { return c == record.RunCallNotSent || c == record.RunCallNoResult })
}
