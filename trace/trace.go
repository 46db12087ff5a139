// Package trace shows what a run did: as totals, a tree, a timeline, OTLP JSON, or
// the lineage of its answer. Each is a view of a [synth.Result], live or loaded, and
// none shows a model's reasoning or text that a guard blocked.
//
// Package trace/otlp sends runs to a collector.
package trace

import (
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// Totals sums up runs, with their children.
type Totals struct {
	Usage llm.Usage `json:"usage"`
	// Cost is nil if any run's is unknown.
	Cost    *float64      `json:"cost_usd"`
	Latency time.Duration `json:"latency_ns"`
	// The times are sums, so steps that overlap can exceed the latency. A tool that is an agent adds none.
	ModelCalls int           `json:"model_calls"`
	ModelTime  time.Duration `json:"model_ns"`
	ToolCalls  int           `json:"tool_calls"`
	ToolTime   time.Duration `json:"tool_ns"`
}

// Sum returns the totals of one run or many. Steps that a fork inherited do not count.
func Sum(results ...*synth.Result) Totals {
	t := Totals{Cost: new(0.0)}
	for _, res := range results {
		t.Usage, t.Latency = t.Usage.Add(res.Usage), t.Latency+res.Latency
		if res.Cost == nil {
			t.Cost = nil
		} else if t.Cost != nil {
			*t.Cost += *res.Cost
		}
		for _, step := range walk(res.Steps) {
			switch {
			case step.Inherited:
			case step.Kind == "model":
				t.ModelCalls, t.ModelTime = t.ModelCalls+1, t.ModelTime+took(step)
			case step.Kind == "tool":
				if t.ToolCalls++; step.Effect != synth.Group {
					t.ToolTime += took(step)
				}
			}
		}
	}
	return t
}

// walk yields each step with its depth, parents first.
func walk(steps []*synth.Span) iter.Seq2[int, *synth.Span] {
	return func(yield func(int, *synth.Span) bool) {
		var visit func(int, []*synth.Span) bool
		visit = func(depth int, steps []*synth.Span) bool {
			for _, step := range steps {
				if !yield(depth, step) || !visit(depth+1, step.Steps) {
					return false
				}
			}
			return true
		}
		visit(0, steps)
	}
}

func took(step *synth.Span) time.Duration { return max(0, step.End.Sub(step.Start)) }

// Tree returns a run's steps as text that is safe for a terminal. A step's key is
// the names on the way to it, joined by slashes.
func Tree(res *synth.Result) string {
	var out strings.Builder
	out.WriteString(res.Step + "\n")
	var branch func(parent, indent string, steps []*synth.Span)
	branch = func(parent, indent string, steps []*synth.Span) {
		for i, step := range steps {
			fork, below := "├─ ", "│  "
			if i == len(steps)-1 {
				fork, below = "└─ ", "   "
			}
			fmt.Fprintf(&out, "%s%s%s  %s\n", indent, fork, clip.Line(strings.TrimPrefix(step.Key, parent+"/"), 200), strings.Join(facts(step), " · "))
			branch(step.Key, indent+below, step.Steps)
		}
	}
	branch(res.Step, "", res.Steps)
	return display.Safe(out.String())
}

func facts(step *synth.Span) []string {
	all := []string{step.Kind}
	if step.Kind == "model" || step.Kind == "tool" || step.Kind == "undo" {
		all[0] = clip.Line(step.Name, 100)
	}
	if step.Status != journal.Done {
		all = append(all, string(step.Status))
	}
	if !step.End.IsZero() {
		all = append(all, display.Took(took(step)))
	}
	if step.Usage.Total() > 0 {
		all = append(all, fmt.Sprintf("%d tokens", step.Usage.Total()))
	}
	if step.Cost != nil && *step.Cost > 0 {
		all = append(all, display.Dollars(step.Cost))
	}
	if step.Error != nil {
		all = append(all, clip.Line(step.Error.Message, 100))
	}
	return all
}

// Render describes Results for people: model, usage, calls, validation and answer.
// The text is safe for a terminal.
func Render(results ...*synth.Result) string {
	var out strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&out, "%-12s%s\n", label, strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", 12)))
		}
	}
	for i, res := range results {
		if i > 0 {
			out.WriteString("\n")
		}
		line("Run", fmt.Sprintf("%s of %s: %s", res.RunID, res.Name, res.Status))
		line("Used", display.Totals(res))
		line("Input", clip.Line(res.Input.String(), 500))
		for _, call := range res.ToolCalls {
			line("Call", describeCall(call, 200))
		}
		for _, finding := range res.Validation {
			line("Validation", display.Finding(finding))
		}
		line("Answer", res.Text)
		for _, wait := range display.Waits(res) {
			line("Waiting", wait)
		}
		for _, left := range res.Leftovers {
			line("Not undone", display.Leftover(left))
		}
		if res.Error != nil {
			line("Error", strings.TrimSpace(res.Error.Message+"\n"+res.Error.Suggestion))
		}
	}
	if len(results) > 1 {
		sum := Sum(results...)
		out.WriteString("\n")
		line("Total", fmt.Sprintf("%d runs · %d tokens · %s", len(results), sum.Usage.Total(), display.Dollars(sum.Cost)))
	}
	return display.Safe(out.String())
}

func describeCall(call synth.ToolCall, width int) string {
	outcome := "→ " + clip.Line(call.Result, width)
	if call.Error != "" {
		outcome = "failed: " + clip.Line(call.Error, width)
	}
	return call.Name + " " + clip.Line(string(call.Args), width) + " " + outcome
}

// readable returns a step's input and output as people would read them.
func readable(step *synth.Span) (input, output string) {
	asText := func(data json.RawMessage) string {
		var value synth.Value
		if strictjson.Unmarshal(data, &value) == nil {
			return value.String()
		}
		return string(data)
	}
	switch step.Kind {
	case "tool":
		return string(step.Input), asText(step.Output)
	case "model":
		var reply llm.Reply
		_ = json.Unmarshal(step.Output, &reply) // a guard may hold it
		output = reply.Message.Text()
		for _, call := range reply.Message.Calls() {
			output += "\n→ " + call.Name + " " + string(call.Args)
		}
		return "", strings.TrimSpace(output)
	}
	return asText(step.Input), asText(step.Output)
}
