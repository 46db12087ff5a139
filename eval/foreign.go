package eval

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// A record is one row of a dataset: its values by header.
type record map[string]json.RawMessage

// recordOf returns the members of a JSON object, or nil for any other value.
func recordOf(value json.RawMessage) record {
	var r record
	if json.Unmarshal(value, &r) != nil {
		return nil
	}
	return r
}

func (r record) headers() []string { return slices.Sorted(maps.Keys(r)) }

func (r record) cell(header string) cell { return cell{header, r[header]} }

// take removes a value and returns it.
func (r record) take(header string) cell {
	c := r.cell(header)
	delete(r, header)
	return c
}

// add sets a value that was converted from another tool's column, unless that would replace one.
func (r record) add(header string, value json.RawMessage, from string) error {
	if r.cell(header).text() != "" {
		return fault.New(fault.Config, "eval", "Remove one of them.", "both %q and %q could be the %s", header, from, header)
	}
	r[header] = value
	return nil
}

func namesInput(header string) bool {
	column, _ := columnOf(header)
	return column == "input" || column == "turns"
}

// isForeignHeader reports whether a table with these headers gets its input through convert.
func isForeignHeader(headers []string) bool {
	if slices.ContainsFunc(headers, isPromptfooHeader) {
		return true
	}
	if slices.ContainsFunc(headers, namesInput) {
		return false
	}
	return slices.Contains(headers, "inputs") || slices.ContainsFunc(headers, flatInput.MatchString)
}

// convert rewrites the columns of other tools' datasets as Synth's own.
func (r record) convert() error {
	if item := recordOf(r["item"]); item != nil && !slices.ContainsFunc(r.headers(), namesInput) {
		delete(r, "item") // OpenAI's hosted evals wrap each row
		maps.Copy(r, item)
	}
	for _, convert := range []func() error{r.fromPromptfoo, r.fromLangSmith, r.fromDeepEval} {
		if err := convert(); err != nil {
			return err
		}
	}
	return nil
}

// setVariables makes an input of named values: a single text or conversation
// by itself, and anything else as a JSON object.
func (r record) setVariables(variables record, from string) error {
	if len(variables) == 0 {
		return nil
	}
	input := strictjson.Must(variables)
	for _, value := range variables {
		if len(variables) == 1 && (value[0] == '"' || chatMessages(value) != nil) {
			input = value
		}
	}
	return r.add("input", input, from)
}

// In a table, each of LangSmith's inputs and outputs has a column, such as input_question.
var (
	flatInput  = regexp.MustCompile(`(?i)^inputs?[_.](\S+)$`)
	flatOutput = regexp.MustCompile(`(?i)^outputs?[_.](\S+)$`)
)

// takeGroup removes and returns the values under a header, or in the columns that match flat.
func (r record) takeGroup(header string, flat *regexp.Regexp) record {
	group := record{}
	if nested := recordOf(r[header]); nested != nil {
		group = nested
		delete(r, header)
	} else if r.cell(header).text() != "" {
		group[header] = r.take(header).value
	}
	for _, header := range r.headers() {
		if match := flat.FindStringSubmatch(header); match != nil {
			group[match[1]] = r.take(header).value
		}
	}
	return group
}

func (r record) fromLangSmith() error {
	if slices.ContainsFunc(r.headers(), namesInput) {
		return nil
	}
	inputs := r.takeGroup("inputs", flatInput)
	if len(inputs) == 0 {
		return nil
	}
	for _, header := range r.headers() {
		switch {
		case strings.HasPrefix(header, "reference."):
			return fault.New(fault.Config, "eval", "Export the dataset itself.", "column %q belongs to an experiment's results", header)
		case strings.HasPrefix(header, "attachment") && !r.cell(header).empty():
			return fault.New(fault.Config, "eval", "Remove the case, or put the file's text in its input.",
				"column %q: a case cannot have files", header)
		}
	}
	if err := r.setVariables(inputs, "inputs"); err != nil {
		return err
	}
	return r.setOutputs(r.takeGroup("outputs", flatOutput))
}

// setOutputs makes expectations of LangSmith's reference outputs.
func (r record) setOutputs(outputs record) error {
	hasAnswer := false
	for _, name := range outputs.headers() {
		column, _ := columnOf(name)
		isAnswer := column == "expected"
		if isAnswer || column == "tools" || column == "rubric" || statesExpectation(name) {
			hasAnswer = hasAnswer || isAnswer
			if err := r.add(name, answerIn(outputs.take(name).value), "outputs"); err != nil {
				return err
			}
		}
	}
	names := outputs.headers()
	switch {
	case len(names) == 0:
		return nil
	case hasAnswer:
		return fault.New(fault.Config, "eval", "Move it to the metadata.", "the output %q cannot be checked beside the answer", names[0])
	case len(names) == 1:
		return r.add("expected", answerIn(outputs[names[0]]), "outputs")
	}
	return r.add("json", strictjson.Must(outputs), "outputs")
}

// answerIn returns the text of an assistant's message, or of the last of several.
// It returns any other value unchanged.
func answerIn(value json.RawMessage) json.RawMessage {
	messages := chatMessages(value)
	if messages == nil {
		messages = chatMessages([]byte("[" + string(value) + "]"))
	}
	if messages != nil {
		if text, onlyText := messages[len(messages)-1].text(); onlyText {
			return strictjson.Must(text)
		}
	}
	return value
}

func (r record) fromDeepEval() error {
	if r["scenario"] != nil && (r["expected_outcome"] != nil || r["user_description"] != nil || chatMessages(r["turns"]) != nil) {
		return fault.New(fault.Config, "eval", "Write the user's messages as turns: [{input: …, expected: …}, …].",
			"column %q needs a simulated user, which Synth does not have", "scenario")
	}
	var rules struct {
		Must         []string `json:"must"`
		MustNot      []string `json:"must_not"`
		MustNotCamel []string `json:"mustNot"`
	}
	if recordOf(r["expectations"])["must"] == nil || json.Unmarshal(r["expectations"], &rules) != nil {
		return nil
	}
	delete(r, "expectations")
	var rubric []string
	for _, rule := range rules.Must {
		rubric = append(rubric, "Required: "+rule)
	}
	for _, rule := range append(rules.MustNot, rules.MustNotCamel...) {
		rubric = append(rubric, "Prohibited: "+rule)
	}
	return r.add("rubric", strictjson.Must(strings.Join(rubric, "\n")), "expectations")
}
