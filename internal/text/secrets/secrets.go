// Package secrets knows which environment variables and files hold secrets, and masks
// the values of those variables in text.
//
// Whatever a tool returns goes through it before it is stored or sent to a model:
//
//	known := secrets.Known(ctx) // once for each call
//	value.Text = known.Mask(value.Text)
//	value.JSON = known.MaskJSON(value.JSON)
//	err = known.MaskError(err)
//
// Mask a text before it is cut to length, since half of a secret is not recognised.
// The data of an attached text file is masked with [Set.Mask] too.
package secrets

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync/atomic"
)

// MarkerPrefix begins the text that replaces a secret. The whole marker is "[secret: NAME]".
const MarkerPrefix = "[secret: "

// A Set holds secrets, the longest first. The zero value masks nothing.
type Set struct{ entries []entry }

type entry struct{ value, marker string }

// A snapshot is the Set of one state of the environment.
type snapshot struct {
	environ []string
	added   *[]string
	set     Set
}

var latest atomic.Pointer[snapshot]

type contextKey struct{}

// Known returns the values of the variables that [InVariable] accepts, and those that
// [With] has put in ctx. It sees changes to the environment, and is cheap while there are none.
func Known(ctx context.Context) Set {
	environ := os.Environ()
	added := addedNames.Load()
	current := latest.Load()
	if current == nil || current.added != added || !slices.Equal(current.environ, environ) {
		current = &snapshot{environ: environ, added: added, set: Of(environ)}
		latest.Store(current)
	}
	if told, ok := ctx.Value(contextKey{}).(Set); ok {
		return newSet(slices.Concat(current.set.entries, told.entries))
	}
	return current.set
}

// With returns a context in which value is known as a secret of the given name. It is
// for a secret that is in no environment variable.
func With(ctx context.Context, name, value string) context.Context {
	told, _ := ctx.Value(contextKey{}).(Set)
	return context.WithValue(ctx, contextKey{}, newSet(slices.Concat(told.entries, entriesFor(name, value))))
}

// Of returns the secrets among NAME=value entries.
func Of(environ []string) Set {
	var entries []entry
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		for _, secret := range secretParts(name, value) {
			entries = append(entries, entriesFor(name, secret)...)
		}
	}
	return newSet(entries)
}

func newSet(entries []entry) Set {
	slices.SortStableFunc(entries, func(a, b entry) int { return len(b.value) - len(a.value) })
	return Set{entries}
}

// entriesFor returns a secret as it is, and as it is written inside a JSON string.
func entriesFor(name, value string) []entry {
	value = strings.TrimSpace(value)
	if !isDistinctive(value) {
		return nil
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	for _, escapeHTML := range []bool{false, true} {
		encoder.SetEscapeHTML(escapeHTML)
		_ = encoder.Encode(value) // a string always encodes
	}
	forms := []string{value}
	for line := range strings.Lines(quoted.String()) {
		forms = append(forms, line[1:len(line)-len("\"\n")])
	}
	var entries []entry
	for _, form := range slices.Compact(forms) {
		entries = append(entries, entry{form, MarkerPrefix + name + "]"})
	}
	return entries
}

// isDistinctive reports whether a value is unlikely to occur in a text by chance.
// Masking a password such as "postgres" would garble results, and show what it is.
func isDistinctive(value string) bool {
	const digits = "0123456789"
	if len(value) >= 12 {
		return true
	}
	return len(value) >= 8 && strings.ContainsAny(value, digits) && strings.Trim(value, digits) != ""
}

// Mask replaces each secret in text with "[secret: NAME]". It allocates only if there is one.
func (s Set) Mask(text string) string {
	for _, e := range s.entries {
		text = strings.ReplaceAll(text, e.value, e.marker)
	}
	return text
}

// Find returns the name of a secret that text holds, or "".
func (s Set) Find(text string) string {
	for _, e := range s.entries {
		if strings.Contains(text, e.value) {
			return e.name()
		}
	}
	return ""
}

// NewlyMarked returns the name of a secret whose marker occurs more often in after than in before, or "".
func (s Set) NewlyMarked(before, after string) string {
	for _, e := range s.entries {
		if strings.Count(after, e.marker) > strings.Count(before, e.marker) {
			return e.name()
		}
	}
	return ""
}

func (e entry) name() string { return e.marker[len(MarkerPrefix) : len(e.marker)-1] }

// MaskJSON is [Set.Mask] for JSON, which stays valid. If a secret is not inside a
// string, the result is the masked text as one JSON string.
func (s Set) MaskJSON(data json.RawMessage) json.RawMessage {
	if len(s.entries) == 0 || len(data) == 0 {
		return data
	}
	text := string(data)
	masked := s.Mask(text)
	if masked == text {
		return data
	}
	if json.Valid([]byte(masked)) {
		return json.RawMessage(masked)
	}
	quoted, _ := json.Marshal(masked) // a string always encodes
	return quoted
}

// MaskError returns err itself unless its text holds a secret. The error that it then
// returns has the masked text, and wraps err. So errors.As still finds the unmasked
// errors inside: mask their fields before storing them.
func (s Set) MaskError(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if masked := s.Mask(text); masked != text {
		return &maskedError{masked, err}
	}
	return err
}

type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }

func (e *maskedError) Unwrap() error { return e.cause }
