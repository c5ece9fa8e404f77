package mcp

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// MaxPageBytes bounds one page of a list.
const MaxPageBytes = 8 << 20

// OldSSE is an open connection of the HTTP+SSE transport of 2024-11-05.
type OldSSE struct {
	*Duplex
	client   *netguard.Client
	stream   *netguard.Response
	endpoint address.URL
	answers  atomic.Int32
	finished chan struct{}
}

// openOldSSE opens the stream and waits for its endpoint event. The connection
// is nil unless that names the server's own origin.
func (h *HTTP) openOldSSE(ctx context.Context) (*record.Endpoint, *OldSSE) {
	o := &OldSSE{client: h.Client, finished: make(chan struct{})}
	o.Duplex = NewDuplex(false, h.Client.Timeout(), o.post)
	request := o.Conversation.Get("")
	request.Limit = netguard.NoLimit
	if o.stream = h.Client.Do(ctx, request); !Opened(o.stream.Exchange) {
		return &record.Endpoint{Exchange: h.refusal(o.Conversation, Call{}, o.stream)}, nil
	}
	facts := &record.Endpoint{Exchange: o.stream.Exchange}
	announced := make(chan record.EndpointTarget, 1)
	go o.listen(ctx, announced)
	select {
	case facts.Announced = <-announced:
	case <-steady.After(h.Client.Timeout() - record.Duration(facts.Millis)):
		facts.Failure = record.FailureTimeout
	}
	if facts.Announced != record.EndpointSameOrigin {
		o.Hangup()
		return facts, nil
	}
	return facts, o
}

func (o *OldSSE) listen(ctx context.Context, announced chan<- record.EndpointTarget) {
	defer close(o.finished)
	defer close(announced)
	first := true
	failure := feedParser(o.stream, &sse.Parser{Limit: MaxPageBytes}, func(frame *sse.Frame) bool {
		o.stream.Consumed()
		switch {
		case len(frame.Data) == 0:
		case first && frame.Type != "endpoint":
			return true
		case first:
			first = false
			target := o.setEndpoint(string(frame.Data))
			announced <- target
			return target != record.EndpointSameOrigin
		case frame.IsMessage() && !o.Receive(ctx, frame.Data):
			o.Conversation.Place("", "").Breaks(spec.HTTPSSEMessageEvents)
		}
		return false
	})
	o.Close(cmp.Or(failure, o.stream.Failure, record.FailureReset))
}

func (o *OldSSE) setEndpoint(reference string) record.EndpointTarget {
	resolved, err := o.client.URL.Parse(reference)
	if err != nil {
		return record.EndpointInvalid
	}
	if (address.URL{URL: resolved}).Origin() != o.client.URL.Origin() {
		return record.EndpointOtherOrigin
	}
	var refusal record.RefusalReason
	if o.endpoint, refusal = address.Parse(resolved.String()); refusal != "" {
		return record.EndpointInvalid
	}
	return record.EndpointSameOrigin
}

func (o *OldSSE) post(ctx context.Context, call Call) record.Exchange {
	if call.Method == answerMethod && o.answers.Add(1) > maxAnswers {
		return record.Exchange{}
	}
	response := o.client.Do(ctx, netguard.Request{
		Method: http.MethodPost, Purpose: call.Method, URL: &o.endpoint, Body: call.Body, Once: call.Once, SignedIn: true, Follow: true,
		Header: http.Header{"Content-Type": {"application/json"}},
	})
	response.Close()
	return response.Exchange
}

// Hangup closes the stream, which ends its session.
func (o *OldSSE) Hangup() {
	o.stream.Abort()
	<-o.finished
	o.stream.Failure = ""
	o.stream.Close()
}
