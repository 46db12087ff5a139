package record

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

const (
	maxErrorBytes = 64 << 10
	maxCauses     = 32
)

// Facts are what a journal keeps of an error besides the fields of [fault.Error].
type Facts struct {
	// Causes identifies each error that was wrapped. See [CodeOf].
	Causes []string `json:"causes,omitempty"`
	// Detail is the JSON of a value of the Go type named DetailType.
	DetailType string          `json:"detail_type,omitempty"`
	Detail     json.RawMessage `json:"detail,omitempty"`
	// Fatal is set if the error was marked by [Fatal].
	Fatal bool `json:"fatal,omitempty"`
	// Transient is set if the cause is likely to pass, as a provider's outage is.
	Transient bool `json:"transient,omitempty"`
	// From lists the steps whose errors this one wraps. A resume retries them.
	From []string `json:"from,omitempty"`
}

// A Cause stands in for the errors that a recorded error wrapped. It answers
// errors.Is and errors.As from the Facts.
type Cause struct {
	Facts
	// Step is the key of the step that ended with the error, once it is recorded.
	Step string
	// Match, if set, has the last word on whether a sentinel is one of the Causes.
	// It is not asked about a [fault.Kind].
	Match func(target error, code string) bool

	// originals holds the wrapped errors by their codes, in the process that saw them.
	originals map[string][]error
}

// Error implements error. The message that users see is that of the wrapping [fault.Error].
func (c *Cause) Error() string { return "recorded error" }

// Is reports whether target is one of the errors that were wrapped.
func (c *Cause) Is(target error) bool {
	code := CodeOf(target)
	if !slices.Contains(c.Causes, code) {
		return false
	}
	if _, isKind := target.(fault.Kind); isKind { //nolint:errorlint // the target itself is meant
		return true
	}
	if c.Match != nil {
		return c.Match(target, code)
	}
	return !c.Differs(target, code)
}

// Differs reports whether target is known to be another error than the cause that has its code.
func (c *Cause) Differs(target error, code string) bool {
	originals := c.originals[code]
	return len(originals) > 0 && !slices.ContainsFunc(originals, func(err error) bool { return errors.Is(err, target) })
}

// As decodes the Detail into target, if that has its type.
func (c *Cause) As(target any) bool {
	return c.DetailType == reflect.TypeOf(target).Elem().String() && json.Unmarshal(c.Detail, target) == nil
}

// kindPrefix begins the code of a [fault.Kind]. Journals also have it with "llm" and "journal".
const kindPrefix = "synth.ErrorKind "

// CodeOf returns what identifies an error in a journal. For a [fault.Kind] that is
// the kind. Go gives other errors no name, so for them it is the type and the text.
func CodeOf(err error) string {
	if kind, ok := err.(fault.Kind); ok { //nolint:errorlint // the error itself is meant
		return kindPrefix + string(kind)
	}
	return fmt.Sprintf("%T %s", err, strings.ToValidUTF8(clip.Head(err.Error(), 200), "\uFFFD"))
}

// attachCause links the error of an End with its Facts.
func (e *End) attachCause(step string) {
	cause, ok := e.Error.Cause.(*Cause) //nolint:errorlint // set by Flatten
	if !ok {
		cause = new(Cause)
		if e.Facts != nil {
			cause.Facts = *e.Facts
		}
		for i, code := range cause.Causes {
			if _, kind, isKind := strings.Cut(code, ".ErrorKind "); isKind && (strings.HasPrefix(code, "llm.") || strings.HasPrefix(code, "journal.")) {
				cause.Causes[i] = kindPrefix + kind
			}
		}
	}
	cause.Step = step
	e.Error.Cause = cause
	e.Facts = &cause.Facts
}

// CauseOf returns the Cause of an error that [Flatten] returned, or that is in a tree's End.
func CauseOf(err *fault.Error) *Cause { return err.Cause.(*Cause) } //nolint:errorlint // it is never wrapped

// Fatal marks an error as one that ends the run.
func Fatal(err error) error { return fatalError{err} }

type fatalError struct{ error }

func (f fatalError) Unwrap() error { return f.error }

// Flatten turns a tree of errors into the one error that a journal can give back.
// The outermost error that has a kind decides the kind. Flatten calls the methods of
// the errors, so the caller must hold no lock.
func Flatten(err error) *fault.Error {
	message := strings.ToValidUTF8(clip.Middle(err.Error(), maxErrorBytes, nil), "\uFFFD")
	f := flattener{flat: &fault.Error{Message: message}, cause: new(Cause)}
	f.absorb(err)
	f.flat.Kind = cmp.Or(f.flat.Kind, fault.Other)
	f.flat.Cause = f.cause
	return f.flat
}

type flattener struct {
	flat  *fault.Error
	cause *Cause
}

// standardSentinels are matched by errors that are not them, as syscall.ENOENT matches fs.ErrNotExist.
var standardSentinels = []error{
	fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrClosed, io.EOF, os.ErrDeadlineExceeded,
	context.Canceled, context.DeadlineExceeded, errors.ErrUnsupported,
}

func (f *flattener) absorb(err error) {
	switch err := err.(type) { //nolint:errorlint // this is the walk that errors.As would do
	case nil:
		return
	case *Cause:
		f.inherit(err)
		return
	case *fault.Error:
		f.describe(err.Kind, err.Component, err.Suggestion)
		f.flat.Step = cmp.Or(f.flat.Step, err.Step)
		if _, recorded := err.Cause.(*Cause); !recorded { //nolint:errorlint // as above
			f.addSentinel(err)
			f.cause.Transient = f.cause.Transient || err.Kind == fault.Store
		}
		if err.Detail != nil {
			f.addSentinel(err.Detail)
			f.setDetail(err.Detail)
		}
	case fault.Kind:
		f.describe(err, "", "")
	case *llm.Error:
		f.describe(err.Kind, err.Provider, err.Suggestion)
		f.setDetail(err)
		f.cause.Transient = f.cause.Transient || err.Retry
	case fatalError:
		f.cause.Fatal = true
	default:
		f.addSentinel(err)
	}
	switch err := err.(type) { //nolint:errorlint // as above
	case interface{ Unwrap() error }:
		f.absorb(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			f.absorb(inner)
		}
	}
}

// describe fills in whatever no outer error has given.
func (f *flattener) describe(kind fault.Kind, component, suggestion string) {
	f.flat.Kind = cmp.Or(f.flat.Kind, kind)
	f.flat.Component = cmp.Or(f.flat.Component, component)
	f.flat.Suggestion = cmp.Or(f.flat.Suggestion, suggestion)
	if kind != "" {
		f.addCause(CodeOf(kind))
	}
}

func (f *flattener) inherit(inner *Cause) {
	f.cause.Fatal = f.cause.Fatal || inner.Fatal
	f.cause.Transient = f.cause.Transient || inner.Transient
	if inner.Step != "" {
		f.cause.From = append(f.cause.From, inner.Step)
	} else {
		f.cause.From = append(f.cause.From, inner.From...)
	}
	for _, code := range inner.Causes {
		f.addCause(code, inner.originals[code]...)
	}
	if f.cause.Detail == nil {
		f.cause.DetailType, f.cause.Detail = inner.DetailType, inner.Detail
	}
}

func (f *flattener) addSentinel(err error) {
	f.addCause(CodeOf(err), err)
	matcher, ok := err.(interface{ Is(error) bool })
	if !ok {
		return
	}
	for _, sentinel := range standardSentinels {
		if matcher.Is(sentinel) {
			f.addCause(CodeOf(sentinel), sentinel)
		}
	}
}

func (f *flattener) addCause(code string, originals ...error) {
	c := f.cause
	if !slices.Contains(c.Causes, code) {
		if len(c.Causes) == maxCauses {
			return
		}
		c.Causes = append(c.Causes, code)
	}
	if len(originals) == 0 {
		return
	}
	if c.originals == nil {
		c.originals = map[string][]error{}
	}
	c.originals[code] = append(c.originals[code], originals...)
}

func (f *flattener) setDetail(detail error) {
	if f.cause.Detail != nil {
		return
	}
	if data, err := Marshal(detail, "the error's detail"); err == nil {
		f.cause.DetailType, f.cause.Detail = reflect.TypeOf(detail).String(), data
	}
}
