package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// sameRunGap is how far apart captures of different servers may be, and still be one run.
const sameRunGap = time.Hour

// PastRun is one run in a trend.
type PastRun struct {
	Observed time.Time
	Outcome  Outcome
	Partial  bool
	Servers  record.Tally
	// Worse and Better compare it with the run before.
	Worse, Better []Turn
}

// capture is what a first look tells of one file, or of the files of one run.
type capture struct {
	files    []string
	observed time.Time
	shards   *record.Shards
	servers  map[string]bool
}

// LoadHistory reports on the newest run among the files, with a point for each run.
func (l Loader) LoadHistory(ctx context.Context, files []string) (*Report, error) {
	files = slices.Clone(files)
	captures := make([]*capture, len(files))
	for i, name := range files {
		// A pipe, such as <(git show …), is copied so that it can be read twice.
		if info, err := os.Stat(name); name == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			folder, err := os.MkdirTemp("", "render-")
			if err != nil {
				return nil, err
			}
			defer os.RemoveAll(folder)
			files[i] = filepath.Join(folder, "argument-"+strconv.Itoa(i+1))
			if err := l.copyPipe(ctx, name, files[i]); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		captures[i] = scanCapture(files[i])
	}
	var newest *Report
	var history []PastRun
	var fault error
	for _, run := range groupRuns(captures) {
		slices.SortFunc(run.files, func(a, b string) int { return slices.Index(files, a) - slices.Index(files, b) })
		r, err := l.Load(ctx, run.files)
		if err != nil {
			return nil, err
		}
		point := PastRun{Observed: r.Observed, Outcome: r.Outcome(), Partial: r.End.Partial, Servers: r.Summary.Servers}
		if newest != nil {
			point.Worse, point.Better = r.turnsSince(newest)
		}
		newest, history, fault = r, append(history, point), cmp.Or(fault, r.Fault)
	}
	if len(history) > 1 {
		newest.History = history
	}
	newest.Fault = fault
	return newest, nil
}

func (l Loader) copyPipe(ctx context.Context, name, destination string) error {
	source, err := stream.Open(ctx, name, l.Streams.In)
	if err != nil {
		return err
	}
	defer source.Close()
	file, err := os.Create(destination)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Close())
}

// scanCapture ignores bad input, which the second reading reports.
func scanCapture(name string) *capture {
	c := &capture{files: []string{name}, servers: map[string]bool{}}
	file, err := os.Open(name)
	if err != nil {
		return c
	}
	defer file.Close()
	var frames stream.Frames
	for reader := record.NewReader(file, name); ; {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			c.shards = frames.End().Shards
			return c
		}
		if err == nil && frames.Read(r) == nil && r.Kind == record.KindServer {
			c.note(r)
		}
	}
}

func (c *capture) note(server *record.Record) {
	c.servers[string(server.Get("name"))] = true
	for _, stage := range []string{"probe", "stream"} {
		if observed := gjson.GetBytes(server.Get(stage), "observedAt").Time(); observed.After(c.observed) {
			c.observed = observed
		}
	}
}

// groupRuns merges the captures that belong together, oldest run first.
func groupRuns(captures []*capture) []*capture {
	slices.SortStableFunc(captures, func(a, b *capture) int {
		if a.observed.IsZero() != b.observed.IsZero() {
			return b.observed.Compare(a.observed) // the undated one goes last
		}
		return cmp.Or(a.observed.Compare(b.observed), cmp.Compare(a.files[0], b.files[0]))
	})
	var runs []*capture
	for _, c := range captures {
		if run := runOf(c, runs); run != nil {
			run.merge(c)
		} else {
			runs = append(runs, c)
		}
	}
	return runs
}

// runOf is nil for a capture that starts a run.
func runOf(c *capture, runs []*capture) *capture {
	if len(runs) == 0 {
		return nil
	}
	last := runs[len(runs)-1]
	if c.observed.IsZero() { // an empty shard, or a plan
		for _, run := range slices.Backward(runs) {
			if run.lacksShardsOf(c) {
				return run
			}
		}
		return last
	}
	if last.lacksShardsOf(c) {
		return last
	}
	for name := range c.servers {
		if last.servers[name] {
			return nil
		}
	}
	if c.observed.Sub(last.observed) > sameRunGap {
		return nil
	}
	return last
}

func (c *capture) lacksShardsOf(other *capture) bool {
	return c.shards != nil && other.shards != nil && c.shards.Of == other.shards.Of && c.shards.PlanDigest == other.shards.PlanDigest &&
		!slices.ContainsFunc(other.shards.Have, func(number int) bool { return slices.Contains(c.shards.Have, number) })
}

func (c *capture) merge(other *capture) {
	c.files = append(c.files, other.files...)
	if other.observed.After(c.observed) {
		c.observed = other.observed
	}
	if c.lacksShardsOf(other) {
		c.shards.Have = append(c.shards.Have, other.shards.Have...)
	}
	c.shards = cmp.Or(c.shards, other.shards)
	maps.Copy(c.servers, other.servers)
}
