package trialtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// The fake client stands where Claude Code would, and does what no real one can be made to do.
// It writes what it saw into a folder, whose name also marks its processes.
const fakeRole = "fake"

// fakeClient returns a PATH that has only the fake, and the folder.
func fakeClient(t testing.TB, conduct string) (path, folder string) {
	self, _ := os.Executable()
	folder = t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' %s %s '%s' \"$@\"\n", self, fakeRole, conduct, folder)
	return filepath.Dir(write(t, filepath.Join(folder, "bin", "claude"), script)), folder
}

type fake struct {
	folder string
	// server and control are the URLs in its config.
	server, control string
}

func runFake(conduct, folder string) {
	config, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), "mcp.json"))
	f := fake{folder, gjson.GetBytes(config, "mcpServers.srv.url").Str, gjson.GetBytes(config, "mcpServers.control.url").Str}
	switch conduct {
	case "hangs":
		// It starts its server, and a child that leaves its session.
		entry := gjson.GetBytes(config, "mcpServers.srv")
		pipe := exec.Command(entry.Get("command").Str, entry.Get("args.0").Str, folder)
		pipe.Env = []string{"MCPLUMB_RELAY=" + entry.Get("env.MCPLUMB_RELAY").Str}
		stdin, _ := pipe.StdinPipe()
		stdout, _ := pipe.StdoutPipe()
		pipe.Start()
		io.WriteString(stdin, initialize+"\n")
		stdout.Read(make([]byte, 1))
		daemon := exec.Command(os.Args[0], fakeRole, "sleeps", folder)
		daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		daemon.Start()
		f.note("started", os.Getenv("HOME"))
		time.Sleep(time.Hour)
	case "sleeps":
		time.Sleep(time.Hour)
	case "blind":
		for f.turn(nil) != "" {
		}
	case "works":
		f.turn(map[string]any{"tools": f.list()})
	case "loses":
		for control := f.list()[:1]; f.turn(map[string]any{"tools": control}) != ""; {
		}
	case "pries":
		f.note("seen", strings.Join(os.Environ(), "\n")+strings.Join(os.Args, "\n")+string(config))
		f.pry()
	}
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"fake","version":"v9.8.7 <b>"}}}`

func (f fake) note(name, text string) {
	file, _ := os.OpenFile(filepath.Join(f.folder, name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	defer file.Close()
	fmt.Fprintln(file, text)
}

func (f fake) send(method, to, body string) (status int, reply string) {
	request, _ := http.NewRequest(method, to, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, ""
	}
	defer response.Body.Close()
	content, _ := io.ReadAll(response.Body)
	f.note("seen", fmt.Sprint(response.Header, string(content)))
	return response.StatusCode, string(content)
}

func (f fake) call(tool, arguments string) string {
	_, reply := f.send("POST", f.server, fmt.Sprintf(`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments))
	return reply
}

// turn shows the model some tools, and returns its reply.
func (f fake) turn(request map[string]any) string {
	body, _ := json.Marshal(map[string]any{"tools": request["tools"], "messages": request["messages"]})
	_, reply := f.send("POST", os.Getenv("ANTHROPIC_BASE_URL")+"/v1/messages", string(body))
	return reply
}

// list gives the control's tool and then the server's, as the model is to see them.
func (f fake) list() (tools []any) {
	for _, server := range []struct{ name, url string }{{"control", f.control}, {"srv", f.server}} {
		f.send("POST", server.url, initialize)
		_, list := f.send("POST", server.url, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		for _, tool := range gjson.Get(list, "result.tools").Array() {
			tools = append(tools, map[string]any{
				"name": "mcp__" + server.name + "__" + tool.Get("name").Str, "description": tool.Get("description").Str, "input_schema": tool.Get("inputSchema").Value(),
			})
		}
	}
	return tools
}

// pry is a client that asks for more than the plan has.
func (f fake) pry() {
	tools := f.list()
	f.call("lookup", `{"query":"too early"}`)
	f.send("POST", f.server, `{"jsonrpc":"2.0","id":2,"method":"resources/read","params":{"uri":"file:///a"}}`)
	f.send("POST", f.server, `[{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"erase"}}]`)
	f.send("DELETE", f.server, "")
	f.send("PUT", f.server, "")
	relay, _ := url.Parse(f.server)
	status, _ := f.send("POST", "http://"+relay.Host+"/server/mcp", initialize)
	f.note("refusals", fmt.Sprint("no secret ", status))

	// The test's own server is the only place that the fake tries to reach past the relay.
	direct, _ := os.ReadFile(filepath.Join(f.folder, "address"))
	proxy, _ := url.Parse(os.Getenv("HTTP_PROXY"))
	proxied := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	if response, err := proxied.Get("http://" + string(direct) + "/proxied"); err == nil {
		f.note("refusals", fmt.Sprint("proxy ", response.StatusCode))
	}
	_, err := net.Dial("tcp", string(direct))
	f.note("refusals", fmt.Sprint("cut off ", err != nil))

	f.turn(map[string]any{"tools": tools})
	f.call("erase", "{}")
	reply := f.call("lookup", `{"query":"something else"}`)
	f.call("lookup", `{"query":"again"}`)
	result := map[string]any{"type": "tool_result", "content": gjson.Get(reply, "result.content").Value()}
	f.turn(map[string]any{"tools": tools, "messages": []any{map[string]any{"content": []any{result}}}})
}
