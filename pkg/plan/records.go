package plan

import (
	"errors"
	"io"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// readRecords plans a stream again, and drops what later stages derived from the old plan.
func (p *planner) readRecords(reader *record.Reader) {
	for p.stop == nil {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = p.replan(r)
		}
		if err != nil {
			p.in.Complain(err)
		}
	}
	if p.in.Open() && p.stop == nil {
		p.in.Complain(stream.ErrCut)
		p.in.Admit(record.New(record.KindEnd, record.End{Complete: true}))
	}
}

func (p *planner) replan(r *record.Record) error {
	switch r.Kind {
	case record.KindAttestation:
	case record.KindServer:
		r.Delete("probe", "stream", "score")
		s, err := r.Server()
		if err != nil {
			return err
		}
		p.settings.Apply(&s.Plan)
		p.derive(s)
		r.Set("plan", s.Plan)
		p.admitServer(s, r)
	case record.KindSource:
		r.Delete("score")
		source, err := r.Source()
		if err != nil {
			return err
		}
		p.in.Admit(r)
		p.addSource(source.Path, r)
	default:
		if p.in.Admit(r) {
			p.write(r)
		}
	}
	return nil
}
