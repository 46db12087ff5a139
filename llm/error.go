package llm

import (
	"time"

	"github.com/synth/synth/fault"
)

// ErrorKind classifies a provider's failure. Test for one with errors.Is.
type ErrorKind = fault.Kind

// The kinds of provider failure.
const (
	// ErrConfig is found before any request is made, such as a missing key.
	ErrConfig = fault.Config
	// ErrAuth means that the provider refused the key.
	ErrAuth ErrorKind = "auth"
	// ErrRateLimit means that requests came too fast.
	ErrRateLimit ErrorKind = "rate_limit"
	// ErrOverloaded means that the provider has no capacity at present.
	ErrOverloaded ErrorKind = "overloaded"
	// ErrContextOverflow means that the request does not fit the model's window.
	ErrContextOverflow ErrorKind = "context_overflow"
	// ErrNotFound means that the provider has no such model.
	ErrNotFound = fault.NotFound
	// ErrBadRequest means that the provider refused the request.
	ErrBadRequest ErrorKind = "bad_request"
	// ErrServer means that the provider failed.
	ErrServer ErrorKind = "server"
	// ErrConnection means that the provider was unreachable or silent, or broke off.
	ErrConnection = fault.Connection
)

// An Error is one failed attempt to reach a model. It never holds a key.
// A run stores it, so errors.As finds it in the error of a run that it ended.
type Error struct {
	Kind       ErrorKind
	Provider   string
	Message    string
	Suggestion string
	// Status is the HTTP status, if there was one.
	Status int
	// Retry is set if the same request may succeed later, and not before RetryAfter.
	Retry      bool
	RetryAfter time.Duration
}

// Error returns the message, after the provider's name.
func (e *Error) Error() string {
	if e.Provider == "" {
		return e.Message
	}
	return e.Provider + ": " + e.Message
}

// Unwrap returns the error's kind.
func (e *Error) Unwrap() error { return e.Kind }
