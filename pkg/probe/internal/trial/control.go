package trial

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
)

// The control is a healthy server beside the one under trial, on the same kind of
// transport. A client that does not show its tool to the model proves nothing by losing others.

const controlTool = "mcplumb_control"

func (t *trial) controlName() string {
	const name = "control"
	if fold(t.Name) == name {
		return "healthy"
	}
	return name
}

func (t *trial) serveControl(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	if t.Command != nil {
		client, err := acceptPipe(ctx, w)
		if err != nil {
			return
		}
		defer client.close()
		eachLine(client.input, "\n", func(line []byte) {
			if reply := t.controlReply(line); reply != nil {
				_, _ = client.Write(append(reply, '\n')) // the client may have gone
			}
		})
	} else if r.Method == http.MethodPost {
		body, _ := io.ReadAll(io.LimitReader(r.Body, maxMessageBytes)) // what is cut short is no message
		answer(w, t.controlReply(body))
	} else {
		w.WriteHeader(http.StatusMethodNotAllowed)
	}
}

func (t *trial) controlReply(request []byte) (reply []byte) {
	message := t.control.fromClient(request)
	id := gjson.GetBytes(message.body, "id")
	if !id.Exists() || message.method == "" {
		return message.refusal
	}
	outcome := `"error":{"code":-32601,"message":"Method not found"}`
	switch message.method {
	case "initialize":
		outcome = `"result":{"protocolVersion":"` + spec.Rev20250618 + `","capabilities":{"tools":{}},"serverInfo":{"name":"control","version":"1"}}`
	case "tools/list":
		outcome = `"result":{"tools":[{"name":"` + controlTool + `","description":"Does nothing.","inputSchema":{"type":"object","properties":{}}}]}`
	case "ping", "logging/setLevel":
		outcome = `"result":{}`
	}
	reply = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, id.Raw, outcome)
	t.control.fromServer(reply)
	return reply
}
