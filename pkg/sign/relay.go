package sign

import (
	"cmp"
	"fmt"
	"io"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// relay passes a stream on, and notes what the statement says about it.
type relay struct {
	in       *stream.Input
	out      *record.Writer
	digest   *streamDigest
	contents contents
}

func newRelay(in *stream.Input, stdout io.Writer) *relay {
	r := &relay{in: in, out: record.NewWriter(stdout), digest: newStreamDigest()}
	in.Observe = r.contents.observeInput
	return r
}

// pass writes everything up to the end record. After an error, nothing may be signed.
func (r *relay) pass(files []string) (record.End, error) {
	for next := range r.in.Relayed(files) {
		if err := cmp.Or(r.digest.add(next), r.contents.add(next)); err != nil {
			r.in.Complain(err)
		}
		if err := r.write(next); err != nil {
			return record.End{}, err
		}
	}
	// The end record repeats unknown members of the input, which may have no canonical form.
	end, _ := r.in.Finish()
	if err := r.digest.add(r.endRecord(&end)); err != nil {
		r.in.Complain(err)
	}
	end, inputErr := r.in.Finish()
	if err := r.write(r.endRecord(&end)); err != nil {
		return end, err
	}
	if inputErr != nil {
		return end, fmt.Errorf("not signed: %w", inputErr)
	}
	return end, nil
}

// endRecord sets the summary of end. That of a single run is passed on as it was written.
func (r *relay) endRecord(end *record.End) *record.Record {
	end.Summary = verdict.MergeSummaries(r.in.Summaries)
	closing := r.in.EndRecord(*end)
	if len(r.in.Summaries) == 1 {
		closing.Set("summary", r.contents.summaryText)
	}
	return closing
}

func (r *relay) write(next *record.Record) error {
	if err := r.out.Write(next); err != nil {
		return err
	}
	return r.out.Flush()
}
