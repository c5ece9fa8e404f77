package e2e

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jessevdk/go-flags"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/observe"
	"mcplumb/pkg/plan"
	"mcplumb/pkg/probe"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score"
)

const (
	local     = "--allow-network --allow-local-network"
	consented = local + " --allow-session-lifecycle"
	token     = "TOKEN-MARKER-0123456789"

	remote      = "plugin.runtime.remote."
	reliability = remote + "reliability."
	metadata    = remote + "authorization.metadata."
	runtime     = "plugin.runtime."
)

func TestMain(m *testing.M) {
	if actsAsServer() && os.Args[2] == scriptedFault {
		serveScript()
		return
	}
	if actsAsServer() {
		serveStdio(os.Args[2])
		return
	}
	log.SetOutput(io.Discard) // the servers' complaints about refused handshakes
	os.Setenv("TEST_TOKEN", token)
	os.Setenv("WRONG_TOKEN", "stale")
	os.Setenv("EMPTY_TOKEN", "")
	os.Setenv("BROKEN_TOKEN", token+"\r\nX-Injected: 1")
	os.Exit(m.Run())
}

// verdict is one behaviour of a server, and what the pipeline must make of it.
type verdict struct {
	name string
	// base sets up a healthy server, and fault then breaks it. A case with a
	// fault is also run without it, and must then be free of its findings.
	base, fault func(*fake)
	// url replaces the server's own. In it and the flags, $PORT is the server's port and $CA its authority.
	url string
	// flags replaces the consents of both acting stages.
	plan, flags, observe string
	tls                  *certificate
	// want lists every finding apart from commonAdvice, as "severity id".
	want []string
	// says is part of the findings' messages, and card of the scorecard, as "name=value".
	says, card string
	check      func(*testing.T, *fake, gjson.Result)
}

func fails(id string) []string   { return []string{"fail " + id} }
func warns(id string) []string   { return []string{"warn " + id} }
func advises(id string) []string { return []string{"info " + id} }

// concurrently runs subtests that mostly wait, so more of them than there are cores.
func concurrently[Case any](t *testing.T, cases []Case, name func(Case) string, run func(*testing.T, Case)) {
	var running sync.WaitGroup
	slots := make(chan struct{}, 8)
	if accuracyMode != "" { // clients wait out their deadline on many cases
		slots = make(chan struct{}, 16)
	}
	for _, c := range cases {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			t.Run(name(c), func(t *testing.T) { run(t, c) })
		})
	}
	running.Wait()
}

// accuracyMode is "all" or "quick" under make accuracy. Tables of verdicts are then collected for TestAccuracy, and not checked.
var accuracyMode = os.Getenv("ACCURACY")

type verdictTable struct {
	name  string
	level record.Level
	cases []verdict
}

var verdictTables []verdictTable

func checkVerdicts(t *testing.T, level record.Level, cases []verdict) {
	if accuracyMode != "" {
		verdictTables = append(verdictTables, verdictTable{strings.TrimPrefix(t.Name(), "Test"), level, cases})
		return
	}
	concurrently(t, cases, func(c verdict) string { return c.name }, func(t *testing.T, c verdict) {
		f, server := c.run(t, level, c.base, c.fault)
		expect(t, server, c.want, c.says, c.card)
		if c.check != nil {
			c.check(t, f, server)
		}
		if c.fault == nil {
			return
		}
		_, healthy := c.run(t, level, c.base)
		if found := findings(healthy); slices.ContainsFunc(c.want, func(id string) bool { return slices.Contains(found, id) }) {
			t.Errorf("without the fault, the findings are still %q", found)
		}
	})
}

func startFake(t *testing.T, cert *certificate, changes ...func(*fake)) (f *fake, fill *strings.Replacer) {
	var config *tls.Config
	authority := ""
	if cert != nil {
		config, authority = cert.issue(t)
	}
	f, port := listenFake(t, config, changes...)
	return f, strings.NewReplacer("$PORT", port, "$CA", authority)
}

// listenFake serves plain HTTP when config is nil.
func listenFake(t *testing.T, config *tls.Config, changes ...func(*fake)) (f *fake, port string) {
	f = new(fake)
	server := httptest.NewUnstartedServer(f)
	_, port, _ = strings.Cut(server.Listener.Addr().String(), ":")
	f.url = "http://127.0.0.1:" + port + "/mcp"
	if config != nil {
		f.url = "https://" + publicName + ":" + port + "/mcp"
		server.TLS = config
		server.EnableHTTP2 = true
	}
	for _, change := range changes {
		if change != nil {
			change(f)
		}
	}
	if config != nil {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(func() {
		server.CloseClientConnections()
		if accuracyMode != "" { // Close would wait for handlers that expect mcplumb's order of requests
			_ = server.Config.Close()
			return
		}
		server.Close()
	})
	return f, port
}

func (c verdict) run(t *testing.T, level record.Level, changes ...func(*fake)) (*fake, gjson.Result) {
	f, fill := startFake(t, c.tls, changes...)
	consent := cmp.Or(c.flags, consented)
	if c.tls != nil {
		consent += " --ca-file $CA --resolve " + publicName + ":$PORT:127.0.0.1 --resolve " + issuerName + ":$PORT:127.0.0.1"
	}
	planArgs := append(strings.Split(fill.Replace(c.plan), "|"), "--checks="+string(level), fill.Replace(cmp.Or(c.url, f.url)))
	scored := runStages(t, slices.DeleteFunc(planArgs, func(arg string) bool { return arg == "" }), fill.Replace(consent), c.observe)
	return f, onlyServer(t, scored)
}

// runStages runs the pipeline in this process, where the race detector sees it.
func runStages(t *testing.T, planArgs []string, consent, observeFlags string) string {
	return runPipeline(t, planArgs, consent, consent+" "+observeFlags)
}

func runPipeline(t *testing.T, planArgs []string, probeFlags, observeFlags string) string {
	var planOptions plan.Options
	var probeOptions probe.Options
	var observeOptions observe.Options
	var planned, probed, observed, scored, messages bytes.Buffer
	if i := slices.Index(planArgs, "--"); i >= 0 {
		planArgs, planOptions.Command = planArgs[:i], planArgs[i+1:]
	}
	planOptions.Files = parseFlags(t, &planOptions, planArgs)
	parseFlags(t, &probeOptions, strings.Fields(probeFlags))
	parseFlags(t, &observeOptions, strings.Fields(observeFlags))
	err := errors.Join(
		plan.Run(t.Context(), planOptions, strings.NewReader(""), &planned, &messages),
		probe.Run(t.Context(), probeOptions, &planned, &probed, &messages),
		observe.Run(t.Context(), observeOptions, &probed, &observed, &messages),
		score.Run(t.Context(), score.Options{ExitZero: true}, &observed, &scored, &messages))
	if err != nil {
		t.Fatalf("%v\n%s", err, &messages)
	}
	return scored.String()
}

func parseFlags[Options any](t *testing.T, options *Options, args []string) []string {
	rest, err := flags.NewParser(options, flags.None).ParseArgs(args)
	if err != nil {
		t.Fatal(err)
	}
	return rest
}

var recordSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(record.Schema("")))
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(err, compiler.AddResource("record.json", document)); err != nil {
		return nil, err
	}
	return compiler.Compile("record.json")
})

// servers also holds every record to the schema, and to keeping no marker.
func servers(t *testing.T, stream string) (found []gjson.Result) {
	t.Helper()
	schema, err := recordSchema()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(stream) {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		if err := cmp.Or(err, schema.Validate(value)); err != nil {
			t.Fatalf("%v\n%s", err, line)
		}
		if strings.Contains(line, "MARKER") {
			t.Errorf("a marker leaked: %s", line)
		}
		if r := gjson.Parse(line); r.Get("kind").Str == "server" {
			found = append(found, r)
		}
	}
	return found
}

func onlyServer(t *testing.T, stream string) gjson.Result {
	t.Helper()
	found := servers(t, stream)
	if len(found) != 1 {
		t.Fatalf("want one server, got:\n%s", stream)
	}
	return found[0]
}

// shellServer runs a pipeline of the built programs that ends in score.
func shellServer(t *testing.T, script string, env ...string) (server gjson.Result, code int) {
	t.Helper()
	result := testkit.Shell(t, script, env...)
	if result.Code > 1 || strings.Contains(result.Stderr, "MARKER") {
		t.Fatalf("exit %d:\n%s", result.Code, result.Stderr)
	}
	return onlyServer(t, result.Stdout), result.Code
}

func pipeline(consent string) string {
	return " | probe " + consent + " | sse-observe " + consent + " | score "
}

const (
	leftOpen    = "mcp.session.left_open"
	mostBlocked = "mcp.client.most_blocked"
)

// commonAdvice applies to nearly every test server, so cases do not list it.
var commonAdvice = []string{leftOpen, "mcp.tool.description_missing", "mcp.tool.annotations_missing"}

func findings(server gjson.Result) (found []string) {
	for _, f := range server.Get("score.findings").Array() {
		id := f.Get("id").Str
		if id == mostBlocked && f.Get("severity").Str == "warn" { // every server that speaks only 2026-07-28 has it
			continue
		}
		if !slices.Contains(commonAdvice, id) || id == leftOpen && server.Get("plan.checks").Str == "basic" {
			found = append(found, f.Get("severity").Str+" "+id)
		}
	}
	slices.Sort(found)
	return found
}

func expect(t *testing.T, server gjson.Result, want []string, says, card string) {
	t.Helper()
	messages := server.Get("score.findings.#.message").Raw
	// On a busy machine any long list is slow.
	got := slices.DeleteFunc(findings(server), func(f string) bool { return f == "info mcp.catalog.slow" && !slices.Contains(want, f) })
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) || !strings.Contains(messages, says) {
		t.Errorf("got %q %s\nwant %q saying %q\nprobe: %s\nstream: %s", got, messages, want, says, server.Get("probe"), server.Get("stream"))
	}
	for entry := range strings.FieldsSeq(card) {
		name, value, _ := strings.Cut(entry, "=")
		scorecard := server.Get("score.scorecard")
		if got := cmp.Or(scorecard.Get(name).Str, scorecard.Get("reliability."+name).Str, server.Get("score."+name).Str); got != value {
			t.Errorf("%s is %q, want %q in %s", name, got, value, scorecard)
		}
	}
}

func sent(what string, count int) func(*testing.T, *fake, gjson.Result) {
	return func(t *testing.T, f *fake, _ gjson.Result) {
		if got := len(f.requests(what)); got != count {
			t.Errorf("the server got %d of %s, want %d", got, what, count)
		}
	}
}

func fact(path, want string) func(*testing.T, *fake, gjson.Result) {
	return func(t *testing.T, _ *fake, server gjson.Result) {
		if got := server.Get(path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}
