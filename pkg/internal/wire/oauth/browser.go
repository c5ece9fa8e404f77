package oauth

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

const (
	// forgeryGrace is how long the true callback is waited for, after one with another state.
	forgeryGrace = 3 * time.Second
	// maxUnanswered is how many pages in a row may time out before nobody is taken to be there.
	maxUnanswered = 2
)

// Browser is the person's browser. It shows one sign-in page at a time.
type Browser struct {
	// Patience is how long a page is waited for.
	Patience time.Duration

	// turn guards the members down to mu.
	turn       sync.Mutex
	listeners  map[string]*listener
	terminal   *terminal
	unanswered int
	// answered holds the states of earlier pages, which may be loaded again.
	answered []string

	mu sync.Mutex
	// callbacks is nil unless a page is waited for.
	callbacks chan callback
}

// Close stops listening, on ports and on the terminal.
func (b *Browser) Close() {
	for _, l := range b.listeners {
		l.server.Close()
	}
	b.terminal.close()
}

// visit opens the page, and returns the query of its callback. The outcome is CallbackCode for any that has the right state.
func (b *Browser) visit(ctx context.Context, page address.URL, state string, say func(string), remark string) (url.Values, record.CallbackOutcome) {
	if b.unanswered >= maxUnanswered || ctx.Err() != nil {
		return nil, record.CallbackSkipped
	}
	callbacks := make(chan callback, 16)
	b.expect(callbacks)
	defer b.expect(nil)
	defer func() { b.answered = append(b.answered, state) }()
	if b.terminal == nil {
		b.terminal = openTerminal()
	}
	say("sign in within " + b.Patience.String() + remark + ": " + page.String())
	if !open(page) {
		say("no browser could be started; open that address yourself, or set BROWSER")
	}
	if b.terminal != nil {
		say("if the browser is on another machine, paste the address that it ends on here; or type skip")
	}
	outcome, limit := record.CallbackTimeout, time.NewTimer(b.Patience)
	defer limit.Stop()
	for {
		var c callback
		select {
		case c = <-callbacks:
		case line := <-b.terminal.typed():
			if line == "skip" {
				return nil, record.CallbackSkipped
			}
			c = pasted(line, say)
		case <-limit.C:
			if outcome == record.CallbackTimeout {
				b.unanswered++
			}
			return nil, outcome
		case <-ctx.Done():
			return nil, record.CallbackSkipped
		}
		switch got := c.query["state"]; {
		case !isCallback(c.query), len(got) == 1 && slices.Contains(b.answered, got[0]):
			c.answer(false)
		case slices.Equal(got, []string{state}):
			c.answer(true)
			b.unanswered = 0
			return c.query, record.CallbackCode
		default:
			c.answer(false)
			// Any page can send the browser here, so this one is refused without ending the wait.
			if outcome == record.CallbackTimeout && (!c.pasted || got == nil) {
				limit.Reset(min(forgeryGrace, b.Patience))
			}
			if outcome = record.CallbackWrongState; got == nil {
				outcome = record.CallbackNoState
			}
		}
	}
}

func mayOpen(page address.URL) bool { return page.Scheme == "https" || page.Loopback }

// open starts the first opener that exists. The address is one argument, and no shell reads it.
func open(page address.URL) bool {
	if !mayOpen(page) {
		return false
	}
	for _, words := range openers() {
		if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, "%s") }) {
			words = append(words, "%s")
		}
		for i := range words[1:] {
			words[i+1] = strings.ReplaceAll(words[i+1], "%s", page.String())
		}
		// Its output must stay out of the pipe, and Ctrl-C must not close the person's browser.
		cmd := exec.Command(words[0], words[1:]...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if cmd.Start() == nil {
			go func() { _ = cmd.Wait() }()
			return true
		}
	}
	return false
}

// openers reads BROWSER as a program, as a command line, and as a list of those separated by colons.
func openers() (commands [][]string) {
	named := os.Getenv("BROWSER")
	commands = [][]string{{named}, strings.Fields(named)}
	for line := range strings.SplitSeq(named, ":") {
		commands = append(commands, strings.Fields(line))
	}
	if runtime.GOOS == "darwin" {
		commands = append(commands, []string{"open"})
	}
	commands = append(commands, []string{"xdg-open"}, []string{"wslview"})
	return slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 || words[0] == "" })
}
