package rules

import (
	"fmt"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	notFullyReadID ID = "mcp.catalog.not_fully_read"
	tooManyPagesID ID = "mcp.catalog.too_many_pages"
)

func paginationRules() []Rule {
	const citation = legacySpec + "server/utilities/pagination"
	return []Rule{Rule{
		ID: "mcp.catalog.pagination_invalid", Severity: fail, Clients: stopsStrict, explains: []ID{notFullyReadID, tooManyPagesID, toolNameInvalidID},
		Summary:  "Pagination is broken",
		Why:      "Clients loop for ever on a repeated cursor, and strict ones refuse a null one.",
		Fix:      "Give each page a new cursor, and leave nextCursor out of the last page.",
		Example:  `"nextCursor": null`,
		Citation: citation,
	}.withDeviations("",
		breach{spec.ListCursorType, "nextCursor is null, or otherwise not a string"},
		breach{spec.ListCursorRepeats, "a cursor repeats"},
	).withEffects(effects{spec.ListCursorRepeats: unsure.blocks(ts1, python, goSDK)}).byMethod(), Rule{
		ID: tooManyPagesID, Severity: warn, Clients: harmless.blocks(ts2),
		Summary:  "A list has too many pages, or empty ones without end",
		Why:      "The TypeScript 2.x client gives up on a list after 64 pages, and other clients follow a cursor for ever.",
		Fix:      "Use larger pages, and leave nextCursor out once there are no more items.",
		Example:  "Each page is empty, and has a new cursor",
		Citation: citation,
		seen:     eachPagedList(tooManyPages),
	}.byMethod(), {
		ID: notFullyReadID, Severity: info, Clients: unsure,
		Summary:  "A list is longer than is read",
		Why:      "Only the first 100 pages, 20,000 items and 32 MiB are checked, and only for five times --timeout.",
		Fix:      "Use larger pages, or a smaller catalog. If the pages are slow, raise --timeout.",
		Example:  "A list of 150 pages",
		Citation: citation,
		seen:     eachPagedList(notFullyRead),
	}}
}

// mostPages is how many the TypeScript 2.x client reads.
const mostPages = 64

func tooManyPages(l *record.List) (h hit) {
	switch {
	case endless(l):
		h.message = fmt.Sprintf("still gave a new cursor after %s in a row", text.Plural(emptyPages(l), "empty page"))
		if emptyPages(l) > mostPages { // such a list never ends, so no client can read it
			h.severity, h.clients = fail, stopsAll
			h.why = "The list never ends, so clients give up on it or follow its cursor for ever."
		}
	case l.Pages > mostPages:
		h.message = fmt.Sprintf("has more than %d pages", mostPages)
	}
	return h
}

func notFullyRead(l *record.List) hit {
	switch {
	case !l.Truncated || endless(l) || l.Items == 0 && !l.Slow:
		return hit{}
	case l.Slow:
		return hit{message: fmt.Sprintf("goes on after %s, which took all the time that a list gets; the rest was not checked", text.Plural(l.Pages, "page"))}
	}
	return hit{message: fmt.Sprintf("goes on after %s; the rest was not checked", text.Plural(l.Pages, "page"))}
}

// emptyPages also serves an older capture, which did not count them.
func emptyPages(l *record.List) int {
	if l.Items == 0 {
		return l.Pages
	}
	return l.EmptyPages
}

// endless allows for a few empty pages, which a server that filters its items may send.
func endless(l *record.List) bool { return l.Truncated && emptyPages(l) >= 5 }

// eachPagedList reports a list for which check completes the sentence.
func eachPagedList(check func(*record.List) hit) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, era := range v.eras {
			for _, method := range listMethods {
				l := era.Lists[method]
				if l == nil {
					continue
				}
				if h := check(l); h.message != "" {
					h.subject, h.message, h.evidence = method, method+" "+h.message, record.Evidence{Method: method, Count: l.Pages}
					switch {
					case method == "tools/list":
					case h.severity == fail:
						h.clients = hampersAll
					case l.Pages > mostPages:
						h.clients = harmless.but(degraded, ts2)
					default:
						h.clients = harmless
					}
					hits = append(hits, h)
				}
			}
		}
		return hits
	}
}
