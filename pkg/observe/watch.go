package observe

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/oauth"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// watchOptions says how one stream is watched.
type watchOptions struct {
	// deadline bounds the wait for headers, and for an event that is owed.
	deadline    time.Time
	window      time.Duration
	lastEventID string
	// plain does not offer gzip. withRequest makes a request beside the stream.
	plain, withRequest bool
}

// watcher follows one stream.
type watcher struct {
	watchOptions
	facts    *record.Watch
	parser   sse.Parser
	listener *mcp.Listener
	// modern streams owe an acknowledgement, and under expectEvent every stream owes an event.
	modern, expectEvent  bool
	compressed, received bool

	opened, lastByte, firstFrame time.Time
	frames                       int
}

func (o watchOptions) long() bool { return o.window > defaultWindow }

// heldBack reports whether compression could explain what was seen.
func (w *watcher) heldBack() bool {
	return w.facts.Failure == record.FailureTimeout || w.compressed && !w.received
}

// watch opens a stream and follows it. Each attempt gets a watcher of its own, and the last one counts.
func (o *observer) watch(ctx context.Context, c *mcp.Conversation, how watchOptions) (w *watcher) {
	listener := o.http.Listener(c)
	request := c.Get(how.lastEventID)
	if c.Modern {
		request = listener.Subscribe()
	}
	request.Plain, request.Patience = how.plain, max(steady.Until(how.deadline), time.Millisecond)
	if how.long() {
		request.Limit = netguard.NoLimit
	}
	request.Read = func(response *netguard.Response) {
		w = &watcher{watchOptions: how, facts: new(record.Watch), listener: listener, modern: c.Modern, expectEvent: o.opts.ExpectEvent}
		w.parser.Limit, w.deadline = netguard.DefaultLimit, how.deadline.Add(response.Queued)
		listener.Begin(w.facts)
		w.read(ctx, c, response)
		// A stream that lasted this long has opened well, and its end is a fact about it.
		response.Final = w.facts.Cut && w.facts.OpenMillis > record.Millis(defaultWindow)
	}
	response := o.http.Client.Do(ctx, request)
	w.facts.Attempts, w.facts.Hurried = response.Attempts, request.Patience < o.Settings.Timeout/2
	if w.facts.Ended != "" && o.thorough() {
		w.facts.Deviations = c.Take()
	}
	return w
}

// read closes the response.
func (w *watcher) read(ctx context.Context, c *mcp.Conversation, response *netguard.Response) {
	if !mcp.Opened(response.Exchange) {
		w.facts.Exchange = w.listener.Refusal(response)
		w.facts.Challenged = response.Status == http.StatusUnauthorized && oauth.OffersBearer(response.Header)
		if response.Status == http.StatusMethodNotAllowed && response.Header.Get("Allow") == "" {
			w.facts.Sign = record.SignNoAllow
		}
		return
	}
	w.compressed = response.Header.Get("Content-Encoding") != ""
	var beside chan *record.Exchange
	if w.withRequest {
		beside = make(chan *record.Exchange, 1)
		go func() { beside <- c.Request(ctx, c.LivenessCall()).Fact() }()
	}
	w.follow(ctx, response, beside)
}

// follow reads the stream until enough has been seen, and then drops it.
func (w *watcher) follow(ctx context.Context, response *netguard.Response, beside chan *record.Exchange) {
	w.opened = steady.Now()
	w.lastByte = w.opened
	chunks := readChunks(response)
	length := w.window
	if !w.long() {
		// A short window stays within the timeout. The wait for the headers counts toward it, up to a sixth.
		length = min(length-min(record.Duration(response.Millis), length/6), steady.Until(w.deadline))
	}
	window, deadline := steady.After(length), steady.After(steady.Until(w.deadline))
	var failure record.Failure
	for w.facts.Ended == "" {
		select {
		case chunk, more := <-chunks:
			if !more {
				w.facts.Ended = record.EndedByServer
			} else if w.take(ctx, response, chunk) != nil {
				w.facts.Ended, failure = record.EndedBroken, record.FailureTooLarge
			}
		case w.facts.Beside = <-beside:
			beside = nil
		case <-window:
			window = nil
		case <-deadline:
			deadline = nil
		}
		if w.facts.Ended == "" && beside == nil && w.seenEnough(window == nil, deadline == nil) {
			w.facts.Ended = record.EndedByClient
		}
	}
	w.finish(response, chunks, failure)
	if beside != nil {
		w.facts.Beside = <-beside
	}
}

func (w *watcher) seenEnough(windowOver, late bool) bool {
	heard := w.facts.Events > 0
	if w.modern {
		heard = w.listener.Heard()
	}
	switch {
	case w.long() && !windowOver:
		return false
	case w.parser.MidEvent() && !heard, !heard && (w.modern || w.expectEvent):
		return late
	}
	// Beside a request, a legacy stream is watched to the end, in case its response strays there.
	return windowOver || heard && (w.modern || !w.withRequest)
}

func readChunks(response *netguard.Response) <-chan []byte {
	chunks := make(chan []byte)
	go func() {
		defer close(chunks)
		// One buffer is filled while the watcher reads the other.
		buffers := [2][]byte{make([]byte, 2<<10), make([]byte, 2<<10)}
		for {
			n, err := response.Read(buffers[0])
			if n > 0 {
				chunks <- buffers[0][:n]
				buffers[0], buffers[1] = buffers[1], buffers[0]
			}
			if err != nil {
				return
			}
		}
	}()
	return chunks
}

func (w *watcher) take(ctx context.Context, response *netguard.Response, chunk []byte) error {
	w.noteSilence()
	w.received = true
	return w.parser.Feed(chunk, func(frame *sse.Frame) {
		response.Consumed()
		w.facts.Comments += frame.Comments
		if w.frames++; w.frames == 1 {
			w.firstFrame = w.lastByte
		} else if w.long() {
			w.facts.KeepAliveMillis = record.Millis(w.lastByte.Sub(w.firstFrame) / time.Duration(w.frames-1))
		}
		if frame.IsEvent() {
			w.facts.Events++
			w.facts.HasID, w.facts.BadID = w.facts.HasID || frame.ID != "", w.facts.BadID || frame.BadID
		}
		if frame.IsMessage() {
			w.listener.Hear(ctx, frame.Data)
		}
	})
}

func (w *watcher) noteSilence() {
	now := steady.Now()
	if w.long() {
		w.facts.LongestSilenceMillis = max(w.facts.LongestSilenceMillis, record.Millis(now.Sub(w.lastByte)))
	}
	w.lastByte = now
}

func (w *watcher) finish(response *netguard.Response, chunks <-chan []byte, failure record.Failure) {
	w.noteSilence()
	response.Abort()
	for range chunks {
	}
	facts := w.facts
	switch {
	case facts.Ended != record.EndedByServer:
		response.Failure = failure // dropping the stream is no failure
	case response.Failure != "":
		facts.Ended = record.EndedBroken
	}
	if w.modern && !w.listener.Heard() && facts.Ended == record.EndedByClient {
		response.Failure = cmp.Or(response.Failure, record.FailureTimeout)
	}
	response.Close()
	facts.Exchange, facts.OpenMillis = response.Exchange, record.Millis(steady.Since(w.opened))
	facts.Unfinished = w.parser.MidEvent() && (facts.Events == 0 || facts.Ended == record.EndedByServer)
	facts.Cut = w.long() && facts.Ended != record.EndedByClient
}
