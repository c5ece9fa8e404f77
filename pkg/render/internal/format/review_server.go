package format

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writePlan shows every member of one server's plan, in full.
func (d document) writePlan(s *report.Subject) {
	plan := s.WholePlan()
	d.subsection(code(s.Name))
	d.field("Decision", decisionSpan(plan.Decision), prose(", "+string(plan.RiskLevel)+" risk"))
	for _, reason := range plan.RiskReasons {
		d.item(1, prose(reason))
	}
	d.field("Left alone", prose(report.WhyExcluded(plan)))
	d.field("Configured in", code(s.Place()), faint(phrase.Brackets(s.Source.Client, s.Source.Scope)))
	d.field("Transport", prose(string(plan.Transport)), prose(phrase.Brackets(string(plan.NetworkClass), phrase.If(plan.Fallback, "falls back on HTTP+SSE"))))
	d.setting("URL", plan.URL, phrase.If(plan.KeepURL, "path and query declared public"))
	d.setting("Command", plan.Command)
	if len(plan.Args) > 0 {
		d.field("Arguments", code(quoteAll(plan.Args)), nonASCIIMark(plan.Args...))
	}
	d.setting("Working folder", plan.Cwd)
	d.setting("Root folder", plan.Root, phrase.If(plan.Packaged, "a plugin package"), phrase.If(plan.FixedRoot, "the digest covers this path"))
	d.settings("Headers", plan.Headers)
	if len(plan.AddedHeaders) > 0 {
		d.field("Headers added by --header", codeList(plan.AddedHeaders)...)
	}
	d.writeSignIn(plan.OAuth)
	d.settings("Environment", plan.Env)
	d.settings("Variables declared public", plan.Expanded)
	if plan.Sandbox != nil {
		d.field("Sandbox", code(phrase.Join([]string{string(plan.Sandbox.Kind), plan.Sandbox.Image}, " ")))
	} else if plan.Transport == record.TransportStdio {
		d.field("Sandbox", prose("none"))
	}
	if len(plan.Withheld) > 0 {
		d.field("Withheld secrets", append(codeList(plan.Withheld), prose(" (shown as "), code("***"), prose("; the digest does not cover their values)"))...)
	}
	for _, problem := range plan.Problems {
		d.field("Problem", prose(describeProblem(problem)))
	}
	for _, call := range plan.Calls {
		d.writePlannedCall(call)
	}
	d.field("Call", prose(phrase.If(plan.CallReadOnly, "each tool that declares readOnlyHint, with made-up arguments")))
	for _, name := range plan.TryClients {
		d.field("Runs the client", code(string(name)))
	}
	d.field("Consents needed", codeList(plan.ApprovalRequirements)...)
	if len(plan.ProbeMethods) > 0 {
		d.field("Requests", prose(phrase.Join([]string{string(plan.Checks), "checks, " + text.Plural(plan.RequestCeiling, "request") + " at most"}, " ")))
	}
	for _, method := range plan.ProbeMethods {
		d.item(1, prose(method))
	}
	d.field("Digest", code(plan.Digest))
}

func (d document) writeSignIn(client *record.OAuthClient) {
	switch {
	case client == nil:
		return
	case client.Login && client.Issuer == "":
		d.field("Signs in at", prose("the issuer that the server names (as a person, in a browser)"))
	case client.Login:
		d.setting("Signs in at", client.Issuer, "as a person, in a browser")
	default:
		d.setting("Signs in at", cmp.Or(client.Issuer, "no issuer"), "OAuth client credentials")
	}
	d.details([][2]string{{"client id", client.ClientID}, {"secret", client.Secret}, {"private key", client.Key}, {"scope", client.Scope}, {"comes back to", client.Redirect}})
}

func (d document) writePlannedCall(call record.PlannedCall) {
	d.field("Call", code(call.Method()+" "+quote(call.Target())), nonASCIIMark(call.Target()),
		prose(phrase.If(call.Mutates, " ")), toned(phrase.If(call.Mutates, "(may change data)"), record.StatusWarn))
	d.details([][2]string{
		{"arguments", string(call.Canonical().Arguments)}, {"answers", string(call.Canonical().Answers)}, {"expect", call.Expect}, {"expect an error", phrase.If(call.ExpectError, "yes")},
		{"within", phrase.If(call.WithinMillis > 0, record.Duration(call.WithinMillis).String())},
	})
}

// details lists the labelled values that are set, under the last item.
func (d document) details(pairs [][2]string) {
	for _, pair := range pairs {
		if label, value := pair[0], pair[1]; value != "" {
			d.item(1, prose(label+": "), code(value), nonASCIIMark(value))
		}
	}
}

func (d document) setting(label, value string, remarks ...string) {
	if value != "" {
		d.field(label, code(quote(value)), nonASCIIMark(value), prose(phrase.Brackets(remarks...)))
	}
}

func (d document) settings(label string, values map[string]string) {
	if len(values) > 0 {
		d.item(0, strong(label+":"))
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		d.item(1, code(quote(name)+" = "+quote(values[name])), nonASCIIMark(name, values[name]))
	}
}

func commandOrURL(plan *record.Plan) string {
	switch {
	case plan.Transport == record.TransportStdio:
		return quoteAll(append([]string{plan.Command}, plan.Args...))
	case plan.URL == "":
		return ""
	}
	return quote(plan.URL)
}

// quote shows where a value begins and ends, and spells out what cannot be seen.
func quote(value string) string {
	quoted := strconv.Quote(value)
	if value != "" && quoted[1:len(quoted)-1] == value && !strings.Contains(value, " ") {
		return value
	}
	return strings.ReplaceAll(quoted, "  ", ` \x20`) // a browser would fold the spaces into one
}

func quoteAll(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(value)
	}
	return strings.Join(quoted, " ")
}

// nonASCIIMark warns of letters that may only look like ASCII ones.
func nonASCIIMark(values ...string) span {
	foreign := strings.ContainsFunc(strings.Join(values, ""), func(r rune) bool { return r > unicode.MaxASCII })
	return prose(phrase.If(foreign, " (has characters outside ASCII)"))
}

func describeProblem(p record.Problem) string {
	kind := strings.ReplaceAll(string(p.Kind), "_", " ")
	return phrase.Join([]string{kind, p.Detail}, ": ") + phrase.Brackets(p.Member, phrase.If(p.Line > 0, "line "+strconv.Itoa(p.Line)))
}
