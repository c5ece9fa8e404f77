package act

import (
	"cmp"
	"context"
	"io"
	"iter"
	"sync"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// Stage is the work of one acting stage, which yields Facts for each server.
type Stage[Facts any] struct {
	Name string
	// Member is where the facts go in a record, and Derived what follows from it.
	Member  string
	Derived []string
	// Column is where the stage shows its progress on a terminal that it shares.
	Column int
	// Wants picks among the active servers.
	Wants func(*record.Server) bool
	// ExtraTime adds to a server's total deadline.
	ExtraTime func(*record.Server) time.Duration
	// Visit contacts the server. The returned visit is the one within the facts.
	Visit func(context.Context, *Target) (*Facts, *record.Visit)
	// SharesConnections says that servers of one origin are cheaper to visit together.
	SharesConnections bool
}

// maxWaitingTime bounds what is not charged to a server: queueing, rate limits and the stage's own stalls.
const maxWaitingTime = 10 * time.Minute

// run is the state of one invocation.
type run struct {
	name     string
	settings *Settings
	access
	logins
	guard   *netguard.Guard
	secrets config.Secrets
	output  *output

	mu     sync.Mutex
	stderr io.Writer
}

// job is a record on its way through the stage. Its server is nil for the other kinds.
type job struct {
	record *record.Record
	server *record.Server
}

// Run works through the servers of the input, and writes each as it is finished.
func (stage Stage[Facts]) Run(ctx context.Context, settings Settings, streams cli.Streams) error {
	r := &run{name: stage.Name, settings: &settings, stderr: streams.Err}
	if err := r.configure(); err != nil {
		return err
	}
	defer steady.Watch()()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.output = &output{records: record.NewWriter(streams.Out), onError: stop}
	streams.Err = lockedWriter{r}
	input, err := stream.NewInput(ctx, stage.Name, settings.Selection, streams)
	if err != nil {
		return err
	}
	var plan planSummary
	jobs := stage.jobs(input, settings.Files, &plan)
	if settings.ApprovalDigest != nil || settings.ApprovedPlan != nil {
		held := hold(jobs)
		if err := approve(ctx, &settings, held, &plan, input); err != nil {
			r.output.write(input.Begin(), record.New(record.KindEnd, record.End{}))
			return cmp.Or(err, r.output.flush())
		}
		jobs = held.jobs
	}
	stage.work(ctx, r, jobs)
	r.reportUnusedGrants()
	tokenErr := r.logins.close()
	if ctx.Err() != nil || tokenErr != nil {
		input.MarkIncomplete()
	}
	end, err := input.Finish()
	plan.correct(&end)
	r.output.write(input.EndRecord(end))
	return cmp.Or(r.output.flush(), err, tokenErr)
}

func (r *run) configure() error {
	if err := r.settings.validate(); err != nil {
		return err
	}
	if err := r.configureAccess(); err != nil {
		return err
	}
	r.guard.Retries, r.guard.WaitUntil = *r.settings.Retries, time.Now().Add(r.settings.Wait)
	return r.configureLogins()
}

// jobs yields the records without what this stage replaces, and with each plan derived anew.
func (stage Stage[Facts]) jobs(input *stream.Input, files []string, plan *planSummary) iter.Seq[job] {
	return func(yield func(job) bool) {
		for rec := range input.Relayed(files) {
			j := job{record: rec}
			if rec.Kind == record.KindSource || rec.Kind == record.KindServer {
				if rec.Get(stage.Member) != nil {
					rec.Delete(stage.Derived...)
				}
				rec.Delete(stage.Member, "score")
			}
			if rec.Kind == record.KindSource {
				plan.decision = plan.decision.Strongest(stream.SourceDecision(rec))
			}
			if rec.Kind == record.KindServer {
				if server, err := rec.Server(); err != nil {
					input.Complain(err)
				} else {
					j.server = server
					plan.rederive(j)
				}
			}
			if !yield(j) {
				return
			}
		}
	}
}

func (stage Stage[Facts]) work(ctx context.Context, r *run, jobs iter.Seq[job]) {
	queue := newScheduler(r.settings)
	if stage.SharesConnections {
		queue.lookAhead()
	}
	progress := startProgress(r, stage.Column)
	defer progress.finish()
	defer queue.wait()
	for j := range jobs {
		r.notePlan(j.server)
		if j.server == nil || !j.server.Plan.Active() || !stage.Wants(j.server) {
			r.output.write(j.record)
		} else {
			progress.total.Add(1)
			queue.submit(j.server, func() {
				stage.visit(ctx, r, j)
				progress.done.Add(1)
				r.output.write(j.record)
			})
		}
		if r.output.failed() {
			return
		}
	}
}

// visit leaves the record without facts when an interrupt cut the work short.
func (stage Stage[Facts]) visit(ctx context.Context, r *run, j job) {
	if ctx.Err() != nil {
		return
	}
	start := time.Now()
	budget := r.settings.timeFor(j.server) + stage.ExtraTime(j.server)
	waiting := maxWaitingTime
	if plansLogin(&j.server.Plan) && r.browser != nil {
		waiting += maxLoginQueue
	}
	bounded, release := context.WithTimeout(ctx, budget+waiting)
	defer release()
	limited, cancel := steady.WithTimeout(bounded, budget)
	defer cancel()
	target := &Target{Server: j.server, Settings: r.settings, run: r}
	facts, visit := stage.Visit(target.listen(limited), target)
	target.finish(visit)
	if ctx.Err() == nil {
		visit.ObservedAt, visit.Millis = start.UTC().Truncate(time.Millisecond), record.Millis(time.Since(start)-target.Person.Waited())
		visit.OutOfBudget = visit.OutOfBudget || limited.Err() != nil
		j.record.Set(stage.Member, facts)
	}
}

func (r *run) say(message error) { cli.Say(lockedWriter{r}, r.name, message) }

// lockedWriter is standard error for many goroutines.
type lockedWriter struct{ *run }

func (w lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.stderr.Write(p)
}
