package guard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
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

// NoPII stops a run that has personal data at the given stages, such as [Outgoing]
// or [synth.OnInput]. A stream stays live, about one word behind.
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

// RedactPII is [NoPII], but replaces the data with its kind, such as [EMAIL], and goes on.
// What it removes from a run's input, a reply or a tool's result is never stored.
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
	var redactors []synth.Redactor
	if redact {
		redactors = []synth.Redactor{piiRedactor(on, kinds)}
	}
	return synth.Guard{Name: name, On: on, Settled: pii.Settled, Redactors: redactors, Check: func(_ context.Context, c *synth.Check) error {
		r := redactor{kinds: kinds}
		var clean string
		where := "the output"
		switch {
		case c.Call != nil:
			clean, where = r.json(string(c.Call.Args)), "a tool call"
		case c.JSON:
			clean = r.json(c.Text)
		default:
			clean = r.text(c.Before, c.Text)
		}
		switch c.Stage {
		case synth.OnInput:
			where = "the input"
		case synth.OnToolResult:
			where = "the result of " + c.Tool
		default:
		}
		switch {
		case len(r.seen) == 0:
		case !redact:
			return (&Violation{
				Guard: name, Rule: ErrPII, Reason: fmt.Sprintf("%s holds personal data (%s)", where, strings.Join(r.seen, ", ")),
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

func piiRedactor(on synth.Stage, kinds []PIIKind) synth.Redactor {
	named := kinds
	if len(named) == 0 {
		named = PIIKinds()
	}
	var names []string
	for _, kind := range named {
		names = append(names, string(kind))
	}
	return synth.Redactor{On: on, Kinds: names, Redact: func(text string, isJSON bool) string {
		r := redactor{kinds: kinds}
		if isJSON {
			return r.json(text)
		}
		return r.text("", text)
	}}
}

type redactor struct {
	kinds []PIIKind
	seen  []string
}

// text redacts text. What came before it only helps to tell what a number is.
func (r *redactor) text(before, text string) string {
	var out strings.Builder
	done := 0
	for _, m := range FindPII(before+text, r.kinds...) {
		if m.End <= len(before) || text == "" {
			continue
		}
		out.WriteString(text[done:max(0, m.Start-len(before))])
		out.WriteString("[" + strings.ToUpper(string(m.Kind)) + "]")
		if done = m.End - len(before); !slices.Contains(r.seen, string(m.Kind)) {
			r.seen = append(r.seen, string(m.Kind))
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// json redacts each key, string and number as it reads once decoded, and keeps all other bytes.
func (r *redactor) json(data string) string {
	if !json.Valid([]byte(data)) {
		return r.text("", data)
	}
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	var out strings.Builder
	label := ""
	for done := 0; ; {
		token, err := decoder.Token()
		if err != nil { // the end, since it is valid
			return out.String() + data[done:]
		}
		end := int(decoder.InputOffset())
		raw := strings.TrimLeft(data[done:end], " \t\r\n,:")
		out.WriteString(data[done : end-len(raw)])
		done = end
		value, isText := token.(string)
		if number, ok := token.(json.Number); ok {
			value = number.String()
		}
		isKey := isText && strings.HasPrefix(strings.TrimLeft(data[end:], " \t\r\n"), ":")
		if isKey {
			label = ""
		}
		if clean := r.text(label, value); clean != value {
			raw = string(strictjson.Must(clean))
		}
		if out.WriteString(raw); isKey {
			label = clip.Tail(value, 64) + ": "
		}
	}
}
