package apps

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	// maxLoads bounds the addresses that are held to the policy.
	maxLoads = 2000
	// handWritten is the size up to which a script is searched for requests. A bundle holds many that it never makes.
	handWritten = 32 << 10
)

var (
	// leadingImport is an import that opens a module. Further on, such text may be part of a string.
	leadingImport = text.Pattern(`^(?:\s|;|//.*|/\*(?s:.*?)\*/)*import\s*(?:[\w$*{},\s]+?from\s*)?["']([^"'\n]+)["']`)
	// laterImport is an import of a URL that begins a statement further on.
	laterImport   = text.Pattern(`[;}\n]\s*import\s*(?:[\w$*{},\s]+?from\s*)?["'](https?://[^"'\n]+)["']`)
	dynamicImport = text.Pattern("\\bimport\\(\\s*[\"'`](https?://[^\"'`$\\s]+)[\"'`]")
	request       = text.Pattern("\\b(?:fetch|WebSocket|EventSource)\\(\\s*[\"'`]((?:https?|wss?)://[^\"'`$\\s/]+(?:/[^\"'`$\\s]*)?)(?:[\"'`]|/\\$)")
	cssComment    = text.Pattern(`(?s)/\*.*?\*/`)
	cssImport     = text.Pattern(`@import\s*(?:url\(\s*["']?|["'])([^"')\s]+)`)
	cssAsset      = text.Pattern(`[:,]\s*url\(\s*["']?((?:https?:)?//[^"')\s]+)`)
)

// page walks the HTML of one widget.
type page struct {
	*widget
	allowed   policy
	base      *url.URL
	importMap gjson.Result
	line      int
	loads     int
}

// checkLoads holds the addresses in the HTML to the policy.
func (w *widget) checkLoads(source string, allowed policy) {
	p := page{widget: w, allowed: allowed, line: 1}
	tokens := html.NewTokenizer(strings.NewReader(source))
	var open html.Token // the tag whose text comes next
	templates := 0      // a template's content is not loaded
	for tokens.Next() != html.ErrorToken && p.loads < maxLoads {
		lines := strings.Count(string(tokens.Raw()), "\n")
		token := tokens.Token()
		isTag := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
		switch {
		case isTag && token.Data == "template":
			templates++
		case token.Type == html.EndTagToken && token.Data == "template":
			templates = max(0, templates-1)
		case templates > 0:
		case isTag:
			p.checkTag(token)
		case token.Type == html.TextToken && open.Data == "script":
			p.checkScript(open, token.Data)
		case token.Type == html.TextToken && open.Data == "style":
			css := cssComment().ReplaceAllStringFunc(token.Data, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
			p.loadEach(cssImport(), css, record.WidgetStyle, resourceDomains)
			p.loadEach(cssAsset(), css, record.WidgetOtherLoad, resourceDomains)
		}
		if open, p.line = (html.Token{}), p.line+lines; isTag {
			open = token
		}
	}
}

func attribute(tag html.Token, name string) (value string, present bool) {
	if i := slices.IndexFunc(tag.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return strings.TrimSpace(tag.Attr[i].Val), true
	}
	return "", false
}

// scriptType is module, importmap, classic, or empty for a script that does not run.
func scriptType(tag html.Token) string {
	kind, _ := attribute(tag, "type")
	_, fallback := attribute(tag, "nomodule")
	switch kind = strings.ToLower(kind); {
	case kind == "module" || kind == "importmap":
		return kind
	case !fallback && (kind == "" || strings.HasSuffix(kind, "/javascript") || strings.HasSuffix(kind, "/ecmascript")):
		return "classic"
	}
	return ""
}

func (p *page) checkTag(tag html.Token) {
	src, _ := attribute(tag, "src")
	href, _ := attribute(tag, "href")
	rel, _ := attribute(tag, "rel")
	switch tag.Data {
	case "base":
		if u, err := url.Parse(href); err == nil && p.base == nil && p.allowed.allows(baseURIDomains, u) {
			p.base = u
		}
	case "script":
		if scriptType(tag) != "" {
			p.load(src, record.WidgetScript, resourceDomains, 0)
		}
	case "link":
		if slices.Contains(strings.Fields(strings.ToLower(rel)), "stylesheet") {
			p.load(href, record.WidgetStyle, resourceDomains, 0)
		}
	case "img", "video", "audio", "source":
		p.load(src, record.WidgetOtherLoad, resourceDomains, 0)
	case "iframe":
		p.load(src, record.WidgetOtherLoad, frameDomains, 0)
	}
}

func (p *page) checkScript(tag html.Token, code string) {
	kind := scriptType(tag)
	if _, external := attribute(tag, "src"); external || kind == "" {
		return
	}
	if kind == "importmap" {
		if len(code) <= handWritten && !text.NestedDeeper([]byte(code), 8) && gjson.Valid(code) {
			p.importMap = gjson.Get(code, "imports")
		}
		return
	}
	rest, lines := code, 0
	for ; kind == "module" && p.loads < maxLoads; p.loads++ {
		at := leadingImport().FindStringSubmatchIndex(rest[:min(len(rest), handWritten)])
		if at == nil {
			break
		}
		lines += strings.Count(rest[:at[1]], "\n")
		p.load(p.mapped(rest[at[2]:at[3]]), record.WidgetScript, resourceDomains, lines)
		rest = rest[at[1]:]
	}
	if kind == "module" && len(code) <= handWritten {
		rest, _, _ = strings.Cut(rest, "`") // a template may quote code
		p.loadEach(laterImport(), strings.Repeat("\n", lines)+rest, record.WidgetScript, resourceDomains)
	}
	if len(code) <= handWritten {
		p.loadEach(dynamicImport(), code, record.WidgetOtherLoad, resourceDomains)
		p.loadEach(request(), code, record.WidgetOtherLoad, connectDomains)
	}
}

// mapped resolves a module's name through the import map.
func (p *page) mapped(name string) (address string) {
	address, longest := name, 0
	p.importMap.ForEach(func(key, target gjson.Result) bool {
		if rest, found := strings.CutPrefix(name, key.Str); found && len(key.Str) > longest && (rest == "" || strings.HasSuffix(key.Str, "/")) {
			address, longest = target.Str+rest, len(key.Str)
		}
		return true
	})
	return address
}

func (p *page) loadEach(pattern *regexp.Regexp, source string, kind record.WidgetFaultKind, list string) {
	lines, counted := 0, 0
	for _, at := range pattern.FindAllStringSubmatchIndex(source, maxLoads) {
		lines, counted = lines+strings.Count(source[counted:at[2]], "\n"), at[2]
		p.load(source[at[2]:at[3]], kind, list, lines)
	}
}

// load checks an address that stands so many lines into the current token.
func (p *page) load(address string, kind record.WidgetFaultKind, list string, lines int) {
	u, err := url.Parse(address)
	if address == "" || err != nil || u.Scheme != "" && u.Host == "" { // such as data:, which needs no origin
		return
	}
	if p.loads++; p.base != nil {
		u = p.base.ResolveReference(u)
	}
	u.Scheme = cmp.Or(u.Scheme, "https")
	switch {
	case u.Host == "" && kind != record.WidgetOtherLoad:
		p.fault(record.WidgetRelative, "", p.line+lines)
	case u.Host != "" && !p.allowed.allows(list, u):
		p.fault(kind, "ui.csp."+list, p.line+lines)
	}
}
