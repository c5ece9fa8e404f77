package act

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"mcplumb/pkg/internal/cli"
)

// progress counts servers on a terminal. Each stage of a pipeline keeps to its own columns.
type progress struct {
	done, total atomic.Int64
	finished    chan struct{}
	showing     sync.WaitGroup
}

func startProgress(r *run, column int) *progress {
	p := &progress{finished: make(chan struct{})}
	if !cli.IsTerminal(r.stderr) || r.settings.Verbose {
		return p
	}
	show := func(line string) { fmt.Fprintf(lockedWriter{r}, "\x1b[%dG%-26s\r", column+1, line) }
	p.showing.Go(func() {
		for shown := false; ; shown = true {
			select {
			case <-time.After(250 * time.Millisecond):
				show(fmt.Sprintf("%s %d/%d", r.name, p.done.Load(), p.total.Load()))
			case <-p.finished:
				if shown {
					show("")
				}
				return
			}
		}
	})
	return p
}

func (p *progress) finish() {
	close(p.finished)
	p.showing.Wait()
}
