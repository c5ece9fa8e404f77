//go:build interop

package render

import (
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// expectRows checks how many servers can be seen, and which is on top.
func expectRows(t *testing.T, b *testkit.Browser, visible int, first string) {
	t.Helper()
	names := b.Eval(`[...document.querySelectorAll("tbody th button")].filter(e => e.checkVisibility()).map(e => e.textContent)`)
	if int(names.Get("#").Int()) != visible || names.Get("0").Str != first {
		t.Errorf("%s servers with %q on top, want %d with %q", names.Get("#"), names.Get("0").Str, visible, first)
	}
}

func TestPageFiltersAndSortsInABrowser(t *testing.T) {
	hostile := warned("z")
	hostile.Name = "z" + strings.Join(hostilePieces, "")
	path := save(t, "report.html", rendered("html", captureOf(&failedRun, append(fleet(999), hostile)...)))
	b := testkit.StartBrowser(t)
	b.Open("file://"+path, 1280)
	expectRows(t, b, 1000, "server-1")
	b.Type("#filter", "SERVER-99")
	expectRows(t, b, 10, "server-996")
	b.Type("#filter", "no such server")
	expectRows(t, b, 0, "")
	b.Click(`[data-filter="test.affinity"]`)
	expectRows(t, b, 59, "server-1")
	b.Type("#filter", "example.com")
	b.Eval(`{const select = document.getElementById("status"); select.value = "pass"; select.dispatchEvent(new Event("change"))}`)
	expectRows(t, b, 805, "server-0")
	b.Click("#grid thead th")
	b.Click("#grid thead th")
	expectRows(t, b, 805, "server-998")
	b.Click("#grid thead th:last-child")
	expectRows(t, b, 805, "server-227")

	const waterfall = `document.querySelector("tbody:not([hidden]) .waterfall").checkVisibility()`
	folded := !b.Eval(waterfall).Bool()
	b.Click("tbody:not([hidden]) th button")
	if !folded || !b.Eval(waterfall).Bool() {
		t.Error("a click does not unfold the server's details")
	}
	if len(b.Events) != 1 || b.Events[0] != "file://"+path {
		t.Errorf("the page did more than load itself: %v", b.Events)
	}
	b.Open("file://"+path, 375)
	if width := b.Eval("document.documentElement.scrollWidth").Int(); width > 375 {
		t.Errorf("the page is %d pixels wide on a phone", width)
	}
}
