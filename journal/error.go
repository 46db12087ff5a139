package journal

import "github.com/synth/synth/fault"

// ErrorKind classifies a store's failure. Test for one with errors.Is.
type ErrorKind = fault.Kind

// The kinds of store failure.
const (
	// ErrNotFound means that there is no such log or key.
	ErrNotFound = fault.NotFound
	// ErrConflict means that a log has another owner, or that a key already has a value.
	ErrConflict = fault.Conflict
	// ErrLimit means that an id, key or value is too large or is not text.
	ErrLimit = fault.Limit
	// ErrConfig means that an address is bad, or that the store is from a newer version.
	ErrConfig = fault.Config
	// ErrStore means that the store is full, unreachable or damaged.
	ErrStore = fault.Store
)

// An Error is a store's failure, with what to do about it. It never holds a password.
type Error = fault.Error
