// Package proc runs a child in a process group of its own, so that the child
// and everything it starts can be ended together, and nothing else with them.
package proc

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

const (
	// drain is how long output is still read after the child has exited, since
	// a grandchild may hold the pipes open for ever.
	drain = 250 * time.Millisecond
	// cancelGrace lets a cancelled command remove its lock files.
	cancelGrace = 500 * time.Millisecond
)

// A Process is a started command.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
	err  error

	mu    sync.Mutex
	ended bool // the id may belong to another process by now
}

// Start starts a long-lived cmd, which must come from exec.Command, with no
// terminal. When it exits, the rest of its group is ended. On Unix the group also
// ends if this process is killed.
func Start(cmd *exec.Cmd) (*Process, error) {
	return start(cmd, false)
}

// Run runs cmd, which must come from exec.Command, with no terminal, and leaves
// nothing of its group behind. If ctx ends first, the error is the context's.
//
// On Unix the group is killed at once if this process dies, so that a write which is
// in doubt cannot take effect after a person has looked for it.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p, err := start(cmd, true)
	if err != nil {
		return err
	}
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		p.Stop(cancelGrace)
		return ctx.Err()
	}
}

// start starts cmd in a group that ends if this process dies: at once if force is set,
// and otherwise after it has been asked to.
func start(cmd *exec.Cmd, force bool) (*Process, error) {
	isolate(cmd)
	dieWithParent(cmd, force)
	cmd.WaitDelay = drain
	p := &Process{cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux ties the parent-death signal to the thread that started the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		watcher := startWatcher(force)
		if err := cmd.Start(); err != nil {
			watcher.dismiss()
			started <- err
			return
		}
		watcher.watch(cmd.Process)
		started <- nil
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
		p.mu.Lock()
		killRemains(cmd.Process)
		p.ended = true
		p.mu.Unlock()
		watcher.dismiss()
		close(p.done)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// Done is closed once the process has exited and been reaped.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the process to exit and returns what exec.Cmd.Wait did.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop asks the group to end, kills it after grace, and waits for the process.
// Calling it again, or after an exit, does nothing.
func (p *Process) Stop(grace time.Duration) {
	p.signal(false)
	select {
	case <-p.done:
	case <-time.After(grace):
		p.signal(true)
		<-p.done
	}
}

func (p *Process) signal(force bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		signalGroup(p.cmd.Process, force)
	}
}
