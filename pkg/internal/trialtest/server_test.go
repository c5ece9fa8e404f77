package trialtest

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// odd is a server that differs from a healthy one in the ways that testdata/clients/healthy.jq lists.
type odd struct {
	Name, Alias string
	// Transport is stdio, http or sse, and Modern is "only" or "also" for a server of 2026-07-28.
	Transport, Modern string
	// Results has the result of each method, and Pages those of tools/list.
	Results map[string]json.RawMessage
	Pages   []json.RawMessage
	// Replies changes how a method, or an HTTP GET, is answered.
	Replies map[string]reply
	// Call asks for a planned call of the tool lookup.
	Call bool
	// Banner is written before anything else, and Start is a delay in seconds before that.
	Banner string
	Start  float64
	// These concern Streamable HTTP.
	Events, Session, Gzip, Redirect bool
}

type reply struct {
	Status      int
	ContentType string
	// Body replaces the whole reply, and Set some members of its message.
	Body *string
	Set  map[string]json.RawMessage
	// Error is a JSON-RPC code.
	Error int
	Delay float64
	// Before is a message that is sent first, and Frame a format with one %s for the message.
	Before json.RawMessage
	Frame  string
	Silent bool
}

const serveRole = "serve"

func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 3 && os.Args[1] == serveRole:
		serveStdio(os.Args[2])
	case len(os.Args) > 3 && os.Args[1] == fakeRole:
		runFake(os.Args[2], os.Args[3])
	default:
		os.Exit(m.Run())
	}
}

func serveStdio(file string) {
	var o odd
	if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &o) != nil {
		os.Exit(1)
	}
	time.Sleep(seconds(o.Start))
	fmt.Print(o.Banner)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		how, messages := o.answer(gjson.Parse(lines.Text()))
		for _, message := range messages {
			fmt.Printf(cmp.Or(how.Frame, "%s\n"), message)
		}
	}
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// answer gives the messages that a request gets.
func (o *odd) answer(request gjson.Result) (how reply, messages []string) {
	method, id := request.Get("method").Str, request.Get("id")
	how = o.Replies[method]
	time.Sleep(seconds(how.Delay))
	if how.Before != nil {
		messages = append(messages, string(how.Before))
	}
	switch {
	case how.Body != nil:
		return how, append(messages, *how.Body)
	case !id.Exists() || method == "" || how.Silent:
		return how, messages
	}
	result := o.result(method, request.Get("params"))
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, id.Raw, result)
	if result == "" || how.Error != 0 {
		message = fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"No"}}`, id.Raw, cmp.Or(how.Error, -32601))
	}
	for path, value := range how.Set {
		switch string(value) {
		case `"$delete"`:
			message, _ = sjson.Delete(message, path)
		case `"$quote"`:
			message, _ = sjson.Set(message, path, gjson.Get(message, path).String())
		default:
			message, _ = sjson.SetRaw(message, path, string(value))
		}
	}
	return how, append(messages, message)
}

func (o *odd) result(method string, params gjson.Result) string {
	modern := params.Get(`_meta.io\.modelcontextprotocol/protocolVersion`).Exists()
	if modern && o.Modern == "" || !modern && o.Modern == "only" {
		return ""
	}
	result := string(o.Results[method])
	if method == "tools/list" {
		page := 0
		for i, earlier := range o.Pages[:len(o.Pages)-1] {
			if cursor := params.Get("cursor"); cursor.Exists() && gjson.GetBytes(earlier, "nextCursor").Raw == cursor.Raw {
				page = i + 1
			}
		}
		result = string(o.Pages[page])
	}
	if gjson.Get(result, "protocolVersion").Str == "$offered" {
		result, _ = sjson.Set(result, "protocolVersion", min(params.Get("protocolVersion").Str, "2025-11-25"))
	}
	if modern && result != "" {
		result, _ = sjson.Set(result, "resultType", "complete")
		result, _ = sjson.Set(result, "ttlMs", 0)
		result, _ = sjson.Set(result, "cacheScope", "public")
	}
	return result
}

func (o *odd) handler() http.Handler {
	if o.Transport == "sse" {
		return o.oldSSE()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch how := o.Replies[r.Method]; {
		case o.Redirect && r.URL.Path == "/mcp":
			http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
		case r.Method == http.MethodPost:
			o.post(w, r)
		case r.Method == http.MethodDelete:
			w.WriteHeader(http.StatusNoContent)
		case how.Silent:
			<-r.Context().Done()
		default:
			w.Header().Set("Content-Type", cmp.Or(how.ContentType, "text/plain"))
			w.WriteHeader(cmp.Or(how.Status, http.StatusMethodNotAllowed))
			if how.Body != nil {
				io.WriteString(w, *how.Body)
			} else if how.ContentType == "text/event-stream" {
				w.(http.Flusher).Flush()
				<-r.Context().Done()
			}
		}
	})
}

func (o *odd) post(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	how, messages := o.answer(request)
	if o.Session && request.Get("method").Str == "initialize" {
		w.Header().Set("Mcp-Session-Id", fmt.Sprintf("session-%x", time.Now().UnixNano()))
	}
	if len(messages) == 0 {
		if how.Silent {
			<-r.Context().Done()
		}
		w.WriteHeader(cmp.Or(how.Status, http.StatusAccepted))
		return
	}
	contentType, frame := "application/json", "%s"
	if o.Events && how.Body == nil {
		contentType, frame = "text/event-stream", "event: message\ndata: %s\n\n"
	}
	w.Header().Set("Content-Type", cmp.Or(how.ContentType, contentType))
	var out io.Writer = w
	if o.Gzip && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		zipped := gzip.NewWriter(w)
		defer zipped.Close()
		out = zipped
	}
	w.WriteHeader(cmp.Or(how.Status, http.StatusOK))
	for _, message := range messages {
		fmt.Fprintf(out, cmp.Or(how.Frame, frame), message)
	}
}

func (o *odd) oldSSE() http.Handler {
	var streams sync.Map
	mux := http.NewServeMux()
	mux.HandleFunc("GET /mcp", func(w http.ResponseWriter, r *http.Request) {
		id, messages := fmt.Sprint(time.Now().UnixNano()), make(chan string, 16)
		streams.Store(id, messages)
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "event: endpoint\ndata: /messages?session=%s\n\n", id)
		for {
			w.(http.Flusher).Flush()
			select {
			case message := <-messages:
				fmt.Fprintf(w, "event: message\ndata: %s\n\n", message)
			case <-r.Context().Done():
				return
			}
		}
	})
	mux.HandleFunc("POST /messages", func(w http.ResponseWriter, r *http.Request) {
		stream, known := streams.Load(r.URL.Query().Get("session"))
		if !known {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		_, messages := o.answer(gjson.ParseBytes(body))
		for _, message := range messages {
			stream.(chan string) <- message
		}
		w.WriteHeader(http.StatusAccepted)
	})
	return mux
}
