package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/internal/text/clip"
)

// A plan is a step that is about to be executed or replayed.
type plan struct {
	key string
	startRecord
	timeout time.Duration
	// resultSchema describes what a person may settle the step with. Nil means a tool's text.
	resultSchema func() json.RawMessage
	// anyInput lets the recorded step stand whatever its input was.
	anyInput bool
}

// abandonAfter is how long a timed step may ignore its context before the run goes on without it.
const abandonAfter = time.Second

var errStepTimeout = errors.New("timed out")

// execute is the one place where a step is replayed or run. It returns the step's
// node, if it has one; with a nil error the node has an output.
func (s *scope) execute(ctx context.Context, p plan, body func(*scope) (endRecord, error)) (*node, error) {
	r := s.run
	n, err := r.reach(&p)
	if err != nil {
		return nil, err
	}
	if n != nil && n.end != nil {
		return n, n.err()
	}
	doubt := ""
	if n != nil && !n.reopened && (n.Effect == Write || p.Effect == Write) {
		doubt = "the run stopped while it was running"
	}
	for {
		if doubt != "" {
			if settled, err := s.resolveDoubt(ctx, &p, n, doubt); settled || err != nil {
				return n, err
			}
		}
		if n, err = s.start(ctx, &p, n); err != nil {
			return n, err
		}
		if served, err := s.serveRecording(&p, n); served {
			return n, err
		}
		if doubt, err = s.attempt(ctx, &p, n, body); doubt == "" {
			return n, err
		}
	}
}

func (n *node) err() error {
	if n.end.Error == nil {
		return nil
	}
	return n.end.Error
}

// stopped returns why no step may start under ctx, if anything forbids it.
func (r *run) stopped(ctx context.Context) error {
	if halted := r.halted.Load(); halted != nil {
		return halted
	}
	if r.ctx.Err() != nil {
		ctx = r.ctx
	}
	if ctx.Err() == nil {
		return nil
	}
	stop := failure(ErrInterrupted, "run", "Resume the run to go on.", "interrupted: %v", context.Cause(ctx))
	stop.stored.Causes = []string{causeOf(ctx.Err()), causeOf(context.Cause(ctx))}
	return stop
}

func (s *scope) start(ctx context.Context, p *plan, n *node) (*node, error) {
	r := s.run
	if n == nil && p.Effect == Write {
		if err := r.checkPlace(ctx, p.key); err != nil {
			return nil, err
		}
	}
	r.mu.Lock()
	err := r.stopped(ctx)
	if err == nil && (r.closed || s.node != nil && s.node.end != nil) {
		err = failure(ErrConfig, "step", "Wait for a step's goroutines before it returns.", "step %s began after its parent had ended", p.key)
	}
	if err == nil && n == nil && r.nodes[p.key] != nil {
		err = r.repeated(p.key)
	}
	if err == nil && (n == nil || n.Effect != Group || p.Effect != Group) {
		n = r.record(recordStart, p.key, &p.startRecord)
		n.reached = true
	}
	r.mu.Unlock()
	if err == nil && (p.Effect == Write || p.Effect == Idempotent) && r.log.flush(true) != nil {
		err = r.halted.Load()
	}
	return n, err
}

// attempt runs a step's body and records how it ended. If it is a write whose
// outcome is unknown, attempt says why instead.
func (s *scope) attempt(ctx context.Context, p *plan, n *node, body func(*scope) (endRecord, error)) (doubt string, _ error) {
	r := s.run
	inner := &scope{Context: ctx, run: r, node: n, canPause: s.canPause && p.Effect == Group, held: s.held, agent: s.agent}
	var end endRecord
	var err error
	if p.timeout > 0 {
		var cancel func()
		inner.Context, cancel = r.clock.withTimeout(ctx, p.timeout, errStepTimeout)
		defer cancel()
		end, err = callDetached(inner, body)
	} else {
		end, err = call(inner, body)
	}

	r.mu.Lock()
	cut := inner.Err() != nil && (err != nil || p.Effect == Group)
	var panicked *panicError
	switch {
	case r.closed || r.halted.Load() != nil && (err != nil || p.Effect == Group):
		r.mu.Unlock()
		return "", cmp.Or(r.stopped(ctx), error(errCancelled))
	case p.Kind == kindModel:
		// Every attempt is a row of the ledger, however it ended.
	case n.blocked > 0 && r.ctx.Err() == nil && (cut || errors.Is(err, ErrPaused) || len(n.failedBelow(err)) == 0):
		// A pause cannot be swallowed: the step stays open until its items are answered.
		blocked := n.blocked
		r.mu.Unlock()
		return "", pauseError(blocked)
	case p.Effect == Write && r.ctx.Err() == nil && (cut || errors.Is(err, ErrInDoubt) || p.Kind != kindTool && errors.As(err, &panicked)):
		r.mu.Unlock()
		if cut {
			return fmt.Sprintf("it was cut off (%v)", context.Cause(inner)), nil
		}
		return err.Error(), nil
	case cut && (s.Err() != nil || !timedOut(inner)):
		// Whoever cancelled it decides what that means; the step itself can run again.
		r.mu.Unlock()
		return "", r.stopped(inner)
	case cut:
		end, err = endRecord{}, timeoutError(inner, p)
	}
	if err != nil {
		end.Error = n.recordable(err)
		end.Facts = &end.Error.stored
	}
	n.unblock()
	r.record(recordEnd, n.key, &end)
	r.mu.Unlock()
	if p.Effect == Write && r.log.flush(true) != nil {
		return "", r.halted.Load()
	}
	return "", n.err()
}

func timedOut(ctx context.Context) bool {
	cause := context.Cause(ctx)
	return errors.Is(cause, errStepTimeout) || errors.Is(cause, context.DeadlineExceeded)
}

func timeoutError(ctx context.Context, p *plan) error {
	err := failure(ErrLimit, p.Kind, "Allow it more time.", "%s timed out", cmp.Or(p.Name, p.key))
	if errors.Is(context.Cause(ctx), errStepTimeout) {
		err.Message += " after " + p.timeout.String()
	}
	err.stored.Causes = []string{causeOf(context.DeadlineExceeded)}
	return err
}

// recordable returns err as the error of step n.
func (n *node) recordable(err error) *Error {
	flat := flatten(err)
	flat.stored.From = n.failedBelow(err)
	flat.Step = cmp.Or(flat.Step, n.key)
	flat.Component = cmp.Or(flat.Component, n.Kind)
	if flat.Kind == ErrPaused { // another run's pause, which this one cannot answer
		flat.Kind = errOther
		flat.stored.Causes = slices.DeleteFunc(flat.stored.Causes, func(cause string) bool { return cause == causeOf(ErrPaused) })
	}
	return flat
}

// failedBelow returns the steps below n whose errors became err. If err does not
// wrap any, the last one to fail counts, provided that err repeats its words.
func (n *node) failedBelow(err error) []string {
	if err == nil {
		return nil
	}
	from := slices.DeleteFunc(flatten(err).stored.From, func(key string) bool { return !strings.HasPrefix(key, n.key+"/") })
	var last *node
	for _, child := range n.children {
		if child.end != nil && child.end.Error != nil && (last == nil || child.endSeq > last.endSeq) {
			last = child
		}
	}
	if len(from) == 0 && last != nil && strings.Contains(err.Error(), last.end.Error.Message) {
		return []string{last.key}
	}
	return from
}

// resolveDoubt asks what to do about a write of unknown outcome, and reports whether it was settled.
func (s *scope) resolveDoubt(ctx context.Context, p *plan, n *node, why string) (bool, error) {
	item := Pending{
		Kind: KindInDoubt, Step: p.key, Args: n.Input,
		Prompt: fmt.Sprintf("%s may or may not have taken effect: %s.", n.name(), why),
	}
	if p.Kind == kindTool {
		item.Tool = p.Name
	} else if p.resultSchema != nil {
		item.Schema = p.resultSchema()
	}
	asked, err := s.raise(ctx, p.key+"/doubt-"+strconv.Itoa(n.attempts), item)
	if err != nil {
		return false, err
	}
	answer, err := s.await(ctx, asked)
	if err != nil || answer.Action == Retry {
		return false, err
	}
	end := endRecord{Output: answer.json()}
	if p.Kind == kindTool {
		var text string
		if json.Unmarshal(end.Output, &text) != nil {
			text = string(end.Output)
		}
		if end, err = endOf(Value{Text: text}); err != nil {
			return false, err
		}
	}
	s.run.mu.Lock()
	defer s.run.mu.Unlock()
	s.run.record(recordEnd, n.key, &end)
	return true, nil
}

type panicError struct{ message string }

func (p *panicError) Error() string { return p.message }

func call(s *scope, body func(*scope) (endRecord, error)) (end endRecord, err error) {
	defer func() {
		if value := recover(); value != nil {
			_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			where := &Error{Kind: errOther, Suggestion: "The panic came from:\npanic(" + clip.Head(below, 2000)}
			err = fmt.Errorf("%w%.0w", &panicError{fmt.Sprint("panic: ", value)}, where)
		}
	}()
	return body(s)
}

// callDetached is call for a body that must not hold up the run past its context's end.
func callDetached(s *scope, body func(*scope) (endRecord, error)) (endRecord, error) {
	type outcome struct {
		end endRecord
		err error
	}
	done := make(chan outcome, 1)
	go func() {
		growStack()
		out := outcome{err: &panicError{"its goroutine exited"}}
		defer func() { done <- out }()
		out.end, out.err = call(s, body)
	}()
	select {
	case out := <-done:
		return out.end, out.err
	case <-s.Done():
	}
	select {
	case out := <-done:
		return out.end, out.err
	case <-time.After(abandonAfter):
		return endRecord{}, s.Err()
	}
}

// growStack gives a new goroutine its 16 KiB while it has no frames to move. Left to
// grow in the depths of encoding/json, it costs a twentieth of a turn.
//
//go:noinline
func growStack() {
	var frame [8 << 10]byte
	runtime.KeepAlive(&frame)
}
