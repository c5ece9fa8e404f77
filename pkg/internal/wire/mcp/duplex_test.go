package mcp

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const validInitialize = `"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}`

func responseLine(members string) string {
	return `{"jsonrpc":"2.0","id":$ID,"result":{` + members + `}}`
}

// scriptedServer answers each method with its lines, in which $ID is the request's id. sent collects what it was sent.
func scriptedServer(modern bool, script map[string][]string) (d *Duplex, sent *[]gjson.Result) {
	sent = new([]gjson.Result)
	d = NewDuplex(modern, time.Second, func(ctx context.Context, call Call) record.Exchange {
		message := gjson.ParseBytes(call.Body)
		*sent = append(*sent, message)
		for _, line := range script[call.Method] {
			d.Receive(ctx, []byte(strings.ReplaceAll(line, "$ID", message.Get("id").Raw)))
		}
		return record.Exchange{}
	})
	return d, sent
}

func deviationNames(c *Conversation) (names []string) {
	for _, d := range c.Take() {
		names = append(names, d.Requirement)
	}
	return names
}

func TestResponsesAreClassified(t *testing.T) {
	for line, want := range map[string]record.Exchange{
		responseLine(""): {Reply: record.ReplyResult},
		`{"jsonrpc":"2.0","id":$ID,"error":{"code":-32601,"message":""}}`: {Reply: record.ReplyError, Code: spec.CodeUnknownMethod},
		`{"jsonrpc":"2.0","id":$ID,"error":{"code":42,"message":""}}`:     {Reply: record.ReplyError},
		`{"jsonrpc":"2.0","id":$ID,"error":{"code":"x"}}`:                 {Reply: record.ReplyError, Broken: spec.RPCErrorShape.Name},
		`{"jsonrpc":"2.0","id":"$ID","result":{}}`:                        {Reply: record.ReplyResult},
		`{"jsonrpc":"2.0","id":77,"result":{}}`:                           {Reply: record.ReplyWrongID, Broken: spec.RPCResultID.Name},
		`{"jsonrpc":"2.0","id":$ID,"result":[]}`:                          {Reply: record.ReplyMalformed, Broken: spec.RPCResultObject.Name},
		`{"jsonrpc":"2.0","id":$ID}`:                                      {Reply: record.ReplyMalformed, Broken: spec.RPCResultXorError.Name},
		`{"id":$ID,"result":{}}`:                                          {Reply: record.ReplyMalformed, Broken: spec.RPCVersionMember.Name},
		strings.Repeat("[", maxDepth+1):                                   {Reply: record.ReplyMalformed, Broken: spec.LimitNesting.Name},
		`{"level":"info"}`:                                                {Failure: record.FailureTimeout},
	} {
		synctest.Test(t, func(t *testing.T) {
			d, _ := scriptedServer(false, map[string][]string{"ping": {line}})
			got := d.Conversation.Request(t.Context(), Call{Method: "ping"}).Exchange
			if got.Millis = 0; got != want {
				t.Errorf("%.70s: got %+v, want %+v", line, got, want)
			}
		})
	}
}

func TestMessagesBesideTheResponse(t *testing.T) {
	for line, want := range map[string][]string{
		`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`:                         nil,
		`{"jsonrpc":"2.0","id":$ID,"method":"ping"}`:                                            nil,
		`{"jsonrpc":"2.0","id":9,"method":"notifications/tools/list_changed"}`:                  {spec.RPCNotificationNoID.Name},
		`{"jsonrpc":"2.0","id":1.5,"method":"ping"}`:                                            {spec.RPCServerRequestID.Name},
		`{"jsonrpc":"2.0","id":9,"method":"sampling/createMessage"}`:                            {spec.InitNegotiatedOnly.Name},
		`{"jsonrpc":"2.0","method":"notifications/progress"}`:                                   {spec.RPCProgressToken.Name},
		`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":1}}`: {spec.CapabilityLoggingDeclared.Name},
		responseLine(""): {spec.RPCRequestAnswered.Name},
	} {
		d, _ := scriptedServer(false, map[string][]string{"initialize": {responseLine(validInitialize)}, "ping": {line, responseLine("")}})
		d.Conversation.Handshake(t.Context(), 0)
		reply := d.Conversation.Request(t.Context(), Call{Method: "ping"})
		if got := deviationNames(d.Conversation); !reply.Answered() || !slices.Equal(got, want) {
			t.Errorf("%s: got %+v and %q, want a result and %q", line, reply.Exchange, got, want)
		}
	}
}

func TestTheServersPingIsAnswered(t *testing.T) {
	d, sent := scriptedServer(false, nil)
	d.Receive(t.Context(), []byte(`{"jsonrpc":"2.0","id":"a","method":"ping"}`))
	if len(*sent) != 1 || (*sent)[0].Get("[id,result]").Raw != `["a",{}]` {
		t.Errorf("sent %v", *sent)
	}
}

func TestCloseEndsAWaitingRequest(t *testing.T) {
	d, _ := scriptedServer(false, nil)
	d.Close(record.FailureExited)
	if reply := d.Conversation.Request(t.Context(), Call{Method: "ping"}); reply.Failure != record.FailureExited {
		t.Errorf("got %+v", reply.Exchange)
	}
}
