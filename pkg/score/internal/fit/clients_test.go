package fit

import (
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

type change func(*record.Server)

var answered = record.Exchange{Status: 200, Media: record.MediaJSON, Reply: record.ReplyResult}

func sound() *record.Server {
	return &record.Server{
		Name:   "docs",
		Plan:   record.Plan{Transport: record.TransportHTTP, Checks: record.LevelStandard, URL: "https://mcp.example.com/mcp"},
		Stream: &record.Stream{Get: &record.Watch{Exchange: record.Exchange{Status: 405}}},
		Probe: &record.Probe{
			Transport: record.TransportHTTP, Summary: &record.CatalogSummary{Tokens: 50},
			Legacy: &record.Era{
				Handshake: answered, Revision: spec.Rev20251125, Complete: true, Capabilities: []string{"tools"},
				Lists: map[string]*record.List{"tools/list": {Last: answered, Pages: 1, Items: 1}},
			},
			Tools: []record.Tool{{NameDigest: "sha256:1", Facts: &record.ToolFacts{NameLength: 6, Tokens: 50}}},
		},
	}
}

func tool(edit func(*record.ToolFacts)) change {
	return func(s *record.Server) { edit(s.Probe.Tools[0].Facts) }
}

func trait(traits ...record.Trait) change {
	return tool(func(f *record.ToolFacts) { f.Traits = traits })
}
func nameOf(length int) change       { return tool(func(f *record.ToolFacts) { f.NameLength = length }) }
func keywords(list ...string) change { return tool(func(f *record.ToolFacts) { f.Keywords = list }) }

func tools(count int) change {
	return func(s *record.Server) { s.Probe.Tools = slices.Repeat(s.Probe.Tools, count) }
}

func over(transport record.Transport) change {
	return func(s *record.Server) { s.Plan.Transport, s.Probe.Transport = transport, transport }
}

func modernOnly(s *record.Server) { s.Probe.Legacy, s.Probe.Modern = nil, s.Probe.Legacy }

func signedIn(edit func(*record.Authorization, *record.Offers)) change {
	return func(s *record.Server) {
		offers := &record.Offers{AuthorizationCode: true, Registration: true, S256: true}
		s.Probe.Credential = &record.Credential{Sent: true}
		s.Probe.Auth = &record.Authorization{
			Stranger: record.Exchange{Status: 401}, Resource: record.Document{Found: record.PlaceChallenge},
			Issuers: []record.Document{{Found: record.PlaceOAuth, Offers: offers}},
		}
		edit(s.Probe.Auth, offers)
	}
}

func malformed(requirement spec.Requirement) change {
	pointers := map[spec.Requirement]string{spec.ToolSchemaMembers: "/tools/0/inputSchema/properties/#0"}
	return func(s *record.Server) {
		s.Probe.Legacy.Deviations = []record.Deviation{{Requirement: requirement.Name, Method: "tools/list", Tool: "sha256:1", Pointer: pointers[requirement]}}
	}
}

func called(report record.CallReport) change {
	return func(s *record.Server) {
		report.Outcome, report.Exchange = record.CallOK, &answered
		s.Plan.Calls, s.Probe.Calls = []record.PlannedCall{{Tool: "read"}}, []record.CallReport{report}
	}
}

func both(a, b change) change { return func(s *record.Server) { a(s); b(s) } }

// cases name every client that is blocked or degraded. "*" is all of them.
var cases = map[string]struct {
	change            change
	blocked, degraded string
}{
	"localhost in a config": {change: both(onLocalhost, inCursor), blocked: "claude-connectors chatgpt copilot-studio"},
	"sound":                 {func(*record.Server) {}, "", ""},
	"stdio":                 {over(record.TransportStdio), "claude-connectors chatgpt copilot-studio", ""},
	"old SSE":               {over(record.TransportSSE), "codex copilot-studio", "claude-connectors chatgpt"},
	"modern only":           {modernOnly, "codex gemini vscode opencode sdk-typescript sdk-python", ""},
	"modern on stdio":       {both(modernOnly, over(record.TransportStdio)), "claude-connectors chatgpt gemini vscode copilot-studio opencode sdk-typescript sdk-python", ""},
	"starts in 12 s":        {func(s *record.Server) { s.Probe.StartMillis = 12_000 }, "", ""},
	"starts in 61 s":        {func(s *record.Server) { s.Probe.Legacy.Handshake.Millis = 61_000 }, "claude-code codex opencode sdk-typescript sdk-typescript-2", ""},
	"port 8443": {func(s *record.Server) {
		s.Plan.URL, s.Plan.NetworkClass = "https://mcp.example.com:8443/mcp", record.NetworkPublicHTTPS
	}, "claude-connectors", ""},
	"65 pages": {func(s *record.Server) { s.Probe.Legacy.Lists["tools/list"].Pages = 65 }, "claude-code gemini sdk-typescript-2", ""},

	"sound OAuth": {signedIn(func(*record.Authorization, *record.Offers) {}), "", ""},
	"client-id documents without none": {signedIn(func(_ *record.Authorization, o *record.Offers) { o.Registration, o.ClientIDDocuments = false, true }),
		"claude-connectors", "codex gemini vscode copilot-studio opencode"},
	"machines only": {signedIn(func(_ *record.Authorization, o *record.Offers) { *o = record.Offers{ClientCredentials: true} }),
		"claude-connectors", "claude-code codex chatgpt gemini vscode copilot-studio opencode sdk-typescript sdk-typescript-2"},
	"first issuer broken": {signedIn(func(a *record.Authorization, _ *record.Offers) {
		a.Issuers = append([]record.Document{{}}, a.Issuers...)
	}),
		"*", ""},
	"resource with a slash": {signedIn(func(a *record.Authorization, _ *record.Offers) {
		a.Resource.Flaws = []record.Flaw{{Member: "resource", Kind: record.FlawFinalSlash}}
	}), "claude-connectors", ""},
	"fixed key": {signedIn(func(a *record.Authorization, _ *record.Offers) { a.Resource, a.Issuers = record.Document{}, nil }), "", "chatgpt"},

	"name of 53":               {nameOf(53), "", ""},
	"name of 56":               {nameOf(56), "", "gemini vscode cursor"},
	"name of 57":               {nameOf(57), "cursor", "gemini vscode"},
	"name of 57, named by URL": {both(nameOf(57), func(s *record.Server) { s.Name = "mcp.example.com/mcp" }), "", ""},
	"name of 129":              {nameOf(129), "claude-code claude-desktop claude-connectors openai-api gemini-api cursor bedrock", "codex chatgpt gemini vscode copilot-cli opencode"},
	"dot in a name":            {trait(record.TraitNameDot), "claude-desktop claude-connectors openai-api bedrock", "claude-code codex vscode copilot-cli opencode"},
	"slash in a name":          {trait(record.TraitNameSlash), "claude-desktop claude-connectors openai-api gemini-api bedrock", "claude-code codex gemini vscode copilot-cli opencode"},

	"argument ids[]":      {trait(record.TraitArgumentName), "claude-code claude-desktop claude-connectors bedrock", ""},
	"anyOf at the root":   {trait(record.TraitRootCombinator), "claude-desktop claude-connectors openai-api", "claude-code vscode copilot-cli"},
	"no properties":       {trait(record.TraitRootNoProperties), "openai-api", ""},
	"array without items": {trait(record.TraitArrayNoItems), "openai-api vscode", ""},
	"tuple":               {trait(record.TraitTupleItems), "gemini-api", "vscode"},
	"list of types":       {trait(record.TraitTypeArray), "gemini-api", "gemini copilot-studio"},
	"integer enum":        {both(trait(record.TraitNonStringEnum), keywords("enum")), "gemini-api", "copilot-studio"},
	"exclusiveMinimum":    {keywords("exclusiveMinimum"), "gemini-api copilot-studio", "codex copilot-cli"},
	"dangling input $ref": {both(trait(record.TraitDanglingRef), keywords("$ref")), "gemini gemini-api copilot-studio", "claude-code codex copilot-cli opencode"},
	"invalid as draft 7":  {trait(record.TraitInvalidDraft7), "vscode", ""},
	"root not an object":  {both(trait(record.TraitRootNotObject), malformed(spec.ToolInputRootObject)), "claude-code claude-desktop openai-api gemini cursor opencode sdk-typescript sdk-typescript-2", ""},
	"boolean property":    {both(trait(record.TraitBooleanProperty), malformed(spec.ToolSchemaMembers)), "claude-desktop gemini gemini-api cursor opencode sdk-typescript", "codex copilot-cli"},
	"null description": {both(malformed(spec.ToolRequiredMembers), func(s *record.Server) {
		s.Probe.Legacy.Deviations[0].Pointer, s.Probe.Legacy.Deviations[0].Found = "/tools/0/description", record.JSONNull
	}), "claude-desktop gemini cursor opencode sdk-typescript sdk-typescript-2", ""},
	"broken outputSchema": {trait(record.TraitOutputUncompilable), "sdk-typescript sdk-typescript-2", "sdk-python"},
	"output in draft 4":   {trait(record.TraitOutputDraft4), "sdk-typescript-2", ""},
	"output in draft 7":   {trait(record.TraitOutputDraft7), "", "claude-desktop"},

	"empty description": {trait(record.TraitEmptyDescription), "bedrock", ""},
	"long texts": {both(tool(func(f *record.ToolFacts) { f.DescriptionLength = 6000 }), func(s *record.Server) { s.Probe.Summary.InstructionsLength = 3000 }),
		"", "claude-code"},
	"heavy tool": {both(tool(func(f *record.ToolFacts) { f.SchemaBytes, f.Tokens = 70_000, 17_000 }), func(s *record.Server) { s.Probe.Summary.Tokens = 17_000 }),
		"", "codex chatgpt"},
	"128 tools": {tools(128), "", "cursor windsurf"},
	"602 tools": {tools(602), "openai-api gemini gemini-api", "vscode cursor windsurf copilot-studio"},

	"OpenAI's widget key": {trait(record.TraitWidgetOpenAI), "", "claude-desktop claude-connectors vscode cursor"},
	"another widget domain": {func(s *record.Server) {
		s.Probe.Legacy.Widgets = []record.Widget{{Read: &answered, Domain: "sha256:1"}}
	},
		"", "claude-desktop claude-connectors"},
	"one name twice":            {trait(record.TraitNameRepeated), "claude-code codex gemini copilot-cli opencode", ""},
	"names that clash":          {trait(record.TraitNameClash), "claude-code opencode", ""},
	"required: true":            {trait(record.TraitInvalid, record.TraitInvalid2020, record.TraitMisshapen), "claude-code codex", "gemini copilot-cli opencode"},
	"open to further arguments": {trait(record.TraitRootOpen), "", "opencode"},
	"empty cursor":              {func(s *record.Server) { s.Probe.Legacy.Lists["tools/list"].EmptyCursor = true }, "codex copilot-cli opencode", ""},
	"GET gets 400": {func(s *record.Server) {
		s.Stream = &record.Stream{Get: &record.Watch{Exchange: record.Exchange{Status: 400}}}
	}, "gemini", ""},
	"log line after the handshake": {both(over(record.TransportStdio), func(s *record.Server) {
		s.Probe.Processes = []record.Process{{Stopped: record.StopStdin, StrayedLate: true}}
		s.Probe.Legacy.Deviations = []record.Deviation{{Requirement: spec.StdioOnlyMessages.Name, Line: 2}}
	}), "claude-connectors chatgpt gemini copilot-studio sdk-go", ""},
	"long result":             {called(record.CallReport{Characters: 60_000}), "", "claude-code codex gemini copilot-cli opencode"},
	"a JSON array as text":    {called(record.CallReport{BareJSON: true}), "gemini", ""},
	"only structuredContent":  {called(record.CallReport{Structured: record.StructuredAlone}), "gemini", ""},
	"prose beside structured": {called(record.CallReport{Structured: record.StructuredApart}), "", "claude-code codex"},

	"connection refused": {func(s *record.Server) {
		s.Probe = &record.Probe{Legacy: &record.Era{Handshake: record.Exchange{Failure: record.FailureRefused}}}
	}, "*", ""},
	"tools/list fails": {func(s *record.Server) {
		s.Probe.Tools, s.Probe.Legacy.Lists["tools/list"].Last = nil, record.Exchange{Status: 200, Reply: record.ReplyError, Code: -32603}
	}, "*", ""},
}

func judge(c change) Verdicts {
	s := sound()
	c(s)
	verdicts, _ := Judge(s, rules.Judge(s))
	return verdicts
}

func having(verdicts Verdicts, fit record.Fit) string {
	var names []string
	for _, name := range clients.Names() {
		if verdicts[name].Verdict == fit {
			names = append(names, string(name))
		}
	}
	if len(names) == len(clients.Names()) {
		return "*"
	}
	return strings.Join(names, " ")
}

func TestVerdicts(t *testing.T) {
	broken := map[string]bool{}
	for name, c := range cases {
		verdicts := judge(c.change)
		if isBlocked, isDegraded := having(verdicts, blocked), having(verdicts, degraded); isBlocked != c.blocked || isDegraded != c.degraded {
			t.Errorf("%s: blocked in %q, degraded in %q", name, isBlocked, isDegraded)
		}
		for _, v := range verdicts {
			for _, reason := range v.Reasons {
				broken[reason.Limit] = true
			}
		}
	}
	for _, c := range clients.Judged() {
		for _, limit := range c.Limits {
			if !broken[limit.ID] {
				t.Errorf("no case breaks %s", limit.ID)
			}
		}
	}
	if got := having(judge(cases["sound"].change), record.FitWorks); got != "*" {
		t.Errorf("a sound server works only in %s", got)
	}
}

func TestFaultsReachTheClientsThatMeetThem(t *testing.T) {
	inModernEra := func(s *record.Server) {
		modern := *s.Probe.Legacy
		modern.Revision, s.Probe.Modern, s.Probe.Legacy.Deviations = spec.Rev20260728, &modern, nil
	}
	for name, c := range map[string]struct {
		change         change
		blocked, works string
	}{
		"capabilities":        {malformed(spec.CapabilityShape), "claude-code claude-desktop gemini cursor opencode sdk-typescript sdk-typescript-2", ""},
		"in 2026-07-28 alone": {both(malformed(spec.ModernResultType), inModernEra), "claude-code sdk-typescript-2", "gemini vscode opencode sdk-typescript sdk-python"},
	} {
		verdicts := judge(c.change)
		if isBlocked, works := having(verdicts, blocked), having(verdicts, record.FitWorks); isBlocked != c.blocked || works != c.works {
			t.Errorf("%s: blocked in %q, works in %q", name, isBlocked, works)
		}
	}
	if got := having(judge(malformed(spec.SSEEventFraming)), blocked); got != "sdk-go" {
		t.Errorf("a warning that stops the Go SDK: blocked in %q", got)
	}
}

// A rule about security, a package or a directory may fail a server that clients do use.
func TestNoRuleFailsAServerThatEveryClientUses(t *testing.T) {
	for _, rule := range rules.Catalog() {
		id := string(rule.ID)
		aboutPackage := strings.HasPrefix(id, "plugin.") && !strings.HasPrefix(id, "plugin.runtime.")
		if rule.Severity != record.SeverityFail || aboutPackage || rule.ID == rules.ListingID || rules.Security(&record.Finding{ID: id}) {
			continue
		}
		for _, source := range []*record.Location{nil, {Client: "cline"}, {Client: "cursor"}} {
			s := sound()
			s.Source = source
			verdicts, _ := Judge(s, rules.Verdict{Harms: []rules.Harm{{Rule: &rule, Effect: rule.Clients}}})
			if having(verdicts, record.FitWorks) == "*" {
				t.Errorf("%s fails a server from %+v, and every client works", id, source)
			}
		}
	}
}

func TestMissingFactsAreUnknown(t *testing.T) {
	for name, c := range map[string]change{
		"only planned": func(s *record.Server) { s.Probe = nil },
		"not contacted": func(s *record.Server) {
			s.Probe = &record.Probe{Visit: record.Visit{Refusal: &record.Refusal{Reason: record.RefusedNetwork}}}
		},
		"basic level":      func(s *record.Server) { s.Probe.Tools, s.Probe.Legacy.Lists = nil, nil },
		"an older capture": func(s *record.Server) { s.Probe.Tools[0].Facts, s.Probe.Summary = nil, nil },
		"a vast schema":    trait(record.TraitUnchecked),
	} {
		if got := having(judge(c), unknown); got != "*" {
			t.Errorf("%s: unknown only in %s", name, got)
		}
	}
}
