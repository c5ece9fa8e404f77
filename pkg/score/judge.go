package score

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/baseline"
	"mcplumb/pkg/score/internal/fit"
	"mcplumb/pkg/score/internal/policy"
	"mcplumb/pkg/score/internal/rules"
)

// judge holds everything that a verdict depends on. It is safe for concurrent use.
type judge struct {
	opts     Options
	today    string
	policy   *policy.Policy
	baseline *baseline.Baseline // nil without --baseline
	running  runningRules
	gates    []expression
	clients  []record.ClientName // those of --require-client
	// advisories are the lock files of --advisories.
	advisories  []*record.Source
	directories []*clients.Directory // those of --listing
}

// runningRules tells a baseline which rules this run applies.
type runningRules struct {
	*policy.Policy
	ids []string
}

func (r runningRules) Runs(id string) bool { return slices.Contains(r.ids, id) }

// outcome is what became of one record.
type outcome struct {
	// record is nil for one that is dropped.
	record *record.Record
	// One of server and source is set for a record that has a score.
	server *record.Server
	source *record.Source
	score  *record.Score
	// postponed marks a config that is judged once all its servers have been.
	postponed bool
	// compared says that the server's catalog was compared with the baseline's.
	compared bool
	problem  error
}

func newJudge(opts Options) (*judge, error) {
	j := &judge{opts: opts}
	var err error
	if j.today, err = policy.Today(opts.Now); err != nil {
		return nil, err
	}
	if j.policy, err = policy.Load(opts.Policy); err != nil {
		return nil, err
	}
	if err := j.policy.FailOn(opts.FailOn); err != nil {
		return nil, fmt.Errorf("--fail-on: %w", err)
	}
	if err := j.prepareGates(); err != nil {
		return nil, err
	}
	if err := j.loadAdvisories(); err != nil {
		return nil, fmt.Errorf("--advisories: %w", err)
	}
	j.running = runningRules{j.policy, slices.DeleteFunc(j.policy.RuleIDs(), func(id string) bool {
		return id == "mcp.auth.stranger_served" && !opts.RequireAuthorization || id == string(rules.ListingID) && j.directories == nil
	})}
	if opts.Baseline != "" {
		if j.baseline, err = baseline.Load(opts.Baseline); err != nil {
			return nil, fmt.Errorf("--baseline: %w", err)
		}
	}
	return j, nil
}

func (j *judge) close() {
	if j.baseline != nil {
		j.baseline.Close()
	}
}

func (j *judge) score(r *record.Record) outcome {
	switch r.Kind {
	case record.KindServer:
		return j.scoreServer(r)
	case record.KindSource:
		return j.admitSource(r)
	}
	return outcome{record: r}
}

func (j *judge) scoreServer(r *record.Record) outcome {
	r.Delete("score")
	server, err := r.Server()
	if err != nil {
		return outcome{record: r, problem: err}
	}
	if j.opts.PlanOnly {
		server.Probe, server.Stream = nil, nil
	}
	judged := rules.Judge(server)
	if j.baseline != nil {
		if former := j.baseline.ToolsGone(server); former > 0 {
			judged.LoseTools(server, former)
		}
		judged.SlowDown(server, j.baseline.Probe)
	}
	score := &record.Score{Status: record.StatusSkipped, Gate: record.StatusPass, Scorecard: judged.Scorecard, Findings: judged.Findings}
	o := outcome{record: r, server: server, score: score}
	var expressionErr error
	if server.Plan.Active() {
		j.addVerdicts(server, judged, score)
		j.addChecklists(score, server, func(d *clients.Directory) []clients.Result { return d.Server(server) })
		expressionErr = j.addTeamFindings(r, server, score)
	}
	comparison := baseline.NotCompared
	if j.baseline != nil {
		comparison, o.problem = j.baseline.CompareServer(server, judged.Checked, score, j.running)
		o.compared = comparison == baseline.Compared
	}
	j.policy.Apply(score.Findings, server, j.today)
	if server.Plan.InUse() {
		score.Status = status(score.Findings, judged.Checked)
		j.policy.Gate(score)
	}
	// Nothing can be asked of a server whose outage is waived.
	isWaivedOutage := judged.Contacted && !judged.Checked && j.policy.WaivesOutage(score.Findings, server, j.today)
	if server.Plan.Active() && !isWaivedOutage {
		verdict.Fail(score, j.listingReasons(score)...)
		verdict.Fail(score, j.unmetRequirements(server, judged, score)...)
		verdict.Fail(score, j.driftReasons(score.Drift, comparison)...)
		if expressionErr == nil {
			expressionErr = j.applyGates(r, score)
		}
	}
	if expressionErr != nil {
		o.problem = cmp.Or(o.problem, error(&record.LineError{File: r.File, Line: r.Line, Cause: expressionErr.Error()}))
		verdict.Fail(score, verdict.BadExpression)
	}
	r.Set("score", score)
	return o
}

// addVerdicts adds the gaps, the clients' verdicts, and the findings that the catalog does not make by itself.
func (j *judge) addVerdicts(server *record.Server, judged rules.Verdict, score *record.Score) {
	var more []record.Finding
	score.Gaps, score.Unexamined = verdict.Gaps(server), verdict.Unexamined(server.Probe)
	score.Clients, more = fit.Judge(server, judged)
	for _, name := range j.clients {
		v := score.Clients[name]
		v.Required = true
		score.Clients[name] = v
	}
	if j.opts.RequireAuthorization {
		more = append(more, rules.RequireAuthorization(server)...)
	}
	if len(more) > 0 {
		score.Findings = append(score.Findings, more...)
		slices.SortStableFunc(score.Findings, verdict.WorstFirst)
	}
}

func (j *judge) addTeamFindings(r *record.Record, server *record.Server, score *record.Score) error {
	if !j.policy.HasRules() {
		return nil
	}
	input, err := j.jqInput(r)
	if err != nil {
		return err
	}
	findings, err := j.policy.Judge(server, input)
	score.Findings = append(score.Findings, findings...)
	return err
}

// status is the worst severity, but never a pass for what was not checked.
func status(findings []record.Finding, checked bool) record.Status {
	worst := record.StatusPass
	for i := range findings {
		if findings[i].Suppression == nil {
			worst = worst.Worst(findings[i].Severity.Status())
		}
	}
	if worst == record.StatusPass && !checked {
		return record.StatusSkipped
	}
	return worst
}

// jqInput is the record as expressions see it.
func (j *judge) jqInput(r *record.Record) (any, error) {
	input, err := jq.Decode(r.AppendJSON(nil))
	if members, ok := input.(map[string]any); ok && j.opts.PlanOnly {
		delete(members, "probe")
		delete(members, "stream")
	}
	return input, err
}
