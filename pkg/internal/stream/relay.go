package stream

import (
	"iter"

	"mcplumb/pkg/record"
)

// Relayed yields the begin record of the output, and then [Input.Records]
// without any attestation, which would not hold for the new stream.
func (in *Input) Relayed(files []string) iter.Seq[*record.Record] {
	return func(yield func(*record.Record) bool) {
		begun := false
		for r := range in.Records(files) {
			if !begun && !yield(in.Begin()) {
				return
			}
			begun = true
			if r.Kind != record.KindAttestation && !yield(r) {
				return
			}
		}
		if !begun {
			yield(in.Begin())
		}
	}
}
