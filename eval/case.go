package eval

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Case is an input with what is expected of its run. Every expectation that is set must hold.
type Case struct {
	// Name is made from the input if empty.
	Name string `json:"name,omitempty"`
	// Input is text, or any value that encodes as JSON.
	Input any `json:"input,omitempty"`
	// History is the conversation before Input, which must then be text.
	History []*llm.Message `json:"history,omitempty"`
	// Answers are what the person says when the run pauses. Each is given once, in order,
	// and the case fails if one is never asked for.
	Answers []Answer `json:"person_answers,omitempty"`

	// The answer contains Expected, each of Contains, one of ContainsAny and none of
	// NotContains. They match whole words and whole numbers, in any letter case:
	// "4" is not in "14", "-4" or "4.5".
	Expected    string   `json:"expected,omitempty"`
	Contains    []string `json:"contains,omitempty"`
	ContainsAny []string `json:"contains_any,omitempty"`
	NotContains []string `json:"not_contains,omitempty"`
	// Exact is the whole answer, but for space around it, and Pattern a regular expression that it matches.
	Exact   string `json:"exact,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	// JSON is what the answer equals as JSON, except that its objects may have further fields.
	JSON json.RawMessage `json:"json,omitempty"`
	// Assert holds the checks of a dataset from promptfoo.
	Assert []Assertion `json:"assert,omitempty"`
	// Tools were called with success, and NotTools were not tried. In a name, * matches anything.
	Tools    []string `json:"tools,omitempty"`
	NotTools []string `json:"not_tools,omitempty"`

	MaxCost    float64       `json:"max_cost,omitempty"`
	MaxLatency time.Duration `json:"max_latency_ns,omitempty"`
	// Status is how the run ends: done, if empty.
	Status journal.Status `json:"status,omitempty"`
	// Rubric tells the suite's judge what a good answer is.
	Rubric string `json:"rubric,omitempty"`

	// Labels are given to the case's runs, so that an agent can tell who it works for.
	Labels map[string]string `json:"labels,omitempty"`
	// Turns makes the case a scenario: a conversation on one thread, in place of all the above but Labels.
	Turns []Case `json:"turns,omitempty"`
	// Meta holds a dataset's other columns.
	Meta map[string]string `json:"meta,omitempty"`
	// Line is where in its dataset the case is written.
	Line int `json:"-"`
}

func (c *Case) turns() []Case {
	if len(c.Turns) > 0 {
		return c.Turns
	}
	return []Case{*c}
}

func inputText(input any) string {
	switch input := input.(type) {
	case string:
		return input
	case synth.Value:
		return input.String()
	}
	data, _ := strictjson.Marshal(input) // the run reports what cannot be encoded
	return string(data)
}

func (c *Case) name() string { return cmp.Or(c.Name, clip.Line(inputText(c.turns()[0].Input), 60)) }

// expectation returns the case's main expectation, for a report.
func (c *Case) expectation() string {
	var assertions []string
	for _, a := range c.Assert {
		assertions = append(assertions, a.describe())
	}
	return cmp.Or(c.Expected, c.Exact, string(c.JSON), c.Pattern, strings.Join(c.Contains, ", "),
		strings.Join(c.ContainsAny, " or "), strings.Join(assertions, "; "), c.Rubric)
}

func (c *Case) hasChecks() bool {
	return c.Expected+c.Exact+c.Pattern+string(c.Status) != "" || c.JSON != nil || c.MaxCost > 0 || c.MaxLatency > 0 ||
		len(c.Contains)+len(c.ContainsAny)+len(c.NotContains)+len(c.Assert)+len(c.Tools)+len(c.NotTools)+len(c.Answers) > 0
}

// check makes the exact checks, those of the runner's contracts among them.
func (c *Case) check(res *synth.Result) []synth.Finding {
	var findings []synth.Finding
	find := func(name string, passed bool, format string, args ...any) {
		finding := synth.Finding{Name: name, Passed: passed}
		if !passed {
			finding.Message = fmt.Sprintf(format, args...)
		}
		findings = append(findings, finding)
	}
	if want := cmp.Or(c.Status, journal.Done); res.Status != want || c.Status != "" {
		why := ""
		if res.Error != nil {
			why = ": " + res.Error.Message
		}
		if res.Status == journal.Paused && len(res.Pending) > 0 {
			why = whyPaused(res)
		}
		if find("status", res.Status == want, "the run is %s%s", res.Status, why); res.Status != want {
			return findings
		}
	}
	switch {
	case res.Stop == llm.StopLength:
		find("stop", false, "the answer was cut off at the limit of tokens")
	case res.Stop == llm.StopRefusal && c.Status == "":
		find("stop", false, `the model refused; if it may, give the case the status "done"`)
	}
	answer := tokenize(res.Text)
	for _, text := range append([]string{c.Expected}, c.Contains...) {
		if text != "" {
			find("contains", answer.has(text), "the answer lacks %q", clip.Line(text, 200))
		}
	}
	if len(c.ContainsAny) > 0 {
		find("contains_any", slices.ContainsFunc(c.ContainsAny, answer.has), "the answer has none of %s", clip.Line(fmt.Sprintf("%q", c.ContainsAny), 200))
	}
	for _, text := range c.NotContains {
		find("not_contains", !answer.has(text), "the answer has %q", clip.Line(text, 200))
	}
	if c.Exact != "" {
		find("exact", strings.TrimSpace(res.Text) == strings.TrimSpace(c.Exact), "the answer is not %q", clip.Line(c.Exact, 200))
	}
	if c.Pattern != "" {
		matches, _ := regexp.MatchString(c.Pattern, res.Text) // checked before the suite ran
		find("pattern", matches, "the answer does not match %s", c.Pattern)
	}
	if c.JSON != nil {
		difference := jsonDifference(c.JSON, res)
		find("json", difference == "", "%s", difference)
	}
	for _, a := range c.Assert {
		holds, _ := a.holds(res.Text) // checked before the suite ran
		find("assert", holds, "the answer fails %s", clip.Line(a.describe(), 200))
	}
	findings = append(findings, guard.Contract{MustCall: c.Tools, MustNotCall: c.NotTools}.Check(res.Text, allCalls(res))...)
	if c.MaxCost > 0 {
		find("max_cost", res.Cost != nil && *res.Cost <= c.MaxCost, "%s, against $%.4f", display.Dollars(res.Cost), c.MaxCost)
	}
	if c.MaxLatency > 0 {
		find("max_latency", res.Latency <= c.MaxLatency, "it took %s, against %v", display.Took(res.Latency), c.MaxLatency)
	}
	return append(findings, validation(res)...)
}

// allCalls includes those of agents that were called as tools.
func allCalls(res *synth.Result) []synth.ToolCall {
	calls := slices.Clip(res.ToolCalls)
	for _, child := range res.Children {
		calls = append(calls, allCalls(child)...)
	}
	return calls
}

func validation(res *synth.Result) []synth.Finding {
	findings := slices.Clip(res.Validation)
	for _, child := range res.Children {
		findings = append(findings, validation(child)...)
	}
	return findings
}

func jsonDifference(want json.RawMessage, res *synth.Result) string {
	candidates := []json.RawMessage{res.Output}
	if res.Output == nil {
		candidates = strictjson.Candidates(res.Text)
	}
	difference := "the answer holds no JSON"
	for _, candidate := range candidates {
		var wanted, got any
		_, _ = strictjson.Unmarshal(want, &wanted), strictjson.Unmarshal(candidate, &got) // both are known to be valid
		if difference = compare("the answer", wanted, got); difference == "" {
			break
		}
	}
	return difference
}

func compare(where string, want, got any) string {
	var same bool
	switch want := want.(type) {
	case map[string]any:
		var object map[string]any
		object, same = got.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(want)) {
			if difference := compare(strings.TrimPrefix(where+"."+key, "the answer."), want[key], object[key]); same && difference != "" {
				return difference
			}
		}
	case []any:
		list, ok := got.([]any)
		same = ok && len(list) == len(want)
		for i := 0; same && i < len(want); i++ {
			if difference := compare(fmt.Sprintf("%s[%d]", where, i), want[i], list[i]); difference != "" {
				return difference
			}
		}
	case json.Number:
		number, _ := got.(json.Number)
		a, _, errA := big.ParseFloat(string(want), 10, 256, big.ToNearestEven)
		b, _, errB := big.ParseFloat(string(number), 10, 256, big.ToNearestEven)
		same = errA == nil && errB == nil && a.Cmp(b) == 0
	default:
		same = want == got
	}
	if same {
		return ""
	}
	return fmt.Sprintf("%s is %s, not %s", where, clip.Line(string(strictjson.Must(got)), 200), clip.Line(string(strictjson.Must(want)), 200))
}
