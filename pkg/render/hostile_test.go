package render

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

var hostilePieces = []string{
	"::error::pwned", "\n::error::pwned", "<script>pwned()</script>", `"><img src=x onerror=pwned()>`, "' onclick='pwned()",
	"[click](https://pwned.test)", "![](//pwned.test)", "https://pwned.test", "www.pwned.test", "me@pwned.test", "@@pwned", "`", "``", "|", `\|`, `\`,
	"*pwned*", "_pwned_", "~~pwned~~", "\n# pwned", "> pwned", "1. pwned", "---", "    ", "]]>", "<!--", "&amp;", "%0A::error::pwned", "%s",
	"\x1b[31m", "\x1b]0;pwned\a", "\u009b2J", "\r", "\x00", "\u202e", "\u2028", "\U000e0041", "\ufffe", "##[error]pwned", `"} 1`, "日本語", ",file=pwned",
}

// fill sets every string under v to text, and gives every list, map and pointer some content.
func fill(v reflect.Value, text string, depth int) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Bool:
		v.SetBool(depth == 0 || len(text)%2 == 0)
	case reflect.Int:
		v.SetInt(int64(len(text)%5 - 1))
	case reflect.Float64:
		v.SetFloat(float64(len(text) * 100))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text, depth+1)
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[json.RawMessage]() {
			object, _ := json.Marshal(map[string]string{"name": text, "description": text})
			v.SetBytes(object)
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text, depth+1)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, text, depth+1)
		fill(value, text, depth+1)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		if v.Type() != reflect.TypeFor[time.Time]() {
			for _, field := range v.Fields() {
				fill(field, text, depth+1)
			}
		}
	}
}

// hostileStreams have text in every string of every record: results, a fleet, and a plan.
func hostileStreams(text string) []string {
	var server record.Server
	var source record.Source
	var summary record.Summary
	for _, value := range []any{&server, &source, &summary} {
		fill(reflect.ValueOf(value).Elem(), text, 1)
	}
	server.Probe.Tools = slices.Repeat(server.Probe.Tools, 2)
	server.Score.Drift[0].After += text
	for name, client := range server.Score.Clients {
		client.Verdict, client.Reasons[0].Verdict = record.FitBlocked, record.FitBlocked
		server.Score.Clients[name] = client
	}
	server.Plan.Enabled, server.Plan.SkipReason, server.Probe.Refusal = nil, "", nil
	server.Score.Status = record.StatusFail
	summary.PlanOnly, summary.Configs[0].Servers, summary.Configs[0].Tokens, server.Probe.Summary.Tokens = false, 2, 2, 2
	unwaived := server.Score.Findings[0]
	unwaived.Suppression = nil
	server.Score.Findings = append(server.Score.Findings, unwaived)
	plan := record.Server{Name: text, Source: server.Source, Plan: server.Plan}
	command := plan
	command.Plan.Transport, command.Plan.Enabled = record.TransportStdio, nil
	file := testkit.Line(record.KindSource, source)
	return []string{file + captureOf(&summary, &server), captureOf(&summary, slices.Repeat([]*record.Server{&server}, 5)...), file + captureOf(nil, &plan, &command)}
}

func TestHostileTextStaysText(t *testing.T) {
	texts := append([]string{strings.Join(hostilePieces, "")}, hostilePieces...)
	random := rand.New(rand.NewPCG(7, 7))
	for range 10 {
		pick := func() string { return hostilePieces[random.IntN(len(hostilePieces))] }
		texts = append(texts, pick()+pick()+pick())
	}
	for _, text := range texts {
		for _, input := range hostileStreams(text) {
			for _, opts := range everyOutput() {
				got := run(opts, input)
				if got.code == 2 {
					t.Fatalf("%q, %+v: %s", text, opts, got.messages)
				}
				checkInert(t, opts.Format, got.out)
				if t.Failed() {
					t.Fatalf("%q broke out of %+v:\n%.3000s", text, opts, got.out)
				}
			}
		}
	}
}

func checkInert(t *testing.T, format, out string) {
	if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl) }) {
		t.Error("a control character got through")
	}
	refute(t, out, "##[")
	for line := range strings.Lines(out) {
		if format == "github" {
			parseAnnotation(t, line)
		} else if strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("a workflow command got through: %s", line)
		}
	}
	switch format {
	case "json", "badge-json", "sarif":
		if !json.Valid([]byte(out)) {
			t.Error("not JSON")
		}
	case "junit":
		parseJUnit(t, out)
	case "prometheus":
		parseMetrics(t, out)
	case "markdown":
		checkMarkup(t, markdownToHTML(t, out), "h1 h2 h3 p ul li strong code pre table thead tbody tr th td")
	case "html":
		checkMarkup(t, out, "html head meta link title style noscript body header h1 h2 b span p small div i section details summary ul li "+
			"code a input select option output table thead tbody tr th td button br del ins footer script")
		if strings.Count(out, "<script") != 1 {
			t.Error("a script got through")
		}
	}
}

func markdownToHTML(t *testing.T, markdown string) string {
	var page bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rawhtml.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func checkMarkup(t *testing.T, page, allowed string) {
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		// A reference that is a plain https URL is meant to be a link.
		isReference := token.Data == "a" && len(token.Attr) > 0 && token.Attr[0].Val == "https://pwned.test"
		isMarkup := token.Type != html.TextToken && token.Type != html.DoctypeToken && token.Type != html.EndTagToken
		if isMarkup && !isReference && !slices.Contains(strings.Fields(allowed), token.Data) {
			t.Errorf("markup got through: %s", token)
		}
		for _, attribute := range token.Attr {
			if strings.HasPrefix(attribute.Key, "on") || attribute.Key == "src" {
				t.Errorf("an attribute got through: %s", token)
			}
		}
	}
}

func TestHostileNameCanStillBeRead(t *testing.T) {
	const name = "<b>a</b> *b* `c` | [d](https://e.test) &amp; \\ ]]> %0A"
	server := broken("a")
	server.Name = name
	input := captureOf(&failedRun, append(fleet(4), server)...)
	expect(t, rendered("text", input), name)
	expect(t, html.UnescapeString(rendered("html", input)), name)
	markdown := markdownToHTML(t, rendered("markdown", input))
	expect(t, html.UnescapeString(markdown), "<li>"+name, "<td>"+name+"</td>")
	refute(t, markdown, `href="https://e.test`)
	if suites := parseJUnit(t, rendered("junit", input)).Suites; suites[1].Name != name {
		t.Errorf("the suite is named %q", suites[1].Name)
	}

	server.Name = strings.Join(hostilePieces, "")
	var document struct{ Servers []record.Server }
	if err := json.Unmarshal([]byte(rendered("json", testkit.Unframed(server))), &document); err != nil || document.Servers[0].Name != server.Name {
		t.Errorf("JSON changed the name: %v, %+v", err, document)
	}
}

// Whichever member jq has deleted or nulled, every format must cope.
func TestAnyMemberMayBeAbsent(t *testing.T) {
	var tree map[string]any
	if err := json.Unmarshal([]byte(testkit.Unframed(broken("a"))), &tree); err != nil {
		t.Fatal(err)
	}
	var visit func(node any)
	visit = func(node any) {
		list, _ := node.([]any)
		for _, element := range list {
			visit(element)
		}
		object, _ := node.(map[string]any)
		for name, value := range object {
			object[name] = nil
			input, _ := json.Marshal(tree)
			for _, format := range formats {
				if got := run(Options{Format: format}, string(input)); got.out == "" || got.code == 0 {
					t.Errorf("%s without %s: exit %d", format, name, got.code)
				}
			}
			object[name] = value
			visit(value)
		}
	}
	visit(tree)
}
