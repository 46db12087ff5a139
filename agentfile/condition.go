package agentfile

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

type conditionDef struct {
	Says     string  `key:"says,short" doc:"Text that is the answer, or its first or last line, in any letter case."`
	Contains string  `key:"contains" doc:"Text that the answer holds anywhere, in any letter case."`
	Equals   *string `key:"equals" doc:"The whole answer, in any letter case."`
	Matches  string  `key:"matches" doc:"A regular expression."`
	Field    string  `key:"field" doc:"Look at this field of a JSON answer alone. An answer without it is an error."`
}

// A condition decides whether a graph takes an edge. Every test that is set must pass.
type condition struct {
	conditionDef
	pattern *regexp.Regexp
}

func (b *builder) condition(def *conditionDef, line int) (*condition, error) {
	if *def == (conditionDef{Field: def.Field}) {
		return nil, b.fail(line, "Add says, equals, contains or matches.", "this condition tests nothing, so any answer would fit it")
	}
	pattern, err := regexp.Compile(def.Matches)
	if err != nil {
		return nil, b.fail(line, "Write a regular expression as Go reads it.", "%v", err)
	}
	return &condition{*def, pattern}, nil
}

func (c *condition) holds(answer string) (bool, error) {
	if c.Field != "" {
		var err error
		if answer, err = fieldOf(answer, c.Field); err != nil {
			return false, err
		}
	}
	switch {
	case c.Says != "" && !says(answer, c.Says):
		return false, nil
	case c.Equals != nil && !strings.EqualFold(strings.TrimSpace(answer), *c.Equals):
		return false, nil
	}
	return strings.Contains(strings.ToLower(answer), strings.ToLower(c.Contains)) && c.pattern.MatchString(answer), nil
}

// decoration is what models put around a one-word verdict, as in "**Ready.**".
// It leaves out "?" and "~", which change the meaning.
const decoration = " \t\r\n*_`#\"'“”.!。"

var (
	// retraction matches a line that takes back what came before it.
	retraction = regexp.MustCompile(`(?i)^(actually|wait|correction|on second thought|scratch that|(no|nope)\s*($|[,.!:—]))`)
	// otherVerdict matches a line such as REVISE or NEEDS WORK.
	otherVerdict = regexp.MustCompile(`^\p{Lu}{2,}([ _-]\p{Lu}+){0,2}$`)
)

// says reports whether text is the whole answer, or its first or last line with no line that says otherwise.
func says(answer, text string) bool {
	bare := strings.Trim(text, decoration)
	is := func(part string) bool {
		if bare == "" { // the text is itself punctuation
			return strings.TrimSpace(part) == text
		}
		return strings.EqualFold(strings.Trim(part, decoration), bare)
	}
	lines := strings.Split(strings.TrimSpace(answer), "\n")
	first, last := lines[0], lines[len(lines)-1]
	negation := `(?:\bnot|n['’]t|\bnever|\bno longer)[\s*_]+(?:(?:yet|quite|really|fully|be)\s+)?` + regexp.QuoteMeta(bare)
	switch {
	case is(answer):
		return true
	case is(last): // the last word stands, unless the answer began with the opposite verdict
		return !regexp.MustCompile(`(?i)^` + negation + `$`).MatchString(strings.Trim(first, decoration))
	case !is(first) || otherVerdict.MatchString(strings.Trim(last, decoration)):
		return false
	}
	negated := regexp.MustCompile(`(?i)` + negation + `(?:\PL|$)`)
	return !slices.ContainsFunc(lines[1:], func(line string) bool {
		return negated.MatchString(line) || retraction.MatchString(strings.Trim(line, decoration))
	})
}

// fieldOf returns a field of the JSON object in an answer: a string as its text, and
// any other value as JSON.
func fieldOf(answer, name string) (string, error) {
	var values []string
	isObject := false
	for _, candidate := range strictjson.Candidates(answer) {
		var fields map[string]json.RawMessage
		if json.Unmarshal(candidate, &fields) != nil {
			continue
		}
		isObject = true
		raw, found := fields[name]
		if !found {
			continue
		}
		text := string(raw)
		if raw[0] == '"' {
			_ = json.Unmarshal(raw, &text) // it was decoded above, so it is a valid string
		}
		values = append(values, text)
	}
	const cure = "Correct the edge's field and resume the run, or give the node an output_schema that requires it."
	values = slices.Compact(values)
	switch {
	case len(values) == 1:
		return values[0], nil
	case len(values) > 1:
		return "", fault.New(synth.ErrOutput, "flow", cure, "the answer gives the field %q several values", name)
	case !isObject:
		return "", fault.New(synth.ErrOutput, "flow", cure, "an edge needs the field %q, and the answer is not a JSON object", name)
	}
	return "", fault.New(synth.ErrOutput, "flow", cure, "an edge needs the field %q, which the answer does not have", name)
}
