package engine

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
)

// abandonAfter is how long a timed step may ignore its context before the run goes on without it.
const abandonAfter = time.Second

var errPanicked = errors.New("panic")

func isPanic(err error) bool { return errors.Is(err, errPanicked) }

// PanicError returns the error for a value that recover gave. It must be called from
// the deferred function, so that the stack still shows where the panic began.
func PanicError(value any) error {
	_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	where := "The panic came from:\npanic(" + clip.Head(below, 2000)
	return &fault.Error{Kind: fault.Other, Message: fmt.Sprint("panic: ", value), Suggestion: where, Cause: errPanicked}
}

// call runs a body, and turns its panic into an error.
func call(s *Scope, body Body) (end *record.End, err error) {
	defer func() {
		if value := recover(); value != nil {
			end, err = nil, PanicError(value)
		}
	}()
	return body(*s)
}

// callDetached is call for a body that must not hold up the run after its context has ended.
func callDetached(s Scope, body Body) (*record.End, error) {
	type result struct {
		end *record.End
		err error
	}
	done := make(chan result, 1)
	go func() {
		GrowStack()
		out := result{err: errExited} // stands if the body calls runtime.Goexit
		defer func() { done <- out }()
		out.end, out.err = call(&s, body)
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
		return nil, s.Err()
	}
}

var errExited = &fault.Error{Kind: fault.Other, Message: "its goroutine exited", Cause: errPanicked}

// GrowStack grows a new goroutine's stack to 16 KiB while there are no frames to copy.
// Growing it later, deep inside encoding/json, costs a twentieth of an agent's turn.
//
//go:noinline
func GrowStack() {
	var frame [8 << 10]byte
	runtime.KeepAlive(&frame)
}
