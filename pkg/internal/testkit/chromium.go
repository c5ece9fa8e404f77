package testkit

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Browser drives headless Chromium over its debugging pipe. It reaches no host but 127.0.0.1.
type Browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	loads    int
	// Events holds what the page requested, threw or was refused.
	Events []string
}

type params map[string]any

// StartBrowser runs Chromium until the test ends.
func StartBrowser(t *testing.T) *Browser {
	// Chromium's helpers outlive it for a moment, which t.TempDir would report.
	profile, err := os.MkdirTemp("", "chromium-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile, "--remote-debugging-pipe",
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
	b := &Browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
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

func (b *Browser) call(method string, with params) gjson.Result {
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

func (b *Browser) await(wanted func(gjson.Result) bool) gjson.Result {
	for {
		text, err := b.replies.ReadString(0)
		if err != nil {
			b.t.Fatal(err)
		}
		message := gjson.Parse(text)
		switch message.Get("method").Str {
		case "Page.loadEventFired":
			b.loads++
		case "Network.requestWillBeSent":
			b.Events = append(b.Events, message.Get("params.request.url").Str)
		case "Runtime.exceptionThrown", "Log.entryAdded":
			b.Events = append(b.Events, message.Raw)
		}
		if wanted(message) {
			return message
		}
	}
}

// Eval gives the value of a JavaScript expression.
func (b *Browser) Eval(expression string) gjson.Result {
	b.t.Helper()
	return b.call("Runtime.evaluate", params{"expression": expression, "returnByValue": true, "awaitPromise": true}).Get("result.value")
}

// Click presses the mouse on an element.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	// What scrolls into view is laid out a frame later, and can move the element.
	box := b.Eval(fmt.Sprintf(`(async e => {
		for (;;) {
			e.scrollIntoView({block: "center", inline: "center"});
			const before = e.getBoundingClientRect();
			for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
			const after = e.getBoundingClientRect();
			if (after.x === before.x && after.y === before.y) return after.toJSON();
		}
	})(document.querySelector(%q))`, selector))
	x, y := box.Get("x").Num+box.Get("width").Num/2, box.Get("y").Num+box.Get("height").Num/2
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

// Open loads a page in a window of this width.
func (b *Browser) Open(url string, width int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false})
	b.Loading(func() { b.call("Page.navigate", params{"url": url}) })
}

// Loading returns once the page that the action leads to has loaded.
func (b *Browser) Loading(action func()) {
	before := b.loads
	if action(); b.loads == before {
		b.await(func(gjson.Result) bool { return b.loads > before })
	}
}

// Type replaces the text of an input.
func (b *Browser) Type(selector, text string) {
	b.Eval(fmt.Sprintf(`{const input = document.querySelector(%q); input.focus(); input.select()}`, selector))
	b.call("Input.insertText", params{"text": text})
}

// Press types a key that has a name, Tab or Enter, with or without Shift.
func (b *Browser) Press(key string, shift bool) {
	event := map[string]params{"Tab": {"windowsVirtualKeyCode": 9}, "Enter": {"windowsVirtualKeyCode": 13, "text": "\r"}}[key]
	event["key"] = key
	if shift {
		event["modifiers"] = 8
	}
	for _, event["type"] = range []string{"keyDown", "keyUp"} {
		b.call("Input.dispatchKeyEvent", event)
	}
}

// Reload loads the page again.
func (b *Browser) Reload() { b.Loading(func() { b.call("Page.reload", params{}) }) }

// Printing lays the page out for paper.
func (b *Browser) Printing() { b.call("Emulation.setEmulatedMedia", params{"media": "print"}) }

// WithoutScripts keeps the scripts of the next page from running.
func (b *Browser) WithoutScripts() {
	b.call("Emulation.setScriptExecutionDisabled", params{"value": true})
}
