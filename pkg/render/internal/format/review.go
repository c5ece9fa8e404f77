package format

import (
	"cmp"
	"fmt"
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

// writeReview writes the plan for whoever must approve it.
func (d document) writeReview() {
	d.all = d.all || d.wholePlan
	servers := slices.Clone(d.Servers)
	slices.SortStableFunc(servers, func(a, b *report.Subject) int {
		return cmp.Compare(decisionRank(a.Plan.Decision), decisionRank(b.Plan.Decision))
	})
	if len(servers) > 0 {
		d.writeApproval()
		d.writeScope()
		d.section("Servers")
	}
	detailed := d.all || len(servers) <= fewServers && !d.Scored
	if len(servers) > 1 || len(servers) == 1 && !detailed {
		d.serverTable(servers, []string{"Decision", "Risk", "Server", "Transport", "Destination"}, func(s *report.Subject) []span {
			return []span{decisionSpan(s.Plan.Decision), prose(string(s.Plan.RiskLevel)), code(s.Name), prose(string(s.Plan.Transport)), code(commandOrURL(s.Plan))}
		})
	}
	if detailed {
		for _, s := range servers {
			d.writePlan(s)
		}
	} else if len(servers) > 0 {
		d.paragraph(faint("This is an overview. Review with render --all, or render --format markdown."))
	}
	if len(d.Sources) > 0 {
		d.section("Config files")
	}
	listUpTo(d, d.Sources, mostRows, 0, func(s *report.Subject) {
		d.item(0, code(s.Name), faint(phrase.Brackets(s.Source.Client, s.Digest)))
		for _, problem := range s.Problems {
			d.item(1, prose("Problem: "+describeProblem(problem)))
		}
	})
}

func decisionRank(decision record.Decision) int {
	return slices.Index([]record.Decision{record.DecisionDeny, record.DecisionSandbox, record.DecisionReview, record.DecisionAllow}, decision)
}

func decisionSpan(decision record.Decision) span {
	switch decision {
	case record.DecisionDeny:
		return toned(string(decision), record.StatusFail)
	case record.DecisionSandbox:
		return toned(string(decision), record.StatusWarn)
	}
	return prose(cmp.Or(string(decision), "none"))
}

func (d document) writeApproval() {
	d.section("Approval")
	d.field("Decision", decisionSpan(d.End.Decision))
	var consents []string
	for _, s := range d.Servers {
		if report.WhyExcluded(s.Plan) == "" {
			consents = append(consents, s.Plan.ApprovalRequirements...)
		}
	}
	d.field("Consents needed", codeList(report.SortedSet(consents))...)
	d.field("Plan digest", code(d.End.PlanDigest))
	switch {
	case !d.End.Complete:
		d.item(0, toned("Do not approve this digest: the plan is incomplete.", record.StatusFail))
	case d.End.PlanDigest != "":
		d.item(0, prose("To approve, give that digest to "), code("--runtime-approval-digest"), prose(" of probe and sse-observe."))
	}
}

func codeList(items []string) []span {
	if len(items) == 0 {
		return []span{prose("none")}
	}
	var spans []span
	for _, item := range items {
		spans = append(spans, prose(" "), code(item))
	}
	return spans[1:]
}

func (d document) writeScope() {
	var remote, local, uncontained, requests int
	var leftAlone []*report.Subject
	for _, s := range d.Servers {
		switch {
		case report.WhyExcluded(s.Plan) != "":
			leftAlone = append(leftAlone, s)
		case s.Plan.Transport != record.TransportStdio:
			remote, requests = remote+1, requests+s.Plan.RequestCeiling
		case s.Plan.Sandbox == nil:
			local, uncontained = local+1, uncontained+1
		default:
			local++
		}
	}
	d.section("What will be done, given those consents")
	if remote > 0 {
		d.item(0, prose(fmt.Sprintf("Contact %s, with at most %s in all.", text.Plural(remote, "remote server"), text.Plural(requests, "request"))))
	}
	if local > 0 {
		d.item(0, prose("Start "+text.Plural(local, "command")+phrase.Brackets(phrase.If(uncontained > 0, strconv.Itoa(uncontained)+" without a sandbox"))+
			". Approval covers the command line, not the code behind it."))
	}
	if remote+local == 0 {
		d.item(0, prose("Nothing."))
	}
	d.section("What will not be done")
	d.item(0, prose("Nothing is contacted or started, and no credential is sent, without its consent."))
	if remote > 0 {
		d.item(0, prose("No remote server gets a tool call, a resource read or a prompt request. No redirect is followed."))
		d.item(0, prose("No session is deleted, unless "), code("--allow-session-lifecycle"), prose(" is given too."))
	}
	if local > 0 {
		d.item(0, prose("No tool is called unless it declares itself read-only."))
	}
	listUpTo(d, leftAlone, mostRows, 0, func(s *report.Subject) {
		d.item(0, code(s.Name), prose(" is left alone ("+report.WhyExcluded(s.Plan)+")."))
	})
}

// writePlan shows every member of one server's plan, in full.
func (d document) writePlan(s *report.Subject) {
	plan := s.Plan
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
		d.field("Headers added by plan --header", codeList(plan.AddedHeaders)...)
	}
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
	d.field("Consents needed", codeList(plan.ApprovalRequirements)...)
	if len(plan.ProbeMethods) > 0 {
		d.field("Requests", prose(phrase.Join([]string{string(plan.Checks), "checks, " + text.Plural(plan.RequestCeiling, "request") + " at most"}, " ")))
	}
	for _, method := range plan.ProbeMethods {
		d.item(1, prose(method))
	}
	d.field("Digest", code(plan.Digest))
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
