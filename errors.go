package synth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// ErrorKind classifies an [Error]. Test for one with errors.Is. The kinds of
// packages llm and journal, such as [llm.ErrRateLimit], match in the same way.
type ErrorKind string

// The kinds of error that runs themselves give.
const (
	// ErrPaused means that the run waits for an answer to [Result.Pending].
	ErrPaused ErrorKind = "paused"
	// ErrInterrupted means that the context ended. The run can resume.
	ErrInterrupted ErrorKind = "interrupted"
	// ErrCancelled means that [Cancel] ended the run for good.
	ErrCancelled ErrorKind = "cancelled"
	// ErrInDoubt is what a write returns when it cannot tell whether it took effect.
	ErrInDoubt ErrorKind = "in_doubt"
	// ErrRejected means that a person or policy refused, or let a deadline pass.
	ErrRejected ErrorKind = "rejected"
	// ErrDiverged means that the code no longer fits the run's journal.
	ErrDiverged ErrorKind = "diverged"
	// ErrConnection means that a provider, a server or a remote agent could not be reached, or broke off.
	ErrConnection ErrorKind = "connection"
	// ErrOutput means that the answer did not fit its schema.
	ErrOutput   ErrorKind = "output"
	ErrGuard    ErrorKind = "guard"
	ErrLimit    ErrorKind = "limit"
	ErrConfig   ErrorKind = "config"
	ErrConflict ErrorKind = "conflict"
	ErrNotFound ErrorKind = "not_found"

	errOther ErrorKind = "error"
)

func (k ErrorKind) Error() string { return string(k) }

// An Error is what runs and steps return.
//
// A step's error is stored, and is the same when it is replayed. So errors.Is
// still finds the sentinel errors that it wrapped, by their type and text, but
// errors.As finds only the Error and its Detail.
type Error struct {
	Kind ErrorKind `json:"kind"`
	// Component is what failed: a provider, tool, guard or part of Synth.
	Component  string `json:"component,omitempty"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion"`
	// Step is the key of the step where the error began.
	Step string `json:"step,omitempty"`
	// Detail is an error value that is stored as JSON, for errors.As to find.
	Detail error `json:"-"`

	stored errorFacts
	via    string // the step that returned this error to its caller
}

// errorFacts is what the journal keeps of an error beyond its public fields.
type errorFacts struct {
	Causes     []string        `json:"causes,omitempty"`
	DetailType string          `json:"detail_type,omitempty"`
	Detail     json.RawMessage `json:"detail,omitempty"`
	Fatal      bool            `json:"fatal,omitempty"`
	// From lists the child steps whose errors became this one. A resume retries them.
	From []string `json:"from,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is the error's kind or one of its causes.
func (e *Error) Is(target error) bool {
	return target == error(e.Kind) || slices.Contains(e.stored.Causes, causeOf(target))
}

// As finds the error's Detail.
func (e *Error) As(target any) bool {
	want := reflect.ValueOf(target).Elem()
	if e.Detail != nil && reflect.TypeOf(e.Detail).AssignableTo(want.Type()) {
		want.Set(reflect.ValueOf(e.Detail))
		return true
	}
	return e.stored.DetailType == want.Type().String() && json.Unmarshal(e.stored.Detail, target) == nil
}

// AsError describes any error as a run would report it, with the kind and
// suggestion of whatever it wraps. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	return flatten(err)
}

// causeOf is stored, so Synth's own error types keep their names and texts for good.
func causeOf(err error) string { return fmt.Sprintf("%T %s", err, clip.Head(err.Error(), 200)) }

// Fatal marks a tool's error as one that ends the run, rather than going back to the model.
func Fatal(err error) error {
	if err == nil {
		return nil
	}
	return fatalError{err}
}

// IsFatal reports whether err was marked by [Fatal], for middleware that retries.
func IsFatal(err error) bool { return err != nil && flatten(err).stored.Fatal }

type fatalError struct{ error }

func (f fatalError) Unwrap() error { return f.error }

func failure(kind ErrorKind, component, suggestion, format string, args ...any) *Error {
	return &Error{Kind: kind, Component: component, Suggestion: suggestion, Message: fmt.Sprintf(format, args...)}
}

const (
	maxErrorBytes = 64 << 10
	maxCauses     = 32
)

// flatten turns a tree of errors into the one that the journal can give back.
// The outermost error that has a kind decides it.
func flatten(err error) *Error {
	flat := &Error{Message: strings.ToValidUTF8(clip.Middle(err.Error(), maxErrorBytes, nil), "\uFFFD")}
	flat.absorb(err)
	flat.Kind = cmp.Or(flat.Kind, errOther)
	return flat
}

func (e *Error) absorb(err error) {
	describe := func(kind ErrorKind, component, suggestion string) {
		e.Kind, e.Component, e.Suggestion = cmp.Or(e.Kind, kind), cmp.Or(e.Component, component), cmp.Or(e.Suggestion, suggestion)
	}
	switch err := err.(type) { //nolint:errorlint // this is the walk that errors.As would do
	case nil:
		return
	case *Error:
		describe(err.Kind, err.Component, err.Suggestion)
		e.inherit(err)
		return
	case ErrorKind:
		describe(err, "", "")
	case *llm.Error:
		describe(ErrorKind(err.Kind), err.Provider, err.Suggestion)
	case *journal.Error:
		describe(ErrorKind(err.Kind), "store", err.Suggestion)
	case fatalError:
		e.stored.Fatal = true
	}
	e.addCause(causeOf(err))
	switch err := err.(type) { //nolint:errorlint // as above
	case interface{ Unwrap() error }:
		e.absorb(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			e.absorb(inner)
		}
	}
}

func (e *Error) inherit(inner *Error) {
	e.Step = cmp.Or(e.Step, inner.Step)
	if inner.via != "" {
		e.stored.From = append(e.stored.From, inner.via)
	}
	e.addCause(causeOf(inner.Kind))
	for _, cause := range inner.stored.Causes {
		e.addCause(cause)
	}
	if e.stored.Detail != nil {
		return
	}
	e.stored.DetailType, e.stored.Detail = inner.stored.DetailType, inner.stored.Detail
	if inner.Detail != nil {
		e.addCause(causeOf(inner.Detail))
		if data, err := strictjson.Marshal(inner.Detail); err == nil {
			e.stored.DetailType, e.stored.Detail = reflect.TypeOf(inner.Detail).String(), data
		}
	}
}

func (e *Error) addCause(cause string) {
	if len(e.stored.Causes) < maxCauses && !slices.Contains(e.stored.Causes, cause) {
		e.stored.Causes = append(e.stored.Causes, cause)
	}
}
