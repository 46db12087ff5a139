// Package fault defines the error that every part of Synth returns, and its kinds.
//
// Most programs use it through aliases: synth.Error is [Error], and synth.ErrConfig, llm.ErrConfig
// and journal.ErrConfig are all [Config].
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// A Kind is the stable code of an error. Test for one with errors.Is.
//
// A program may declare kinds of its own. A Kind is stored by its code, so it
// matches after a resume however the error's message has changed:
//
//	const ErrDeclined fault.Kind = "card_declined"
type Kind string

// Error returns the code.
func (k Kind) Error() string { return string(k) }

// The kinds that several packages share.
const (
	// Paused means that a run waits for an answer.
	Paused Kind = "paused"
	// Interrupted means that a run's context ended. The run can resume.
	Interrupted Kind = "interrupted"
	// Cancelled means that a run was cancelled. It cannot resume.
	Cancelled Kind = "cancelled"
	// InDoubt means that a write may or may not have taken effect.
	InDoubt Kind = "in_doubt"
	// Diverged means that the code no longer takes the steps that a run's journal recorded.
	Diverged Kind = "diverged"
	// Crash means that the process that was executing a run's code died.
	Crash Kind = "crash"
	// Guard means that a guard or a verifier stopped a run.
	Guard Kind = "guard"
	// Config means that a setting, a file or an input is wrong, or that a function was misused.
	Config Kind = "config"
	// Conflict means that a request conflicts with what is stored. For example, a run is already
	// executing or has a different input, or a pending item has a different answer.
	Conflict Kind = "conflict"
	// NotFound means that there is no such run, item, key, tool or model.
	NotFound Kind = "not_found"
	// Limit means that a limit of size, count or time was reached.
	Limit Kind = "limit"
	// Connection means that a provider or a server could not be reached, or that the connection was
	// lost.
	Connection Kind = "connection"
	// Store means that a store is full, unreachable or damaged.
	Store Kind = "store"
	// Other is the kind of an error that has none of its own.
	Other Kind = "error"
)

// An Error says what failed and what to do about it. It never contains a key or a password.
type Error struct {
	// Kind is the error's stable code.
	Kind Kind `json:"kind"`
	// Component is what failed: a provider, tool, guard or part of Synth.
	Component string `json:"component,omitempty"`
	// Message says what went wrong.
	Message string `json:"message"`
	// Suggestion is a sentence that says what to do. It may be empty.
	Suggestion string `json:"suggestion"`
	// Step is the key of the step where the error began.
	Step string `json:"step,omitempty"`
	// Detail is an error value that errors.As finds. A journal stores it as JSON,
	// so errors.As finds it after a resume too.
	Detail error `json:"-"`
	// Cause is the error that this one wraps, if any.
	Cause error `json:"-"`
}

// New returns an Error whose message is formatted as by fmt.Errorf.
// If the format has a %w verb, the Error wraps its operand.
func New(kind Kind, component, suggestion, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	err := &Error{Kind: kind, Component: component, Message: formatted.Error(), Suggestion: suggestion}
	if strings.Contains(format, "%w") {
		err.Cause = formatted
	}
	return err
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Is reports whether target is the error's Kind. A nil *Error, such as the Error field of a
// successful run's Result, matches nothing.
func (e *Error) Is(target error) bool { return e != nil && target == error(e.Kind) }

// As reports whether the error's Detail matches target, and if so sets target. It is called by
// [errors.As].
func (e *Error) As(target any) bool {
	return e != nil && e.Detail != nil && errors.As(e.Detail, target)
}

// Unwrap returns the error's Cause.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Cause
}
