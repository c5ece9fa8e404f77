package render

import (
	"context"
	"crypto/sha256"
	"errors"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

var errUnscored = errors.New("these results were probed but not scored; pipe them through score first")

// loader reads records into a report.
type loader struct {
	ctx       context.Context
	selection stream.Selection
	streams   cli.Streams
	// spool is set for the formats that print whole records.
	spool *spool
}

func (l loader) load(files []string) (*report, error) {
	in, err := stream.NewInput(l.ctx, "render", l.selection, l.streams)
	if err != nil {
		return nil, err
	}
	var tracker verdict.Tracker
	in.Observe = tracker.Observe
	r := &report{spool: l.spool}
	shared := newPool()
	var text []byte
	for rec := range in.Records(files) {
		s, err := shared.condense(rec)
		if err != nil {
			in.Complain(err)
			continue
		}
		text = rec.AppendJSON(text[:0])
		s.sum = sha256.Sum256(text)
		if l.spool != nil {
			s.record = l.spool.add(text)
		}
		switch rec.Kind {
		case record.KindServer:
			r.servers = append(r.servers, s)
		case record.KindSource:
			r.sources = append(r.sources, s)
		default:
			if l.spool != nil {
				r.others = append(r.others, s)
			}
		}
	}
	r.end, r.fault = in.Finish()
	r.gateFailed, r.unscored = tracker.Failed(), tracker.Unscored()
	if r.unscored && r.fault == nil {
		r.fault = errUnscored
	}
	r.conclude(in.Summaries)
	return r, nil
}
