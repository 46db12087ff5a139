package eval

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/journal"
)

var (
	columns = []string{
		"name", "input", "expected", "contains", "contains_any", "not_contains", "exact", "pattern", "json", "assert",
		"tools", "not_tools", "max_cost", "max_latency", "status", "rubric", "person_answers", "turns",
	}
	// aliases stand for a column that is not there itself.
	aliases = map[string]string{
		"id": "name", "prompt": "input", "question": "input", "query": "input", "userinput": "input", "messages": "input",
		"expectedoutput": "expected", "expectedanswer": "expected", "expect": "expected", "answer": "expected", "output": "expected",
		"reference": "expected", "ideal": "expected", "target": "expected", "groundtruth": "expected",
		"expectedresponse": "expected", "referenceanswer": "expected", "referenceoutput": "expected", "correctanswer": "expected",
		"equals": "exact", "regex": "pattern", "matches": "pattern",
		"toolcalls": "tools", "expectedtools": "tools", "expectedtoolcalls": "tools",
	}
	runStatuses = []journal.Status{journal.Done, journal.Failed, journal.Paused, journal.Waiting, journal.Cancelled, journal.Undone}
)

// columnOf returns the column that a header names, if any, and whether by its own name.
func columnOf(header string) (column string, own bool) {
	folded := yamlkeys.Fold(strings.TrimSpace(header))
	if i := slices.IndexFunc(columns, func(c string) bool { return yamlkeys.Fold(c) == folded }); i >= 0 {
		return columns[i], true
	}
	return aliases[folded], false
}

// statesExpectation reports whether a header reads as a check, so that it must not become metadata.
func statesExpectation(header string) bool {
	folded := yamlkeys.Fold(strings.TrimSpace(header))
	return strings.HasPrefix(folded, "expect") || strings.HasPrefix(folded, "assert")
}

// assign maps each column to the header that stands for it. Other headers are metadata.
func assign(headers []string) (map[string]string, error) {
	assigned := map[string]string{}
	for _, wantOwn := range []bool{true, false} {
		owned := maps.Clone(assigned)
		for _, header := range headers {
			column, own := columnOf(header)
			if column == "" || own != wantOwn || owned[column] != "" {
				continue
			}
			if other := assigned[column]; other != "" {
				return nil, fault.New(fault.Config, "eval", "Name one of them "+strconv.Quote(column)+", and the other something else.",
					"both %q and %q could be the %s", other, header, column)
			}
			assigned[column] = header
		}
	}
	for _, header := range headers {
		if column, _ := columnOf(header); column != "" || len(header) > 40 {
			continue
		}
		if yamlkeys.Fold(strings.TrimSpace(header)) == "answers" { // the name of the field in Go, and other tools' name for the right answers
			return nil, fault.New(fault.Config, "eval", `Name it "person_answers" for what the person answers, or "contains_any" for the right answers. To keep it as a note, give it another name.`,
				"unknown column %q", header)
		}
		for _, column := range columns[1:] { // a mistyped check must not pass in silence
			if assigned[column] == "" && levenshtein.ComputeDistance(yamlkeys.Fold(header), yamlkeys.Fold(column)) <= (len(column)+1)/4 {
				return nil, fault.New(fault.Config, "eval", "Did you mean "+strconv.Quote(column)+"? If not, give it a name less like that.",
					"unknown column %q", header)
			}
		}
	}
	return assigned, nil
}

func caseFrom(row json.RawMessage) (Case, error) {
	values := recordOf(row)
	if values == nil {
		return Case{}, fault.New(fault.Config, "eval", "Write it as {input: …, expected: …}.", "a case must be keys with values")
	}
	if err := values.convert(); err != nil {
		return Case{}, err
	}
	assigned, err := assign(values.headers())
	if err != nil {
		return Case{}, err
	}
	var c Case
	for _, column := range columns {
		header, ok := assigned[column]
		if !ok {
			continue
		}
		value := values.take(header)
		if value.text() == "" {
			continue
		}
		if err := c.set(column, value); err != nil {
			return c, err
		}
	}
	if err := c.setMeta(values); err != nil {
		return c, err
	}
	if c.Input == nil && c.Turns == nil {
		return c, fault.New(fault.Config, "eval", "Give it a column named input, or remove it.", "the case has no input")
	}
	return c, nil
}

// setMeta keeps the columns that are not checks.
func (c *Case) setMeta(values record) error {
	for _, header := range values.headers() {
		value := values.cell(header)
		if statesExpectation(header) && !value.empty() {
			return fault.New(fault.Config, "eval", "Rename it to one of "+strings.Join(columns[2:], ", ")+". To keep it as a note, give it a name that is unlike a check.",
				"column %q would not be checked", header)
		}
		if value.text() == "" || c.takeLabels(header, value) {
			continue
		}
		if c.Meta == nil {
			c.Meta = map[string]string{}
		}
		c.Meta[header] = value.text()
	}
	return nil
}

func (c *Case) set(column string, v cell) (err error) {
	text := v.text()
	switch column {
	case "name":
		c.Name = text
	case "input":
		err = c.setInput(v)
	case "expected":
		c.setExpected(v)
	case "contains":
		c.Contains, err = v.list("\n")
	case "contains_any":
		if c.ContainsAny != nil {
			return fault.New(fault.Config, "eval", "Remove one of them.", "both %q and %q list the right answers", "ideal", v.name)
		}
		c.ContainsAny, err = v.list("\n")
	case "not_contains":
		c.NotContains, err = v.list("\n")
	case "assert":
		err = c.setAssertions(v)
	case "tools":
		c.Tools, err = v.toolNames()
		if text == "[]" && statesExpectation(v.name) {
			c.NotTools = []string{"*"}
		}
	case "not_tools":
		var names []string
		names, err = v.toolNames()
		c.NotTools = append(c.NotTools, names...)
	case "exact":
		c.Exact = text
	case "pattern":
		c.Pattern = text
	case "rubric":
		c.Rubric = text
	case "json":
		if c.JSON != nil {
			return fault.New(fault.Config, "eval", "Remove one of them.", "both %q and the expected answer are JSON", v.name)
		}
		if c.JSON, err = strictjson.Marshal(json.RawMessage(text)); err != nil {
			return fault.New(fault.Config, "eval", "Correct it.", "%s is not valid JSON", v.name)
		}
	case "status":
		if c.Status = journal.Status(strings.ToLower(text)); !slices.Contains(runStatuses, c.Status) {
			return fault.New(fault.Config, "eval", "Use done, failed, paused, waiting, cancelled or undone, or rename the column.",
				"%s cannot be %.40q", v.name, text)
		}
	case "max_cost":
		c.MaxCost, err = dollars(v)
	case "max_latency":
		if c.MaxLatency, err = yamlkeys.Duration(strings.ReplaceAll(text, ",", ".")); err != nil || c.MaxLatency <= 0 {
			return fault.New(fault.Config, "eval", "Write it with a unit, such as 2s or 500ms.",
				"%s %.40q is not a length of time", v.name, text)
		}
	case "person_answers":
		c.Answers, err = answersFrom(v)
	case "turns":
		c.Turns, err = turnsFrom(text)
	}
	return err
}

func (c *Case) setInput(v cell) error {
	if messages := chatMessages(v.value); messages != nil {
		return c.setConversation(v.name, messages)
	}
	c.Input = v.text()
	if v.structured() {
		c.Input = strictjson.Must(v.value)
	}
	return nil
}

func (c *Case) setExpected(v cell) {
	switch {
	case yamlkeys.Fold(v.name) == "ideal" && v.items() != nil: // OpenAI Evals lists every right answer
		c.ContainsAny = slices.DeleteFunc(v.items(), func(item string) bool { return strings.TrimSpace(item) == "" })
	case v.structured():
		c.JSON = strictjson.Must(v.value)
	default:
		c.Expected = v.text()
	}
}

// list reads a list, or text with any of the separators between its items.
func (c cell) list(separators string) ([]string, error) {
	text := c.text()
	if items := (cell{value: structure(text)}).items(); items != nil {
		return append([]string(nil), items...), nil // nil if there are none
	}
	if strings.HasPrefix(text, "['") || strings.HasPrefix(text, `["`) {
		return nil, fault.New(fault.Config, "eval", `Write it as ["a", "b"].`, "column %q is not a well-formed list", c.name)
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) }), nil
}

// toolNames reads a list of names, or of calls as DeepEval and OpenAI write them.
func (c cell) toolNames() ([]string, error) {
	names, err := c.list("\n,; ")
	for i, item := range names {
		if !strings.HasPrefix(item, "{") {
			continue
		}
		var call struct {
			Name     string
			Function struct{ Name string }
		}
		_ = json.Unmarshal([]byte(item), &call) // a missing name is reported below
		names[i] = cmp.Or(call.Name, call.Function.Name)
		if names[i] == "" {
			return nil, fault.New(fault.Config, "eval", `Write the tools as ["a", "b"].`, "column %q: item %d names no tool", c.name, i+1)
		}
	}
	return names, err
}

var thousands = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

func dollars(v cell) (float64, error) {
	text := strings.Trim(v.text(), "$ \u00a0")
	amount, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(amount > 0) || thousands.MatchString(text) {
		return 0, fault.New(fault.Config, "eval", "Write it as 0.05, without a separator of thousands.",
			"%s %.40q is not clearly an amount of dollars above zero", v.name, v.text())
	}
	return amount, nil
}

func turnsFrom(text string) (turns []Case, _ error) {
	var rows []json.RawMessage
	if json.Unmarshal([]byte(text), &rows) != nil {
		return nil, fault.New(fault.Config, "eval", "Write [{input: …, expected: …}, …].", "turns must be a list")
	}
	for i, row := range rows {
		if row[0] == '"' {
			row = object([]cell{{"input", row}})
		}
		turn, err := caseFrom(row)
		if err != nil {
			return nil, fault.New(fault.Config, "eval", synth.AsError(err).Suggestion, "turn %d: %v", i+1, err)
		}
		turns = append(turns, turn)
	}
	return turns, nil
}

// cellsOf undoes caseFrom.
func cellsOf(c Case) ([]cell, error) {
	turns := c.Turns
	c.Turns = nil
	data, err := strictjson.Marshal(c)
	var values map[string]json.RawMessage
	if err == nil {
		err = json.Unmarshal(data, &values)
	}
	if err != nil {
		return nil, err
	}
	if len(c.History) > 0 {
		values["input"] = c.conversation()
	}
	if c.MaxLatency > 0 {
		values["max_latency"] = strictjson.Must(c.MaxLatency.String())
	}
	var written []json.RawMessage
	for _, turn := range turns {
		cells, err := cellsOf(turn)
		if err != nil {
			return nil, err
		}
		written = append(written, object(cells))
	}
	if written != nil {
		values["turns"] = strictjson.Must(written)
	}
	var cells []cell
	for _, column := range columns {
		if values[column] != nil {
			cells = append(cells, cell{column, values[column]})
		}
	}
	if len(c.Labels) > 0 {
		cells = append(cells, cell{"labels", strictjson.Must(c.Labels)})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Meta)) {
		cells = append(cells, cell{name, strictjson.Must(c.Meta[name])})
	}
	return cells, nil
}
