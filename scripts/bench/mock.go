package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	initializeResult = `{"protocolVersion":%q,"capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"1.0.0"}}`
	toolsResult      = `{"tools":[{"name":"greet","description":"Greet someone by name",` +
		`"inputSchema":{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}}]}`
)

// mockServer speaks the revisions up to 2025-11-25. It is no SDK, because a
// thousand of them share the machine with the programs that are measured.
type mockServer farmSpec

func (s mockServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	time.Sleep(s.Delay)
	switch {
	case strings.HasPrefix(r.URL.Path, "/broken-"):
		w.WriteHeader(http.StatusInternalServerError)
	case r.Method == http.MethodPost:
		s.answer(w, r)
	case r.Method == http.MethodGet && s.Streams:
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-cache")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	case r.Method == http.MethodDelete && s.Streams:
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Allow", http.MethodPost)
		w.WriteHeader(http.StatusMethodNotAllowed)
	}
}

func (s mockServer) answer(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ ProtocolVersion string }
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	reply := func(status int, member, value string) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%q:%s}`, request.ID, member, value)
	}
	switch {
	case request.ID == nil:
		w.WriteHeader(http.StatusAccepted)
	case r.Header.Get("Mcp-Protocol-Version") > latestRevision:
		reply(http.StatusBadRequest, "error", `{"code":-32000,"message":"Unsupported protocol version"}`)
	case request.Method == "initialize":
		if s.Streams {
			w.Header().Set("Mcp-Session-Id", rand.Text())
		}
		reply(http.StatusOK, "result", fmt.Sprintf(initializeResult, negotiate(request.Params.ProtocolVersion)))
	case request.Method == "ping":
		reply(http.StatusOK, "result", `{}`)
	case request.Method == "tools/list":
		reply(http.StatusOK, "result", toolsResult)
	default:
		reply(http.StatusOK, "error", `{"code":-32601,"message":"Method not found"}`)
	}
}

const latestRevision = "2025-11-25"

func negotiate(asked string) string {
	if asked == "2025-03-26" || asked == "2025-06-18" {
		return asked
	}
	return latestRevision
}
