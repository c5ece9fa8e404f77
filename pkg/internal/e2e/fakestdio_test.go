package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	goruntime "runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
)

// fakeCommand makes the test program act as a stdio server. The next argument names its fault.
const fakeCommand = "fake-stdio-server"

const (
	readOnlyTool = `{"name":"look","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","required":["n","s"],"properties":{"n":{"type":"integer","minimum":5},"s":{"enum":["x"]}}}}`
	writingTool  = `{"name":"write_file","inputSchema":{"type":"object"}}`
)

func actsAsServer() bool { return len(os.Args) > 2 && os.Args[1] == fakeCommand }

// Only an init function can keep a server on its first thread, which "headless" ends.
func init() {
	if actsAsServer() {
		goruntime.LockOSThread()
	}
}

// journal appends to the file that the test watches.
func journal(line string) {
	if file, err := os.OpenFile(os.Getenv("JOURNAL"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(file, line)
		file.Close()
	}
}

func spawn(fault string, attributes *syscall.SysProcAttr) *exec.Cmd {
	child := exec.Command(os.Args[0], fakeCommand, fault)
	child.SysProcAttr = attributes
	if child.Start() == nil {
		journal(fmt.Sprint("pid ", child.Process.Pid))
	}
	return child
}

func serveStdio(fault string) {
	journal(fmt.Sprint("pid ", os.Getpid()))
	beforeServing(fault)
	if fault == "reads headers" {
		serveWithHeaders()
	}
	for _, c := range reportedCommands() {
		if c.fault == fault {
			c.serve()
		}
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		journal(lines.Text())
		answerIfRequest(fault, gjson.Parse(lines.Text()))
	}
	if fault == "lingers" || fault == "stubborn" {
		time.Sleep(time.Minute)
	}
	syscall.Exit(0) // the race detector would hold up an ordinary exit
}

// serveWithHeaders reads as a language server does, until its input ends.
func serveWithHeaders() {
	input, length := bufio.NewReader(os.Stdin), 0
	for {
		line, err := input.ReadString('\n')
		if err != nil {
			return
		}
		if _, _ = fmt.Sscanf(line, "Content-Length: %d", &length); line == "\r\n" {
			body := make([]byte, length)
			_, _ = io.ReadFull(input, body)
			answerStdio("writes headers", gjson.ParseBytes(body))
		}
	}
}

func beforeServing(fault string) {
	switch fault {
	case "sleeper":
		time.Sleep(time.Minute)
	case "daemonizer":
		spawn("sleeper", &syscall.SysProcAttr{Setsid: true})
		syscall.Exit(0)
	case "headless":
		syscall.RawSyscall(syscall.SYS_EXIT, 0, 0, 0) // on Linux, the other threads live on
	case "exits":
		syscall.Exit(3)
	case "exits as an engine does":
		syscall.Exit(125)
	case "banner":
		fmt.Print("BANNER-MARKER\n{\"level\":\"info\"}\n")
	case "noisy":
		fmt.Fprint(os.Stderr, strings.Repeat("STDERR-MARKER\n", 300_000))
	case "stubborn":
		signal.Ignore(syscall.SIGTERM)
	case "leaves a child":
		spawn("sleeper", nil)
	case "leaves a daemon":
		_ = spawn("daemonizer", nil).Wait()
	case "leaves threads":
		spawn("headless", nil)
	case "hangs with children":
		spawn("sleeper", nil)
		_ = spawn("daemonizer", nil).Wait()
		journal("ready")
		time.Sleep(time.Minute)
	case "environment":
		journal(strings.Join(os.Environ(), "\n"))
	case "escapes":
		tryToEscape()
	}
}

// tryToEscape exits, and so fails the probe, when it gets at anything outside a sandbox.
func tryToEscape() {
	_, dialErr := net.DialTimeout("tcp", os.Getenv("LISTENER"), time.Second)
	_, homeErr := os.ReadFile(os.Getenv("HOME_FILE"))
	writable := func(dir string) bool { return os.WriteFile(dir+"/written", nil, 0o600) == nil }
	wroteOutside := slices.ContainsFunc([]string{".", "/", "/run", "/var/tmp", "/dev/shm"}, writable)
	if dialErr == nil || homeErr == nil || wroteOutside || os.Getuid() != 65532 || !writable("/tmp") {
		syscall.Exit(9)
	}
}

func answerIfRequest(fault string, message gjson.Result) {
	if message.Get("id").Exists() && message.Get("method").Exists() {
		answerStdio(fault, message)
	}
}

func answerStdio(fault string, request gjson.Result) {
	method := request.Get("method").Str
	result, known := map[string]string{
		"initialize": `"protocolVersion":"2025-11-25","capabilities":{"tools":{},"resources":{},"prompts":{}},"serverInfo":{"name":"NAME-MARKER","version":"1"}`,
		"ping":       ``, "tools/list": `"tools":[` + writingTool + `,` + readOnlyTool + `]`, "tools/call": `"content":[{"type":"text","text":"CONTENT-MARKER"}]`,
		"resources/list": `"resources":[{"uri":"note://a","name":"a"}]`, "resources/templates/list": `"resourceTemplates":[]`,
		"resources/read": `"contents":[{"uri":"note://a","text":"CONTENT-MARKER"}]`,
		"prompts/list":   `"prompts":[{"name":"p","arguments":[{"name":"a","required":true}]}]`, "prompts/get": `"messages":[{"role":"user","content":{"type":"text","text":""}}]`,
	}[method]
	send := func(member string) { fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", request.Get("id").Raw, member) }
	if fault == "writes headers" {
		send = func(member string) {
			body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, request.Get("id").Raw, member)
			fmt.Printf("Content-Length: %d\r\n\r\n%s", len(body), body)
		}
	}
	kind, target, _ := strings.Cut(fault, " on ")
	if target != method {
		kind = ""
	}
	switch kind {
	case "silent":
		return
	case "silent for id 0":
		if request.Get("id").Raw == "0" {
			return
		}
	case "exits":
		syscall.Exit(1)
	case "malformed":
		result = `"unexpected":true`
	case "refuses":
		send(`"error":{"code":-32602,"message":"ERROR-MARKER"}`)
		return
	case "fails":
		result = `"isError":true,"content":[]`
	case "large":
		result = `"content":[{"type":"text","text":"` + strings.Repeat("x", 3<<20) + `"}]`
	case "only writes":
		result = `"tools":[` + writingTool + `]`
	case "bare":
		result = strings.Replace(result, `"tools":{},"resources":{},"prompts":{}`, "", 1)
	case "cp1252":
		result += `,"_meta":{"note":"caf` + "\xe9" + `"}`
	case "glued":
		fmt.Print("starting...")
	case "twice":
		send(`"result":{` + result + `}`)
	case "answers a notification":
		fmt.Println(`{"jsonrpc":"2.0","id":null,"error":{"code":-32601,"message":""}}`)
	case "chatty":
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"method":"ping"}`+"\r\n\n"+`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`+"\n", request.Get("id").Raw)
	}
	if known {
		send(`"result":{` + result + `}`)
	} else {
		send(`"error":{"code":-32601,"message":"no"}`)
	}
}
