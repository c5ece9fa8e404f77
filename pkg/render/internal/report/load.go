package report

import (
	"context"
	"crypto/sha256"
	"errors"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

var errUnscored = errors.New("these results were probed but not scored; pipe them through score first")

// Loader reads records into a report.
type Loader struct {
	Selection cli.Selection
	Streams   cli.Streams
	// Spool is set for the formats that print whole records.
	Spool *spool.Spool
	// Brief leaves out what a short report of a fleet never shows: fingerprints,
	// recorded texts, and the timings of all but the first few servers.
	Brief bool
	// Observe, when set, sees every record as it was read.
	Observe func(*record.Record)
}

func (l Loader) Load(ctx context.Context, files []string) (*Report, error) {
	in, err := stream.NewInput(ctx, "render", l.Selection, l.Streams)
	if err != nil {
		return nil, err
	}
	var tracker verdict.Tracker
	in.Observe = func(rec *record.Record) {
		if tracker.Observe(rec); l.Observe != nil {
			l.Observe(rec)
		}
	}
	r := &Report{spool: l.Spool}
	reader := reader{brief: l.Brief, pool: pool{}}
	var text []byte
	for rec := range in.Records(files) {
		s, err := reader.newSubject(rec)
		if err != nil {
			in.Complain(err)
			continue
		}
		text = rec.AppendJSON(text[:0])
		s.sum = sha256.Sum256(text)
		if l.Spool != nil {
			s.stored = &storedRecord{l.Spool.Add(text), rec.File, rec.Line}
		}
		switch rec.Kind {
		case record.KindServer:
			r.Servers = append(r.Servers, s)
		case record.KindSource:
			r.Sources = append(r.Sources, s)
		default:
			r.Others = append(r.Others, s)
		}
	}
	r.End, r.Fault = in.Finish()
	r.GateFailed, r.unscored = tracker.Failed(), tracker.Unscored()
	if r.unscored && r.Fault == nil {
		r.Fault = errUnscored
	}
	r.summarize(in.Summaries)
	return r, nil
}
