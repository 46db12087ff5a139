package eval

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
)

// An Assertion is a check of the answer's text, with the meaning that promptfoo gives it.
// Unlike [Case.Contains], "contains" looks for a substring and heeds letter case.
type Assertion struct {
	// Type is equals, starts-with, regex, is-json, contains-json, or contains or
	// icontains with an optional -any or -all. The prefix not- reverses it.
	Type string `json:"type"`
	// Value is text, a list for -any and -all, or an optional JSON Schema for the JSON types.
	Value any `json:"value,omitempty"`
}

func (a Assertion) describe() string {
	if a.Value == nil {
		return a.Type
	}
	return a.Type + ": " + inputText(a.Value)
}

// holds reports whether the assertion is true of answer. An error means that it is malformed.
func (a Assertion) holds(answer string) (bool, error) {
	kind, negated := strings.CutPrefix(a.Type, "not-")
	data, err := strictjson.Marshal(a.Value)
	if err != nil {
		return false, fault.New(fault.Config, "eval", "Use a value that JSON can hold.", "the assertion %q: %v", a.Type, err)
	}
	value := cell{a.Type, data}
	var holds bool
	switch kind {
	case "equals":
		holds = answer == value.text() || value.structured() && strictjson.Equal(data, []byte(answer))
	case "starts-with":
		holds = strings.HasPrefix(answer, value.text())
	case "regex":
		holds, err = regexp.MatchString(value.text(), answer)
	case "contains", "icontains", "contains-any", "icontains-any", "contains-all", "icontains-all":
		holds = hasSubstrings(kind, answer, value)
	case "is-json":
		holds, err = anyFits(value, json.RawMessage(answer))
	case "contains-json":
		holds, err = anyFits(value, strictjson.Candidates(answer)...)
	default:
		return false, fault.New(fault.Config, "eval", "Use one of the types in docs/evals.md, a rubric, or a Scorer in Go.",
			"the assertion %.40q is not supported", a.Type)
	}
	if err != nil {
		return false, fault.New(fault.Config, "eval", "Correct its value.", "the assertion %q: %v", a.Type, err)
	}
	if value.empty() && kind != "equals" && !strings.HasSuffix(kind, "-json") {
		return false, fault.New(fault.Config, "eval", "Give it one.", "the assertion %q has no value", a.Type)
	}
	return holds != negated, nil
}

func hasSubstrings(kind, answer string, value cell) bool {
	parts := []string{value.text()}
	if strings.Contains(kind, "-") {
		if parts = value.items(); parts == nil {
			parts = commaSeparated(value.text())
		}
	}
	normalize := func(text string) string { return text }
	if strings.HasPrefix(kind, "i") {
		normalize = strings.ToLower
	}
	answer = normalize(answer)
	has := func(part string) bool { return strings.Contains(answer, normalize(part)) }
	if strings.HasSuffix(kind, "-any") {
		return slices.ContainsFunc(parts, has)
	}
	return !slices.ContainsFunc(parts, func(part string) bool { return !has(part) })
}

func commaSeparated(text string) []string {
	var parts []string
	for part := range strings.SplitSeq(text, ",") {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// anyFits reports whether one of the values is JSON that fits the schema, if there is one.
func anyFits(source cell, values ...json.RawMessage) (bool, error) {
	checker, err := schema.Compile([]byte(cmp.Or(source.text(), "{}")))
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(values, func(value json.RawMessage) bool { return checker.Validate(value) == nil }), nil
}
