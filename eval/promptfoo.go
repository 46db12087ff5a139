package eval

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
)

// promptfooSettings change how promptfoo runs or scores a test, and have no equivalent here.
var promptfooSettings = []string{"threshold", "options", "provider", "providerOutput", "assertScoringFunction"}

func isPromptfooHeader(header string) bool {
	return strings.HasPrefix(strings.ToLower(header), "__expected")
}

// refuseSharedTests refuses a promptfoo configuration that has assertions outside its tests.
func refuseSharedTests(data []byte) error {
	for _, key := range []string{"defaultTest", "scenarios"} {
		if !bytes.Contains(data, []byte(key)) {
			continue
		}
		whole, _ := yamlkeys.Items(data) // the caller reports an error
		if len(whole) == 1 && !recordOf(whole[0].JSON).cell(key).empty() {
			return fault.New(fault.Config, "eval", "Copy what it says into each test.", "promptfoo's %q is not supported", key)
		}
	}
	return nil
}

func (r record) fromPromptfoo() error {
	if slices.ContainsFunc(r.headers(), isPromptfooHeader) {
		if err := r.nestPromptfooRow(); err != nil {
			return err
		}
	}
	variables := recordOf(r["vars"])
	if variables == nil {
		return nil
	}
	delete(r, "vars")
	for _, setting := range promptfooSettings {
		if !r.take(setting).empty() {
			return fault.New(fault.Config, "eval", "Remove it.", "promptfoo's %q is not supported", setting)
		}
	}
	for _, name := range variables.headers() {
		value := variables.cell(name)
		column, _ := columnOf(name)
		switch {
		case strings.HasPrefix(value.text(), "file://"):
			return fault.New(fault.Config, "eval", "Put the file's text in its place.", "the variable %q names a file", name)
		case column == "expected" || statesExpectation(name): // the agent must not see it
			r[name] = variables.take(name).value
		case value.value[0] == '[' && chatMessages(value.value) == nil:
			return fault.New(fault.Config, "eval", "Write a test for each value.",
				"the variable %q is a list, of which promptfoo makes several tests", name)
		}
	}
	if r["name"] == nil && r["description"] != nil {
		r["name"] = r.take("description").value
	}
	return r.setVariables(variables, "vars")
}

// nestPromptfooRow rewrites a row of promptfoo's CSV as the test that its YAML would hold.
func (r record) nestPromptfooRow() error {
	test := record{}
	variables := record{}
	var assertions []promptfooAssertion
	for _, header := range r.headers() {
		value := r.take(header)
		label, isMetadata := strings.CutPrefix(strings.ToLower(header), "__metadata:")
		switch {
		case value.text() == "":
		case isPromptfooHeader(header):
			assertion := parseAssertion(value.text())
			if err := new(Case).addAssertion(assertion); err != nil {
				return inColumn(header, err)
			}
			assertions = append(assertions, assertion)
		case strings.EqualFold(header, "__description"):
			test["name"] = value.value
		case isMetadata || label == "__metric":
			test["metadata:"+label] = value.value
		case strings.HasPrefix(header, "__"):
			return fault.New(fault.Config, "eval", "Remove it.", "promptfoo's column %q is not supported", header)
		default:
			variables[header] = value.value
		}
	}
	maps.Copy(r, test)
	r["vars"] = strictjson.Must(variables)
	r["assert"] = strictjson.Must(assertions)
	return nil
}

// A promptfooAssertion is an item of a test's assert list.
type promptfooAssertion struct {
	Type      string          `json:"type"`
	Value     json.RawMessage `json:"value,omitempty"`
	Threshold float64         `json:"threshold,omitempty"`
	Weight    *float64        `json:"weight,omitempty"`
	Metric    string          `json:"metric,omitempty"`
}

var (
	// assertionSyntax matches TYPE, TYPE:VALUE and TYPE(THRESHOLD):VALUE.
	assertionSyntax = regexp.MustCompile(`(?s)^([a-z][a-z0-9-]*)(?:\(([\d.]+)\))?(:.*)?$`)
	// assertionName matches promptfoo's types, including those that Synth refuses.
	assertionName = regexp.MustCompile(`^(not-)?(i?contains(-.+)?|is-.+|equals|regex|starts-with|llm-rubric|grade|cost|latency|` +
		`javascript|fn|eval|python|ruby|file|webhook|similar|factuality|classifier|moderation|guardrails|levenshtein|` +
		`bleu|gleu|meteor|rouge-.|perplexity(-score)?|g-eval|answer-relevance|context-.+|model-graded-.+|finish-reason|word-count)$`)
)

// parseAssertion reads a cell under __expected. Text with no type must equal the answer.
func parseAssertion(text string) promptfooAssertion {
	match := assertionSyntax.FindStringSubmatch(text)
	// A name with a dash before a colon is taken as a type that is newer than assertionName.
	if match == nil || !assertionName.MatchString(match[1]) && (match[3] == "" || !strings.Contains(match[1], "-")) {
		return promptfooAssertion{Type: "equals", Value: strictjson.Must(text)}
	}
	assertion := promptfooAssertion{Type: match[1]}
	assertion.Threshold, _ = strconv.ParseFloat(match[2], 64) // zero if there is none
	value := strings.TrimSpace(strings.TrimPrefix(match[3], ":"))
	if strings.HasSuffix(assertion.Type, "-any") || strings.HasSuffix(assertion.Type, "-all") {
		assertion.Value = strictjson.Must(commaSeparated(value))
	} else if value != "" {
		assertion.Value = strictjson.Must(value)
	}
	return assertion
}

func (c *Case) setAssertions(v cell) error {
	var assertions []promptfooAssertion
	if err := strictjson.Unmarshal(v.value, &assertions); err != nil {
		return fault.New(fault.Config, "eval", "Write a list of {type: …, value: …}.",
			"column %q: %s", v.name, strings.TrimPrefix(err.Error(), "json: "))
	}
	for _, assertion := range assertions {
		if err := c.addAssertion(assertion); err != nil {
			return inColumn(v.name, err)
		}
	}
	return nil
}

// addAssertion keeps an assertion on the answer's text, and turns others into Synth's own checks.
func (c *Case) addAssertion(a promptfooAssertion) error {
	value := cell{value: a.Value}.text()
	switch {
	case strings.Contains(value, "file://") || placeholder.MatchString(value):
		return fault.New(fault.Config, "eval", "Write the value out.", "the value of %q names a file or a variable", a.Type)
	case a.Weight != nil && *a.Weight == 0:
		return fault.New(fault.Config, "eval", "Remove it.", "the assertion %q has the weight 0", a.Type)
	case (a.Type == "llm-rubric" || a.Type == "grade") && value != "":
		if a.Threshold != 0 {
			return fault.New(fault.Config, "eval", "Remove it, and set the least score for the whole eval.",
				"the threshold of %q is not supported", a.Type)
		}
		c.Rubric = strings.TrimSpace(c.Rubric + "\n" + value)
	case a.Type == "cost" && a.Threshold > 0:
		c.MaxCost = a.Threshold
	case a.Type == "latency" && a.Threshold > 0:
		c.MaxLatency = time.Duration(a.Threshold * float64(time.Millisecond))
	default:
		assertion := Assertion{Type: a.Type}
		if a.Value != nil {
			_ = strictjson.Unmarshal(a.Value, &assertion.Value) // it was read as JSON
		}
		if _, err := assertion.holds(""); err != nil {
			return err
		}
		c.Assert = append(c.Assert, assertion)
	}
	return nil
}

var placeholder = regexp.MustCompile(`\{\{.*\}\}`)
