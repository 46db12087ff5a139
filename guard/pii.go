package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/pii"
)

// A PIIKind is a kind of personal data.
type PIIKind string

// The kinds. Names and street addresses have no fixed form, and are not found.
const (
	Email PIIKind = pii.Email
	Phone PIIKind = pii.Phone
	Card  PIIKind = pii.Card
	SSN   PIIKind = pii.SSN
	IBAN  PIIKind = pii.IBAN
	IP    PIIKind = pii.IP
	// Secret is an API key or token of a well-known form, or a private key.
	Secret PIIKind = pii.Secret
)

// PIIKinds returns every kind of personal data that [FindPII] and the guards can find.
func PIIKinds() []PIIKind { return []PIIKind{Email, Phone, Card, SSN, IBAN, IP, Secret} }

// A PIIMatch is personal data at text[Start:End].
type PIIMatch struct {
	Kind       PIIKind
	Start, End int
}

// FindPII returns the personal data of these kinds, or of all if none is given.
func FindPII(text string, kinds ...PIIKind) []PIIMatch {
	var found []PIIMatch
	for _, m := range pii.Find(text) {
		if len(kinds) == 0 || slices.Contains(kinds, PIIKind(m.Kind)) {
			found = append(found, PIIMatch{PIIKind(m.Kind), m.Start, m.End})
		}
	}
	return found
}

// NoPII returns a guard that stops a run if it finds personal data at the given stages, such
// as [Outgoing] or [synth.OnInput]. With no kinds it looks for all of them. Text still streams
// under this guard, about one word late.
func NoPII(on synth.Stage, kinds ...PIIKind) synth.Guard {
	name := "no_pii"
	switch on {
	case synth.OnInput:
		name = "no_pii_input"
	case synth.OnOutput, Outgoing:
		name = "no_pii_output"
	}
	return piiGuard(name, on, kinds, false)
}

// RedactPII returns a guard that replaces personal data with the name of its kind, such as
// [EMAIL], and lets the run continue. It takes the same arguments as [NoPII]. What it removes
// from a run's input, a reply or a tool's result is never stored.
func RedactPII(on synth.Stage, kinds ...PIIKind) synth.Guard {
	return piiGuard("redact_pii", on, kinds, true)
}

func piiGuard(name string, on synth.Stage, kinds []PIIKind, redact bool) synth.Guard {
	if on == 0 || on&(synth.OnModel|synth.OnDone) != 0 {
		return misconfigured(name, "it needs a stage where text can be stopped", "Use OnInput, OnToolCall, OnToolResult, OnAnswer or OnOutput.")
	}
	for _, kind := range kinds {
		if !slices.Contains(PIIKinds(), kind) {
			return misconfigured(name, fmt.Sprintf("%q is no kind of personal data", kind), fmt.Sprintf("Use one of %v.", PIIKinds()))
		}
	}
	names := namesOf(kinds)
	var redactors []synth.Redactor
	if redact {
		redactors = []synth.Redactor{{On: on, Kinds: names}}
	}
	return synth.Guard{Name: name, On: on, Settled: pii.Settled, Redactors: redactors, Check: func(_ context.Context, c *synth.Check) error {
		r := pii.Redactor{Kinds: names}
		var clean string
		where := "the output"
		switch {
		case c.Call != nil:
			clean, where = r.JSON(string(c.Call.Args)), "a tool call"
		case c.JSON:
			clean = r.JSON(c.Text)
		default:
			clean = r.Text(c.Before, c.Text)
		}
		switch c.Stage {
		case synth.OnInput:
			where = "the input"
		case synth.OnToolResult:
			where = "the result of " + c.Tool
		default:
		}
		switch {
		case len(r.Seen) == 0:
		case !redact:
			return (&Violation{
				Guard: name, Rule: ErrPII, Reason: fmt.Sprintf("%s holds personal data (%s)", where, strings.Join(r.Seen, ", ")),
				Suggestion: "Keep that data out of the request and the answer, or have the guard redact it.",
			}).stop()
		case c.Call != nil:
			c.Call.Args = json.RawMessage(clean)
		default:
			c.Text = clean
		}
		return nil
	}}
}

// namesOf returns the names of the kinds, or of all if there are none.
func namesOf(kinds []PIIKind) (names []string) {
	if len(kinds) == 0 {
		kinds = PIIKinds()
	}
	for _, kind := range kinds {
		names = append(names, string(kind))
	}
	return names
}
