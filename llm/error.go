package llm

import (
	"time"

	"github.com/synth/synth/fault"
)

// ErrorKind classifies a provider's failure. Test for one with errors.Is.
type ErrorKind = fault.Kind

// The kinds of provider failure.
const (
	// ErrConfig means that the configuration is wrong, for example that a key is missing. No
	// request was made.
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
	// ErrConnection means that the provider could not be reached, stopped responding, or closed the
	// connection early.
	ErrConnection = fault.Connection
)

// An Error describes one failed attempt to call a model. It never contains an API key. If it ends a
// run, [errors.As] finds it in the run's error, even after the run is loaded from a store.
type Error struct {
	// Kind classifies the failure.
	Kind ErrorKind
	// Provider is the name of the provider that was called.
	Provider string
	// Message says what went wrong.
	Message string
	// Suggestion says what to do about it. It may be empty.
	Suggestion string
	// Status is the HTTP status, if there was one.
	Status int
	// Retry reports that the same request may succeed later.
	Retry bool
	// RetryAfter is the least time to wait before a retry.
	RetryAfter time.Duration
}

// Error returns the provider's name followed by the message.
func (e *Error) Error() string {
	if e.Provider == "" {
		return e.Message
	}
	return e.Provider + ": " + e.Message
}

// Unwrap returns the error's kind.
func (e *Error) Unwrap() error { return e.Kind }
