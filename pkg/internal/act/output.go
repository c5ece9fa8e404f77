package act

import (
	"cmp"
	"sync"
	"time"

	"mcplumb/pkg/record"
)

// flushDelay lets records leave together, since each write wakes every later stage of the pipeline.
const flushDelay = 5 * time.Millisecond

// output writes a stage's records. It is safe for concurrent use.
type output struct {
	// onError is called when the output is closed or full.
	onError func()

	mu        sync.Mutex
	records   *record.Writer
	unflushed bool
	err       error
}

func (o *output) write(records ...*record.Record) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, rec := range records {
		o.err = cmp.Or(o.err, o.records.Write(rec))
	}
	if !o.unflushed {
		o.unflushed = true
		time.AfterFunc(flushDelay, func() { _ = o.flush() }) // the last flush returns the error
	}
}

// flush returns the first error of any write.
func (o *output) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unflushed = false
	if o.err = cmp.Or(o.err, o.records.Flush()); o.err != nil {
		o.onError()
	}
	return o.err
}

func (o *output) failed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.err != nil
}
