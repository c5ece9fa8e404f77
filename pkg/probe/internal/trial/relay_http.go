package trial

import (
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

const sessionHeader = "Mcp-Session-Id"

// remoteRelay passes a client's requests through the guarded HTTP client, which adds the credentials.
type remoteRelay struct {
	*trial
	mu sync.Mutex
	// named holds the URLs that the server sent the client to, by the path that stands for each.
	named map[string]*address.URL
	// sessions holds, for each one that is open, the request that ends it.
	sessions map[string]netguard.Request
}

// relay keeps the reply's status, headers and framing. A connection that fails is broken off for the client too.
func (rr *remoteRelay) relay(w http.ResponseWriter, r *http.Request, path string) {
	request, allowed := rr.outgoing(r, path)
	if !allowed {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	var message screened
	if r.Method == http.MethodPost {
		body, _ := io.ReadAll(io.LimitReader(r.Body, maxMessageBytes)) // what is cut short is no message
		if message = rr.tap.fromClient(body); message.body == nil {
			answer(w, message.refusal)
			return
		}
		request.Body, request.Purpose = message.body, cmp.Or(message.method, "response")
	} else if !rr.tap.spend() {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	ctx := r.Context()
	if r.Method == http.MethodGet && rr.Transport == record.TransportSSE {
		defer rr.tap.abandonAll() // the answers would have come on this stream
	}
	response := rr.HTTP.Do(ctx, request)
	defer response.Close()
	if response.Status != http.StatusAccepted || rr.Transport != record.TransportSSE {
		defer rr.tap.abandon(message.ticket)
	}
	if response.Status != 0 {
		rr.noteSession(request, message.method, response)
		rr.copyHeader(w.Header(), response, path)
		rr.copyBody(w, response)
	}
	switch response.Failure {
	case "":
		return
	case record.FailureOutOfBudget, record.FailureTooLarge, record.FailureForbidden, record.FailureEncoding:
		if ctx.Err() == nil {
			rr.tap.fail(record.RunRelay)
		}
	}
	panic(http.ErrAbortHandler)
}

// outgoing never has a request repeated: whether to try again is the client's choice.
func (rr *remoteRelay) outgoing(r *http.Request, path string) (_ netguard.Request, allowed bool) {
	rr.mu.Lock()
	defer rr.mu.Unlock()
	request := netguard.Request{
		Method: r.Method, Purpose: "relay", URL: rr.named[path], Header: r.Header.Clone(),
		SignedIn: true, Once: true, Stream: true, Limit: maxMessageBytes, Patience: rr.Limit,
		Plain: !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip"),
	}
	request.Header.Del("Authorization")
	allowed = r.Method == http.MethodPost || r.Method == http.MethodGet || r.Method == http.MethodDelete && rr.MayDelete
	return request, allowed && (path == serverPath || request.URL != nil)
}

// answer sends the relay's own message, or accepts one that needs no answer.
func answer(w http.ResponseWriter, message []byte) {
	if message == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(message) // the client may have gone
}

func (rr *remoteRelay) copyHeader(header http.Header, response *netguard.Response, path string) {
	header["Content-Type"], header["Date"] = nil, nil // or net/http would add them
	for name, values := range response.Header {
		for _, value := range values {
			header.Add(name, string(rr.Blot([]byte(value))))
		}
	}
	if id := response.Header.Get(sessionHeader); id != "" {
		header.Set(sessionHeader, id) // it must come back as it was
	}
	// A cookie may be a credential, and the others would send the client past the relay.
	for _, name := range []string{"Set-Cookie", "WWW-Authenticate", "Location", "Alt-Svc", "Link"} {
		header.Del(name)
	}
	switch status := response.Status; {
	case status == http.StatusUnauthorized:
		rr.tap.fail(record.RunSignIn)
	case (status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect) && path == serverPath:
		header.Set("Location", rr.standIn(response.Header.Get("Location")))
	case status/100 == 3:
		rr.tap.fail(record.RunRelay)
	}
}

// standIn gives the path by which the client reaches a URL of the server's own origin. For any other, the path leads nowhere.
func (rr *remoteRelay) standIn(reference string) string {
	resolved, err := rr.HTTP.URL.Parse(reference)
	var u address.URL
	var refusal record.RefusalReason
	if err == nil {
		u, refusal = address.Parse(resolved.String())
	}
	if err != nil || refusal != "" || u.Origin() != rr.HTTP.URL.Origin() {
		rr.tap.fail(record.RunRelay)
		return "/"
	}
	rr.mu.Lock()
	defer rr.mu.Unlock()
	if rr.named == nil {
		rr.named = map[string]*address.URL{}
	}
	path := serverPath + strconv.Itoa(len(rr.named))
	rr.named[path] = &u
	return rr.secret + path
}

func (rr *remoteRelay) copyBody(w http.ResponseWriter, response *netguard.Response) {
	var body io.Writer = w
	flush := http.NewResponseController(w).Flush
	// The body comes decoded, and its encoding again would have another length.
	if encoding := w.Header().Get("Content-Encoding"); encoding != "" {
		w.Header().Del("Content-Length")
		w.Header().Del("Content-Encoding")
		if strings.EqualFold(encoding, "gzip") {
			w.Header().Set("Content-Encoding", encoding)
			zipped, flushWire := gzip.NewWriter(w), flush
			defer zipped.Close()
			body, flush = zipped, func() error { return cmp.Or(zipped.Flush(), flushWire()) }
		}
	}
	w.WriteHeader(response.Status)
	send := func(data []byte) {
		// When the client has gone, its request's context ends the reading.
		_, _ = body.Write(data)
		_ = flush()
	}
	send(nil)
	if response.Media == record.MediaSSE {
		rr.copyEvents(response, send)
		return
	}
	whole, _ := io.ReadAll(response) // its failure is in the response
	rr.tap.fromServer(whole)
	send(rr.Blot(whole))
}

// copyEvents passes each frame on as it ends, byte for byte but for the endpoint of HTTP+SSE.
func (rr *remoteRelay) copyEvents(response *netguard.Response, send func([]byte)) {
	parser := sse.Parser{Limit: maxMessageBytes}
	var frame []byte
	eachLine(response, "\r\n", func(line []byte) {
		frame = append(frame, line...)
		err := parser.Feed(line, func(f *sse.Frame) {
			response.Consumed()
			if f.Type == "endpoint" {
				frame = fmt.Appendf(nil, "event: endpoint\ndata: %s\n\n", rr.standIn(string(f.Data)))
			}
			rr.tap.fromServer(f.Data)
		})
		if err != nil || !parser.MidEvent() {
			send(rr.Blot(frame))
			frame = nil
		}
	})
	if rest := parser.Rest(); rest != nil && rest.Type != "endpoint" {
		rr.tap.fromServer(rest.Data)
		send(rr.Blot(frame))
	}
}

func (rr *remoteRelay) noteSession(request netguard.Request, method string, response *netguard.Response) {
	rr.mu.Lock()
	defer rr.mu.Unlock()
	if request.Method == http.MethodDelete && response.Status/100 != 3 {
		delete(rr.sessions, request.Header.Get(sessionHeader))
	}
	if id := response.Header.Get(sessionHeader); method == "initialize" && id != "" && len(rr.sessions) < spec.TrialSessions {
		if rr.sessions == nil {
			rr.sessions = map[string]netguard.Request{}
		}
		rr.sessions[id] = netguard.Request{
			Method: http.MethodDelete, Purpose: "session", URL: request.URL, Header: http.Header{sessionHeader: {id}}, SignedIn: true,
		}
	}
}

// endSessions deletes, with consent, the sessions that the client left. It goes on for a moment after an interrupt.
func (rr *remoteRelay) endSessions(ctx context.Context) (leftOpen int) {
	if !rr.MayDelete {
		return len(rr.sessions)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	for _, request := range rr.sessions {
		rr.HTTP.Do(ctx, request).Close()
	}
	return 0
}
