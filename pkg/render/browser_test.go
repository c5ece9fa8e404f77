//go:build interop

package render

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// browser drives headless Chromium over its debugging pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	// events holds what the page requested, threw or was refused.
	events []string
}

type params map[string]any

func startBrowser(t *testing.T) *browser {
	// Chromium's helpers outlive it for a moment, which t.TempDir would report.
	profile, err := os.MkdirTemp("", "chromium-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + profile, "--remote-debugging-pipe",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirInput, commands := pipe(t)
	replies, theirOutput := pipe(t)
	chromium := exec.Command("chromium", args...)
	chromium.ExtraFiles, chromium.SysProcAttr = []*os.File{theirInput, theirOutput}, &syscall.SysProcAttr{Setpgid: true}
	if err := chromium.Start(); err != nil {
		t.Fatal(err)
	}
	theirOutput.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-chromium.Process.Pid, syscall.SIGKILL)
		_ = chromium.Wait()
	})
	_ = replies.SetReadDeadline(time.Now().Add(5 * time.Minute))
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", params{"url": "about:blank"}).Get("targetId").Str
	b.session = b.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).Get("sessionId").Str
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", params{})
	}
	return b
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func (b *browser) call(method string, with params) gjson.Result {
	b.t.Helper()
	b.lastID++
	command := params{"id": b.lastID, "method": method, "params": with}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, _ := json.Marshal(command)
	if _, err := b.commands.Write(append(text, 0)); err != nil {
		b.t.Fatal(err)
	}
	reply := b.await(func(message gjson.Result) bool { return message.Get("id").Int() == int64(b.lastID) })
	if reply.Get("error").Exists() || reply.Get("result.exceptionDetails").Exists() {
		b.t.Fatalf("%s: %s", method, reply)
	}
	return reply.Get("result")
}

func (b *browser) await(wanted func(gjson.Result) bool) gjson.Result {
	for {
		text, err := b.replies.ReadString(0)
		if err != nil {
			b.t.Fatal(err)
		}
		message := gjson.Parse(text)
		switch message.Get("method").Str {
		case "Network.requestWillBeSent":
			b.events = append(b.events, message.Get("params.request.url").Str)
		case "Runtime.exceptionThrown", "Log.entryAdded":
			b.events = append(b.events, message.Raw)
		}
		if wanted(message) {
			return message
		}
	}
}

func (b *browser) open(path string, width int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	b.call("Page.navigate", params{"url": "file://" + path})
	b.await(func(message gjson.Result) bool { return message.Get("method").Str == "Page.loadEventFired" })
}

func (b *browser) eval(expression string) gjson.Result {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true}).Get("result.value")
}

func (b *browser) click(selector string) {
	b.t.Helper()
	box := b.eval(fmt.Sprintf(`{const e = document.querySelector(%q); e.scrollIntoView({block: "center"}); e.getBoundingClientRect().toJSON()}`, selector))
	x, y := box.Get("x").Num+box.Get("width").Num/2, box.Get("y").Num+box.Get("height").Num/2
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

func (b *browser) filter(text string) {
	b.eval(`{const input = document.getElementById("filter"); input.focus(); input.select()}`)
	b.call("Input.insertText", params{"text": text})
}

// expectRows checks how many servers can be seen, and which is on top.
func (b *browser) expectRows(visible int, first string) {
	b.t.Helper()
	names := b.eval(`[...document.querySelectorAll("tbody th button")].filter(e => e.checkVisibility()).map(e => e.textContent)`)
	if int(names.Get("#").Int()) != visible || names.Get("0").Str != first {
		b.t.Errorf("%s servers with %q on top, want %d with %q", names.Get("#"), names.Get("0").Str, visible, first)
	}
}

func TestPageFiltersAndSortsInABrowser(t *testing.T) {
	hostile := warned("z")
	hostile.Name = "z" + strings.Join(hostilePieces, "")
	path := save(t, "report.html", rendered("html", captureOf(&failedRun, append(fleet(999), hostile)...)))
	b := startBrowser(t)
	b.open(path, 1280)
	b.expectRows(1000, "server-1")
	b.filter("SERVER-99")
	b.expectRows(10, "server-996")
	b.filter("no such server")
	b.expectRows(0, "")
	b.click(`[data-filter="test.affinity"]`)
	b.expectRows(59, "server-1")
	b.filter("example.com")
	b.eval(`{const select = document.getElementById("status"); select.value = "pass"; select.dispatchEvent(new Event("change"))}`)
	b.expectRows(805, "server-0")
	b.click("#grid thead th")
	b.click("#grid thead th")
	b.expectRows(805, "server-998")
	b.click("#grid thead th:last-child")
	b.expectRows(805, "server-227")

	const waterfall = `document.querySelector("tbody:not([hidden]) .waterfall").checkVisibility()`
	folded := !b.eval(waterfall).Bool()
	b.click("tbody:not([hidden]) th button")
	if !folded || !b.eval(waterfall).Bool() {
		t.Error("a click does not unfold the server's details")
	}
	if len(b.events) != 1 || b.events[0] != "file://"+path {
		t.Errorf("the page did more than load itself: %v", b.events)
	}
	b.open(path, 375)
	if width := b.eval("document.documentElement.scrollWidth").Int(); width > 375 {
		t.Errorf("the page is %d pixels wide on a phone", width)
	}
}
