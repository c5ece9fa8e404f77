package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeReview writes the plan for whoever must approve it. In text, a plan
// that was scored is an overview, since its findings are what was asked for.
func (d document) writeReview() {
	whole := d
	whole.all = d.all || d.wholePlan
	brief := d.Scored && !whole.all
	if len(d.Servers) > 0 {
		d.writeApproval(brief)
		if !brief {
			whole.writeScope()
		}
		whole.writePlans()
	}
	if brief {
		d.writeFilesWithFaults()
	} else {
		d.writeConfigFiles()
	}
}

// writePlans has the riskiest server first.
func (d document) writePlans() {
	d.section("Servers")
	servers := slices.Clone(d.Servers)
	slices.SortStableFunc(servers, func(a, b *report.Subject) int {
		return cmp.Compare(decisionRank(a.Plan.Decision), decisionRank(b.Plan.Decision))
	})
	detailed := d.all || len(servers) <= report.FewServers && !d.Scored
	if len(servers) > 1 || !detailed {
		table(d, servers, []string{"Decision", "Risk", "Server", "Transport", "Destination"}, func(s *report.Subject) []span {
			return []span{decisionSpan(s.Plan.Decision), prose(string(s.Plan.RiskLevel)), code(s.Name), prose(string(s.Plan.Transport)), code(commandOrURL(s.WholePlan()))}
		})
	}
	if !detailed {
		d.paragraph(hint("This is an overview. For a review, with the digest to approve, use render --all or --format markdown."))
		return
	}
	for _, s := range servers {
		d.writePlan(s)
	}
}

// writeFilesWithFaults tells which of several packages and configs need work.
func (d document) writeFilesWithFaults() {
	faulty := slices.DeleteFunc(slices.Clone(d.Sources), func(s *report.Subject) bool { return !s.GateFailed && s.Counts().Fail+s.Counts().Warn == 0 })
	if len(faulty) < 2 {
		return
	}
	d.section("Packages and configs, worst first")
	table(d, faulty, []string{"Status", "Findings", "File"}, func(s *report.Subject) []span {
		return []span{statusSpan(s.Status), prose(s.Standing()), code(s.Name)}
	})
}

func (d document) writeConfigFiles() {
	configs, bareManifests := d.ConfigFiles()
	if d.all || len(bareManifests) <= report.FewServers {
		configs, bareManifests = d.Sources, nil
	}
	if len(d.Sources) > 0 {
		d.section("Config files")
	}
	d.all = d.all || d.wholePlan
	listUpTo(d, configs, mostRows, 0, func(s *report.Subject) {
		d.item(0, code(s.Name), faint(phrase.Brackets(s.Source.Client, s.Digest)))
		for _, problem := range s.Problems {
			d.item(1, prose("Problem: "+describeProblem(problem)))
		}
	})
	if len(bareManifests) > 0 {
		d.item(0, hint(text.Plural(len(bareManifests), "package manifest")+" that declare no server themselves; render --all lists them"))
	}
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

func (d document) writeApproval(brief bool) {
	d.section("Approval")
	d.field("Decision", decisionSpan(d.End.Decision))
	var consents []string
	for _, s := range d.Servers {
		if report.WhyExcluded(s.Plan) == "" {
			consents = append(consents, s.Plan.ApprovalRequirements...)
		}
	}
	d.field("Consents needed", codeList(report.SortedSet(consents))...)
	if brief {
		return
	}
	d.field("Plan digest", code(d.End.PlanDigest))
	switch {
	case !d.End.Complete:
		d.item(0, toned("Do not approve this digest: the plan is incomplete.", record.StatusFail))
	case d.End.PlanDigest != "":
		d.item(0, prose(cli.AsTyped("To approve, give that digest to --runtime-approval-digest of probe and sse-observe.")))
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
	var remote, local, uncontained, requests, calls, mutating, guessed, signIns, logins int
	var leftAlone []*report.Subject
	for _, s := range d.Servers {
		if report.WhyExcluded(s.Plan) != "" {
			leftAlone = append(leftAlone, s)
			continue
		}
		for _, call := range s.Plan.Calls {
			calls++
			if call.Mutates {
				mutating++
			}
		}
		if s.Plan.CallReadOnly {
			guessed++
		}
		if s.Plan.OAuth != nil && s.Plan.OAuth.Login {
			logins++
		} else if s.Plan.OAuth != nil {
			signIns++
		}
		switch {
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
	if logins > 0 {
		d.item(0, prose("Sign in as a person to "+text.Plural(logins, "server")+". That may register clients at each issuer, and opens its page in a browser."))
	}
	if signIns > 0 {
		d.item(0, prose("Ask the planned issuer for a token, for "+text.Plural(signIns, "server")+". Only that issuer gets the client's secret."))
	}
	if calls > 0 {
		d.item(0, prose("Make "+text.Plural(calls, "planned call")), toned(phrase.If(mutating > 0, ", of which "+strconv.Itoa(mutating)+" may change data"), record.StatusWarn), prose("."))
	}
	if guessed > 0 {
		d.item(0, prose("Call each tool that declares itself read-only, with made-up arguments, on "+text.Plural(guessed, "server")+"."))
	}
	if remote+local == 0 {
		d.item(0, prose("Nothing."))
	}
	d.section("What will not be done")
	d.item(0, prose("Nothing is contacted or started, and no credential is sent, without its consent."))
	if remote > 0 {
		d.item(0, prose("No remote server gets a tool call, a resource read or a prompt request"+phrase.If(calls+guessed > 0, ", apart from the planned calls")+". No redirect to another origin is followed."))
		d.item(0, prose("No session is deleted, unless "), code("--allow-session-lifecycle"), prose(" is given too."))
	}
	if local > 0 {
		d.item(0, prose("No tool is called unless it declares itself read-only"+phrase.If(mutating > 0, ", or its planned call says mutates")+"."))
	}
	listUpTo(d, leftAlone, mostRows, 0, func(s *report.Subject) {
		d.item(0, code(s.Name), prose(" is left alone ("+report.WhyExcluded(s.Plan)+")."))
	})
}
