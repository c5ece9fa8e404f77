// Package clients gives the verdict of each known client on a server. A
// client's profile is the limits that name it, and these are data.
package clients

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// Verdicts holds one for every client. Servers may share it, so it must not be changed.
type Verdicts = map[record.ClientName]record.ClientVerdict

var (
	everyClient = record.ClientNames()
	limits      = sync.OnceValue(func() []Limit {
		return slices.Concat(connectionLimits(), signInLimits(), nameLimits(), schemaLimits(), sizeLimits())
	})
	allWork = sync.OnceValue(func() Verdicts { return verdicts(nil) })
)

// Profile is what is known of one client.
type Profile struct {
	Name   record.ClientName `json:"name"`
	Title  string            `json:"title"`
	Limits []Limit           `json:"limits"`
}

// ProfileOf lists a client's limits.
func ProfileOf(name record.ClientName) Profile {
	own := slices.DeleteFunc(slices.Clone(limits()), func(l Limit) bool { return !slices.Contains(l.clients, name) })
	return Profile{name, name.Title(), own}
}

// Parse reads clients' names, which may be joined by commas.
func Parse(values []string) (names []record.ClientName, _ error) {
	for _, list := range values {
		for value := range strings.SplitSeq(list, ",") {
			name := record.ClientName(strings.ToLower(strings.TrimSpace(value)))
			if !slices.Contains(everyClient, name) {
				return nil, fmt.Errorf("%q is no known client; the clients are %s", value, strings.Trim(fmt.Sprint(everyClient), "[]"))
			}
			names = append(names, name)
		}
	}
	return names, nil
}

// objection is a reason that some clients share.
type objection struct {
	record.ClientReason
	clients []record.ClientName
}

// Judge gives the verdicts on an enabled server, and the findings that hold it to its config's own client.
func Judge(s *record.Server, judged rules.Verdict) (Verdicts, []record.Finding) {
	f := newFacts(s)
	objections := faultObjections(f, judged)
	own, configured := ownClient(s.Source)
	var findings []record.Finding
	for i := range limits() {
		limit := &limits()[i]
		b := limit.test.apply(f)
		if b.message == "" {
			continue
		}
		reason := record.ClientReason{Limit: limit.ID, Verdict: limit.Verdict, Message: b.message, Detail: limit.Text}
		if b.count > 0 {
			reason.Tool = cmp.Or(f.probe.Tools[b.first].Name, "index "+strconv.Itoa(b.first))
		}
		objections = append(objections, objection{reason, limit.clients})
		if configured && slices.Contains(limit.clients, own) {
			findings = append(findings, ownFindings(s, own, limit, b, judged.Findings)...)
		}
	}
	if lacking := f.missing(); lacking != "" {
		objections = append(objections, objection{record.ClientReason{Verdict: unknown, Message: lacking}, everyClient})
	}
	if len(objections) == 0 {
		return allWork(), nil
	}
	return verdicts(objections), findings
}

// worstFirst puts unknown before degraded, since what is not known may block.
var worstFirst = []record.Fit{blocked, unknown, degraded}

func verdicts(objections []objection) Verdicts {
	slices.SortStableFunc(objections, func(a, b objection) int {
		return slices.Index(worstFirst, a.Verdict) - slices.Index(worstFirst, b.Verdict)
	})
	all := make(Verdicts, len(everyClient))
	for _, name := range everyClient {
		v := record.ClientVerdict{Verdict: record.FitWorks}
		for _, o := range objections {
			// Once a client is blocked, what is unknown no longer matters.
			if !slices.Contains(o.clients, name) || v.Verdict == blocked && o.Verdict == unknown {
				continue
			}
			v.Reasons = append(v.Reasons, o.ClientReason)
			v.Verdict = v.Reasons[0].Verdict
		}
		all[name] = v
	}
	return all
}
