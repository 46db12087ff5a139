package journal

// ErrorKind classifies a store's failure. Test for one with errors.Is.
type ErrorKind string

// The kinds of store failure.
const (
	ErrNotFound ErrorKind = "not_found"
	ErrConflict ErrorKind = "conflict"
	ErrLimit    ErrorKind = "limit"  // an id, key or value is too large or is not text
	ErrConfig   ErrorKind = "config" // a bad address, or a store from a newer version
	ErrStore    ErrorKind = "store"  // full, unreachable or damaged
)

func (k ErrorKind) Error() string { return string(k) }

// An Error is a store's failure, with what to do about it. It never holds a password.
type Error struct {
	Kind       ErrorKind
	Message    string
	Suggestion string
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the error's kind.
func (e *Error) Unwrap() error { return e.Kind }
