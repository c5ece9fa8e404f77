//go:build interop

package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

const (
	desktop, phone = 1280, 375
	longName       = "server-with-a-name-that-is-far-longer-than-any-phone-is-wide-production-eu"
)

// mixedFleet has 40 servers. Those that fail are 1, 18 and 35, and one more with a long name.
func mixedFleet() []*record.Server {
	servers := append(fleet(39), broken(longName))
	for _, s := range servers {
		withClients(s)
	}
	withClients(servers[4], clients.Cursor)
	withClients(servers[5], clients.Windsurf)
	withClients(servers[6], clients.Cursor, clients.Windsurf)
	servers[7].Plan.URL = "https://cursor.example.com/mcp"
	servers[9].Score.Findings[0].ID = "test.affinity.other"
	servers[10].Stream.Sessions = &record.Sessions{Opened: 1, LeftOpen: 1}
	return servers
}

// tab is a page in a browser.
type tab struct {
	*testkit.Browser
	t   *testing.T
	url string
}

// open leaves the page first, so that it is loaded anew.
func (p tab) open(view string, width int) {
	p.Open("about:blank", width)
	p.Open(p.url+view, width)
}

// texts gives the text of each element that can be seen.
func (p tab) texts(selector string) (texts []string) {
	for _, text := range p.Eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent)`, selector)).Array() {
		texts = append(texts, text.Str)
	}
	return texts
}

func (p tab) text(selector string) string { return strings.Join(p.texts(selector), "\n") }

// lists checks the servers in both tables.
func (p tab) lists(names ...string) {
	p.t.Helper()
	for _, table := range []string{"#grid tbody th button", "#clients tbody th"} {
		if got := p.texts(table); !slices.Equal(got, names) {
			p.t.Errorf("%s has %v, want %v", table, got, names)
		}
	}
}

func (p tab) holds(expression string) {
	p.t.Helper()
	if !p.Eval(expression).Bool() {
		p.t.Errorf("not true: %s", expression)
	}
}

// after runs a script that changes the address, and waits until the page has followed.
func (p tab) after(script string) {
	p.Eval(`new Promise(done => { addEventListener("popstate", () => done(), {once: true}); ` + script + ` })`)
}

func TestPageInABrowser(t *testing.T) {
	b := testkit.StartBrowser(t)
	url := "file://" + save(t, "report.html", rendered("html", captureOf(&failedRun, mixedFleet()...)))
	failing := []string{"server-1", "server-18", "server-35", longName}
	const cursorCell = `#clients tbody:not([hidden]) [title^="Cursor: blocked"] button`
	for _, c := range []struct {
		name string
		try  func(p tab)
	}{
		{"the address holds the view", func(p tab) {
			p.Type("#filter", "server-35")
			p.Click("#grid tbody:not([hidden]) th button")
			p.open(p.Eval("location.hash").Str, desktop)
			p.lists("server-35")
			expect(p.t, p.text(".more"), "A live session was refused")
		}},
		{"back and reload keep the filter and the list in step", func(p tab) {
			p.Type("#filter", "server-35")
			p.Click("#clear")
			p.after("history.back()")
			p.lists("server-35")
			p.Reload()
			p.lists("server-35")
			p.holds(`document.getElementById("filter").value === "server-35"`)
		}},
		{"each heading sorts by its own column", func(p tab) {
			for _, table := range []string{"#clients", "#grid"} {
				for i, heading := range p.texts(table + " thead th") {
					p.Click(fmt.Sprintf("%s thead th:nth-child(%d) button", table, i+1))
					if got := p.text(table + " [aria-sort]"); got != heading {
						p.t.Errorf("a click on %s sorts by %q", heading, got)
					}
				}
			}
			p.Click(`[data-name="windsurf"] button`)
			expect(p.t, p.text("#clients tbody th")[:18], "server-5\nserver-6\n")
			p.Click("#grid thead th button")
			p.Click("#grid thead th button")
			expect(p.t, p.text("#grid tbody th button"), longName, "server-38", "server-9", "server-0")
		}},
		{"a client's name finds the servers that it has trouble with", func(p tab) {
			p.Type("#filter", "Cursor")
			p.lists("server-4", "server-6")
			refute(p.t, p.text(".reasons li"), "server-5")
		}},
		{"a finding's title finds each of its servers", func(p tab) {
			p.Type("#filter", "Replicas lack session affinity")
			p.lists(failing...)
			p.Type("#filter", "replicas LACK")
			p.lists(failing...)
		}},
		{"List all shows the servers with that finding", func(p tab) {
			p.Type("#filter", "server-2")
			p.after(`document.querySelector('[href="#finding=test.affinity"]').click()`)
			p.lists(failing...)
		}},
		{"a blocked cell says why, by click and by keyboard", func(p tab) {
			p.Type("#filter", "server-6")
			p.Click(cursorCell)
			expect(p.t, p.text(".why"), "server-6", "Cursor: blocked", "The limit is 60.")
			p.Press("Enter", false)
			refute(p.t, p.text(".why"), "server-6")
			p.Press("Enter", false)
			expect(p.t, p.text(".why"), "server-6", "Cursor: blocked")
		}},
		{"the reasons agree with the grid", func(p tab) {
			expect(p.t, p.text(".reasons li"), "server-4 in Cursor:", "server-5 in Windsurf:", "server-6 in Cursor and Windsurf:")
		}},
		{"a skipped check names the flag that runs it", func(p tab) {
			p.Type("#filter", "server-10")
			p.Click(`#grid tbody:not([hidden]) [title^="Session end"] button`)
			expect(p.t, p.text(".why"), "server-10", "skipped", "--allow-session-lifecycle")
		}},
		{"a phone shows the status and the whole name", func(p tab) {
			p.open("#q=production", phone)
			p.holds(`document.documentElement.scrollWidth <= innerWidth`)
			p.holds(`[...document.querySelectorAll("h1 b, #grid tbody:not([hidden]) :is(th button, td.status)")].every(
				e => e.checkVisibility() && e.getBoundingClientRect().right <= innerWidth && e.scrollWidth <= e.clientWidth)`)
		}},
		{"the focus stays in view", func(p tab) {
			p.Eval(`[...document.querySelectorAll("#grid tbody th button")].at(-1).focus()`)
			for range 120 {
				p.Press("Tab", true)
				p.holds(`{const e = document.activeElement, box = e.getBoundingClientRect();
					e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))}`)
			}
		}},
		{"paper gets every fix", func(p tab) {
			folded := len(p.texts(".issue .fix"))
			p.Printing()
			if all := int(p.Eval(`document.querySelectorAll(".issue .fix").length`).Int()); folded == all || len(p.texts(".issue .fix")) != all {
				p.t.Errorf("of %d fixes, %d show on screen and %d on paper", all, folded, len(p.texts(".issue .fix")))
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := tab{b, t, url}
			p.open("", desktop)
			c.try(p)
		})
	}
	for _, event := range b.Events {
		if event != url && event != "about:blank" {
			t.Errorf("the page did more than load itself: %s", event)
		}
	}
}

func TestTrendInABrowser(t *testing.T) {
	const day = 24 * time.Hour
	files := []string{
		save(t, "1.ndjson", captureOf(&failedRun, healthy("a"), broken("b"), warned("c"))),
		save(t, "2.ndjson", captureOf(&failedRun, later(broken("a"), day), later(healthy("b"), day), later(warned("c"), day))),
	}
	p := tab{testkit.StartBrowser(t), t, "file://" + save(t, "report.html", run(Options{Format: "html", Files: files}, "").out)}
	p.open("", desktop)
	want := []string{"worse a pass → fail Replicas lack session affinity", "better b fail → pass Replicas lack session affinity"}
	if got := p.texts(".trend ul li"); !slices.Equal(got, want) {
		t.Errorf("the trend says %q", got)
	}
}

func TestThousandServersInABrowser(t *testing.T) {
	hostile := warned("z")
	hostile.Name = "z" + strings.Join(hostilePieces, "")
	p := tab{testkit.StartBrowser(t), t, "file://" + save(t, "report.html", rendered("html", captureOf(&failedRun, append(fleet(999), hostile)...)))}
	rows := func(want int) {
		t.Helper()
		if got := len(p.texts("#grid tbody th button")); got != want {
			t.Errorf("%d servers show, want %d", got, want)
		}
	}
	p.open("", desktop)
	rows(100)
	p.Eval(`document.querySelector(".show-more[data-table=grid]").click()`)
	rows(200)
	p.Type("#filter", "SERVER-99")
	rows(10)
	p.open("#open=server-998", desktop)
	expect(t, p.text(".more"), "server-998.example.com")
	p.WithoutScripts()
	p.open("", desktop)
	rows(1000)
}
