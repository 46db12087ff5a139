package llm

import "time"

// ErrorKind classifies a provider's failure. Test for one with errors.Is.
type ErrorKind string

// The kinds of provider failure.
const (
	ErrConfig          ErrorKind = "config" // found before any request, such as a missing key
	ErrAuth            ErrorKind = "auth"
	ErrRateLimit       ErrorKind = "rate_limit"
	ErrOverloaded      ErrorKind = "overloaded"
	ErrContextOverflow ErrorKind = "context_overflow"
	ErrNotFound        ErrorKind = "not_found"
	ErrBadRequest      ErrorKind = "bad_request"
	ErrServer          ErrorKind = "server"
	ErrConnection      ErrorKind = "connection" // unreachable, silent, or cut off
)

func (k ErrorKind) Error() string { return string(k) }

// An Error is one failed attempt to reach a model. It never holds a key.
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

func (e *Error) Error() string {
	if e.Provider == "" {
		return e.Message
	}
	return e.Provider + ": " + e.Message
}

// Unwrap returns the error's kind.
func (e *Error) Unwrap() error { return e.Kind }
