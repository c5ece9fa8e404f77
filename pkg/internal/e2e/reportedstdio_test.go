package e2e

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// reportedCommand is a stdio server from a public bug report.
type reportedCommand struct {
	stdioCase
	// serve takes the place of the fake's loop over standard input.
	serve func()
}

func TestReportedCommands(t *testing.T) {
	concurrently(t, reportedCommands(), func(c reportedCommand) string { return c.fault }, func(t *testing.T, c reportedCommand) {
		server, _ := probeFake(t, c.fault, planFake+" | probe "+cmp.Or(c.flags, "--allow-exec")+" | score")
		expect(t, server, c.want, c.says, c.card)
	})
}

func reportedCommands() []reportedCommand {
	answersNotifications := func(fault, line string, want []string, says string) reportedCommand {
		return reportedCommand{stdioCase{fault: fault, want: want, says: says}, serving(func(message gjson.Result) bool {
			if !message.Get("id").Exists() {
				fmt.Println(line)
			}
			return false
		})}
	}
	const (
		refusal  = `"error":{"code":-32601,"message":"no"}}`
		answered = "notification was answered"
	)
	invalid := warns("mcp.rpc.message_invalid")
	return []reportedCommand{
		answersNotifications("sharplens-mcp 6: a notification gets an error with a null id", `{"jsonrpc":"2.0","id":null,`+refusal, invalid, answered),
		answersNotifications("hana-mcp-server 22: a notification gets an error without an id", `{"jsonrpc":"2.0",`+refusal, invalid, answered),
		answersNotifications("agentmemory 131: a notification gets a result", `{"jsonrpc":"2.0","result":{}}`, invalid, answered),
		answersNotifications("zeroclaw 2327: initialized is sent back", `{"jsonrpc":"2.0","method":"notifications/initialized"}`, nil, ""),
		{stdioCase{fault: "codebase-memory-mcp 253: a string id comes back as 0", want: warns(unusualRefused), says: "string"}, serving(func(message gjson.Result) bool {
			if message.Get("id").Type != gjson.String {
				return false
			}
			answerStdio("", gjson.Parse(`{"id":0,"method":`+message.Get("method").Raw+`}`))
			return true
		})},
		{stdioCase{fault: "ECC 2812: _meta on a list gets an error", want: warns(unusualRefused), says: "_meta"}, serving(func(message gjson.Result) bool {
			if message.Get("method").Str != "tools/list" || !message.Get("params._meta").Exists() {
				return false
			}
			answerStdio("refuses on tools/list", message)
			return true
		})},
		{stdioCase{fault: "codebase-memory-mcp 98: one line of each read is served", want: fails(runtime + "tools_list.timeout")}, serveOneLineOfEachRead},
		{stdioCase{fault: "codebase-memory-mcp 513: output waits for the end of input", flags: "--allow-exec --startup-timeout 3s",
			want: fails(runtime + "initialize.timeout"), says: "flush"}, serveAtTheEnd},
	}
}

// serving answers as the healthy fake does, unless intercept has.
func serving(intercept func(message gjson.Result) (answered bool)) func() {
	return func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			if message := gjson.Parse(lines.Text()); !intercept(message) {
				answerIfRequest("", message)
			}
		}
	}
}

// serveOneLineOfEachRead waits for the pipe although a line is left in its buffer, as poll with getline does.
func serveOneLineOfEachRead() {
	var unread []byte
	for chunk := make([]byte, 64<<10); ; time.Sleep(500 * time.Millisecond) {
		n, err := os.Stdin.Read(chunk)
		if err != nil {
			return
		}
		var line []byte
		line, unread, _ = bytes.Cut(append(unread, chunk[:n]...), []byte("\n"))
		answerIfRequest("", gjson.ParseBytes(line))
	}
}

func serveAtTheEnd() {
	input, _ := io.ReadAll(os.Stdin)
	for line := range bytes.Lines(input) {
		answerIfRequest("", gjson.ParseBytes(line))
	}
}
