package score

import (
	"iter"
	"runtime"
	"time"
)

const (
	// window bounds the items in flight, and with them the memory.
	window = 64
	// flushInterval bounds how long a slow item holds back those before it.
	flushInterval = 20 * time.Millisecond
)

type job[In, Out any] struct {
	input  In
	output Out
	done   chan struct{}
}

// inOrder runs work on every core, and emits the results in the order of the
// inputs. It flushes whenever it has caught up, so a trickle is passed on at
// once and a flood in large writes. An error ends it without waiting for input.
func inOrder[In, Out any](inputs iter.Seq[In], work func(In) Out, flush func() error, emit func(Out) error) error {
	stop := make(chan struct{})
	defer close(stop)
	queue := start(inputs, work, stop)
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for next := range queue {
		for waiting := true; waiting; {
			select {
			case <-next.done:
				waiting = false
			case <-ticker.C:
				if err := flush(); err != nil {
					return err
				}
			}
		}
		err := emit(next.output)
		if err == nil && len(queue) == 0 {
			err = flush()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func start[In, Out any](inputs iter.Seq[In], work func(In) Out, stop <-chan struct{}) <-chan *job[In, Out] {
	queue, unclaimed := make(chan *job[In, Out], window), make(chan *job[In, Out], window)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for j := range unclaimed {
				j.output = work(j.input)
				close(j.done)
			}
		}()
	}
	go func() {
		defer close(queue)
		defer close(unclaimed)
		for input := range inputs {
			j := &job[In, Out]{input: input, done: make(chan struct{})}
			select {
			case queue <- j:
				unclaimed <- j
			case <-stop:
				return
			}
		}
	}()
	return queue
}
