package trial

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// tap sits between a client and a server. It lets only planned messages through, and notes what went by.
type tap struct {
	blot func([]byte) []byte

	mu sync.Mutex
	traffic
	// room is how many more messages may go to the server.
	room, opened, handshakes int
	// waiting holds the requests that have no answer yet.
	waiting []awaited
	tickets int
	// pages holds the digests of the current listing's pages, and looped says that one came twice.
	pages  []string
	looped bool
	// ordered is the one call that may be sent now.
	ordered *Call
}

// traffic is what a tap has seen so far.
type traffic struct {
	version                      string
	contacted, connected, listed bool
	// tools is the latest listing, and complete says that it came to its last page.
	tools    []served
	complete bool
	// called says that the ordered call was sent, and result is its result.
	called bool
	result gjson.Result
	fault  record.RunFault
	// lastMessage is when the client last asked or was answered, and busy says that it waits.
	lastMessage time.Time
	busy        bool
}

type awaited struct {
	ticket, id, method string
	// continues marks a request for a further page.
	continues bool
}

func newTap(blot func([]byte) []byte, calls int) *tap {
	if blot == nil {
		blot = bytes.Clone
	}
	return &tap{blot: blot, room: spec.TrialRequests(calls)}
}

func (t *tap) snapshot() traffic {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.busy = len(t.waiting) > 0
	return t.traffic
}

// fail notes that the relay, and not the server, may be why something is missing.
func (t *tap) fail(fault record.RunFault) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.fault = cmp.Or(t.fault, fault)
}

// open counts a start of the server, and reports whether it is within the limit.
func (t *tap) open(limit int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.contacted, t.lastMessage = true, time.Now()
	t.opened++
	return t.opened <= limit
}

// spend counts a request that carries no message, and reports whether it may be sent.
func (t *tap) spend() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.contacted {
		t.contacted, t.lastMessage = true, time.Now()
	}
	return t.takeRoom()
}

func (t *tap) takeRoom() bool {
	// A client that goes round the same pages would not have come to an end with more room.
	if t.room--; t.room < 0 && !t.looped {
		t.fault = cmp.Or(t.fault, record.RunRelay)
	}
	return t.room >= 0
}

// order lets one call through, once.
func (t *tap) order(call *Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ordered, t.called, t.result = call, false, gjson.Result{}
}

// screened is a client's message: either a body for the server, or a refusal for the client, or neither.
type screened struct {
	body, refusal  []byte
	method, ticket string
}

var versionPattern = text.Pattern(`\d{1,6}(\.\d{1,6}){1,3}`)

func (t *tap) fromClient(body []byte) screened {
	message := parse(body)
	if !message.IsObject() {
		return screened{}
	}
	id, params := message.Get("id"), message.Get("params")
	s := screened{body: bytes.Clone(bytes.TrimSpace(body)), method: message.Get("method").Str}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.contacted = true
	info := params.Get("clientInfo.version").Str + params.Get(`_meta.io\.modelcontextprotocol/clientInfo.version`).Str
	t.version = cmp.Or(t.version, versionPattern().FindString(info))
	if !t.permits(&s, params) || !t.takeRoom() {
		if !id.Exists() || s.method == "" {
			return screened{}
		}
		return screened{refusal: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32601,"message":"Not in the plan"}}`, id.Raw)}
	}
	switch s.method {
	case "", "ping", "subscriptions/listen":
		return s
	case "initialize", "server/discover":
		t.waiting = nil // the client has given up on what it asked before
	case "notifications/cancelled":
		t.waiting = slices.DeleteFunc(t.waiting, func(a awaited) bool { return a.id == params.Get("requestId").String() })
	default:
		t.connected, t.listed = true, t.listed || s.method == "tools/list"
	}
	t.lastMessage = time.Now()
	if id.Exists() {
		t.tickets++
		s.ticket = strconv.Itoa(t.tickets)
		t.waiting = append(t.waiting, awaited{s.ticket, id.String(), s.method, params.Get("cursor").Type == gjson.String})
	}
	return s
}

// permits reports whether the plan has the message. It gives a call the planned name and arguments, whatever the client made of them.
func (t *tap) permits(s *screened, params gjson.Result) bool {
	switch s.method {
	case "tools/call":
		call := t.ordered
		if call == nil || params.Get("name").Str != string(t.blot([]byte(call.Tool))) {
			return false
		}
		t.ordered, t.called = nil, true
		// Both paths exist or can be made, since params is an object.
		s.body, _ = sjson.SetBytes(s.body, "params.name", call.Tool)
		s.body, _ = sjson.SetRawBytes(s.body, "params.arguments", call.Filled)
		return true
	case "initialize":
		t.handshakes++
		return t.handshakes <= spec.TrialSessions
	}
	return s.method == "" || strings.HasPrefix(s.method, "notifications/") || slices.Contains(spec.TrialMethods, s.method)
}

// abandon notes that the requests will get no answer.
func (t *tap) abandon(tickets ...string) {
	t.drop(func(a awaited) bool { return slices.Contains(tickets, a.ticket) })
}

func (t *tap) abandonAll() { t.drop(func(awaited) bool { return true }) }

func (t *tap) drop(chosen func(awaited) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	before := len(t.waiting)
	if t.waiting = slices.DeleteFunc(t.waiting, chosen); len(t.waiting) < before {
		t.lastMessage = time.Now()
	}
}

// fromServer reads a message, or a batch of them.
func (t *tap) fromServer(data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, message := range parse(bytes.TrimPrefix(data, []byte("\ufeff"))).Array() {
		if message.Get("method").Exists() {
			continue
		}
		var request awaited
		if i := slices.IndexFunc(t.waiting, func(a awaited) bool { return a.id == message.Get("id").String() }); i >= 0 {
			request = t.waiting[i]
			t.waiting, t.lastMessage = slices.Delete(t.waiting, i, i+1), time.Now()
		}
		// A stream that the client resumed brings answers to requests that were abandoned.
		switch result := message.Get("result"); {
		case result.Get("tools").IsArray():
			t.notePage(result, request.continues || request.ticket == "" && !t.complete)
		case result.Exists() && t.called && (request.method == "tools/call" || request.ticket == ""):
			t.result = gjson.ParseBytes(t.blot([]byte(result.Raw)))
		}
	}
}

func (t *tap) notePage(result gjson.Result, continues bool) {
	if !continues {
		t.tools, t.pages = nil, nil
	}
	tools := result.Get("tools")
	if digest := record.Digest([]byte(result.Raw)); slices.Contains(t.pages, digest) {
		t.looped = true
	} else if t.pages = append(t.pages, digest); len(t.tools) < maxTools {
		for _, tool := range tools.Array() {
			t.tools = append(t.tools, newServed(tool, t.blot))
		}
	}
	t.complete, t.lastMessage = result.Get("nextCursor").Str == "", time.Now()
}

// parse gives nothing for what is not JSON, or is nested too deep to read.
func parse(data []byte) gjson.Result {
	const maxDepth = 1000
	if text.NestedDeeper(data, maxDepth) || !json.Valid(data) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(data)
}
