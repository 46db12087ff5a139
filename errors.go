package synth

import (
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// ErrorKind is the stable code of an [Error]. Test for one with errors.Is. It is the
// same type as llm.ErrorKind and journal.ErrorKind, whose constants match in the same way.
type ErrorKind = fault.Kind

// The kinds of error that runs return. Test for them with [errors.Is].
const (
	// ErrPaused means that the run is waiting for answers to [Result.Pending], or for the times and
	// signals in [Result.Waits].
	ErrPaused = fault.Paused
	// ErrInterrupted means that the context ended. The run can resume.
	ErrInterrupted = fault.Interrupted
	// ErrCancelled means that [Cancel] ended the run. The run cannot resume.
	ErrCancelled = fault.Cancelled
	// ErrInDoubt is what a write returns when it cannot tell whether it took effect.
	ErrInDoubt = fault.InDoubt
	// ErrRejected means that a person or a policy refused a call or a question, or that its
	// deadline passed.
	ErrRejected ErrorKind = "rejected"
	// ErrDiverged means that the code no longer takes the steps that the run's journal recorded.
	ErrDiverged = fault.Diverged
	// ErrTimeout means that a timeout passed before a signal or an answer arrived.
	ErrTimeout ErrorKind = "timeout"
	// ErrUndone means that the run was undone. See [UndoRun].
	ErrUndone ErrorKind = "undone"
	// ErrConnection means that a provider, a server or a remote agent could not be reached, or that
	// the connection was lost.
	ErrConnection = fault.Connection
	// ErrOutput means that the answer did not fit its schema.
	ErrOutput ErrorKind = "output"
	// ErrGuard means that a guard or a verifier stopped the run.
	ErrGuard = fault.Guard
	// ErrLimit means that a limit of size, count or time was reached.
	ErrLimit = fault.Limit
	// ErrConfig means that a setting or an input is wrong, or that a function was misused.
	ErrConfig = fault.Config
	// ErrConflict means that a request conflicts with what is stored. For example, the run is
	// already executing or has a different input, or a pending item has a different answer.
	ErrConflict = fault.Conflict
	// ErrNotFound means that there is no such run, item, tool or model.
	ErrNotFound = fault.NotFound
)

// An Error is the type of the errors that runs and steps return.
//
// A step's error is stored, and the caller gets the stored form both on the first execution and on
// a replay. In that form, [errors.Is] matches the kinds and sentinel errors that the original
// wrapped. [errors.As] finds the Error itself, and its Detail or else an [llm.Error].
type Error = fault.Error

// AsError describes any error as a run would report it, with the kind and the
// suggestion of whatever it wraps. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	return record.Flatten(err)
}

// Fatal marks a tool's error as one that ends the run, rather than going back to the
// model. It returns nil for nil.
func Fatal(err error) error {
	if err == nil {
		return nil
	}
	return record.Fatal(err)
}

// IsFatal reports whether err was marked by [Fatal]. Middleware that retries should not retry such an error.
func IsFatal(err error) bool { return err != nil && record.CauseOf(record.Flatten(err)).Fatal }

// protect calls code of the user's that is not the body of a step, and returns its panic as an error.
func protect(code func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = engine.PanicError(value)
		}
	}()
	code()
	return nil
}
