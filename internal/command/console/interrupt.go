package console

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Interruptible returns a context that the first Ctrl-C or SIGTERM ends. A second ends
// the process, and with it any write that is still open.
func Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, interrupt := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		interrupt()
		for second := range signals {
			if second != syscall.SIGHUP { // a terminal that closes may send it twice
				os.Exit(ExitInterrupted)
			}
		}
	}()
	return ctx, interrupt
}

// SlowStop explains why a run that was interrupted has not stopped yet.
const SlowStop = "Stopping. A write that is running gets up to 10 s to finish. Ctrl-C again cuts it off, and leaves it in doubt."

// slowStopDelay is longer than a command that is interruptible takes to stop.
const slowStopDelay = 700 * time.Millisecond

// OnSlowStop calls tell if ctx ends and stopped is not called soon after.
// Once stopped has returned, tell is not running and will not be called.
func OnSlowStop(ctx context.Context, tell func()) (stopped func()) {
	ended, finished := make(chan struct{}), make(chan struct{})
	dismiss := context.AfterFunc(ctx, func() {
		defer close(finished)
		select {
		case <-ended:
		case <-time.After(slowStopDelay):
			tell()
		}
	})
	return func() {
		close(ended)
		if !dismiss() {
			<-finished
		}
	}
}
