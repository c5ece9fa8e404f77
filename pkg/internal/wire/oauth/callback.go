package oauth

import (
	"cmp"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"mcplumb/pkg/internal/address"
)

// callback is a query with which the browser has come back.
type callback struct {
	query  url.Values
	pasted bool
	// answer tells the person whether it belongs to the sign-in that is waited for.
	answer func(expected bool)
}

func isCallback(query url.Values) bool { return query.Get("code") != "" || query.Has("error") }

func pasted(line string, say func(string)) callback {
	_, query, _ := strings.Cut(line, "?")
	query, _, _ = strings.Cut(query, "#")
	values, _ := url.ParseQuery(query) // what can be read is enough
	return callback{values, true, func(expected bool) {
		if !expected && line != "" {
			say("that is not where this sign-in ended; paste the whole address, from http:// on")
		}
	}}
}

// listener serves one redirect address for the whole run.
type listener struct {
	redirect string
	server   *http.Server
}

// listen returns the redirect address. Without a planned one it takes a free port.
func (b *Browser) listen(planned string) (redirect string, listening bool) {
	if l := b.listeners[planned]; l != nil {
		return l.redirect, true
	}
	host, port := "127.0.0.1", "0"
	if planned != "" {
		u, refusal := address.Parse(planned)
		if refusal != "" || !u.Loopback || u.Scheme != "http" {
			return "", false
		}
		if port = u.PortNumber(); u.Literal.IsValid() {
			host = u.Literal.String()
		}
	}
	socket, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", false
	}
	l := &listener{cmp.Or(planned, "http://"+socket.Addr().String()+"/callback"), &http.Server{
		Handler: http.HandlerFunc(b.serveCallback), ReadHeaderTimeout: time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: log.New(io.Discard, "", 0),
	}}
	go func() { _ = l.server.Serve(socket) }() // until Close
	if b.listeners == nil {
		b.listeners = map[string]*listener{}
	}
	b.listeners[planned] = l
	return l.redirect, true
}

func (b *Browser) expect(callbacks chan callback) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.callbacks = callbacks
}

// serveCallback answers in plain text, and repeats nothing of the request.
func (b *Browser) serveCallback(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	callbacks := b.callbacks
	b.mu.Unlock()
	status, message := http.StatusBadRequest, "mcplumb is not waiting for this sign-in, and has not used it."
	verdict, written := make(chan bool), make(chan struct{})
	defer close(written)
	// The run may end right after the callback, so it waits for the page to be written.
	answer := func(expected bool) {
		select {
		case verdict <- expected:
			<-written
		case <-written:
		}
	}
	select {
	case callbacks <- callback{query: r.URL.Query(), answer: answer}:
		select {
		case expected := <-verdict:
			if expected {
				status, message = http.StatusOK, "mcplumb has the answer. Close this tab, and go back to the terminal."
			}
		case <-time.After(5 * time.Second):
		}
	default:
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(message)))
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, message)
	_ = http.NewResponseController(w).Flush()
}
