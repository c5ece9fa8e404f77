package steady

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestPausesExtendATimeoutOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		first, second := Pause(ctx), Pause(ctx)
		time.Sleep(4 * time.Second)
		first()
		time.Sleep(time.Second)
		second()
		<-ctx.Done()
		if took := time.Since(start); took != 8*time.Second || context.Cause(ctx) != context.DeadlineExceeded {
			t.Errorf("ended after %v, by %v", took, context.Cause(ctx))
		}
	})
}

func TestStallDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		passed := After(3 * time.Second)
		beat(1) // a watcher that does not get to run
		time.Sleep(4 * time.Second)
		beat(-1)
		<-passed
		if took := time.Since(start); took != 7*time.Second-longestGap {
			t.Errorf("3 s with a stall of 4 s took %v", took)
		}
	})
}
