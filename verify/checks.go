package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/grounding"
)

// A Check scores one thing about an answer. Checks run at the same time.
type Check struct {
	Name string
	// Run's error means that the check itself failed, not the answer.
	Run func(ctx context.Context, c Case) (Finding, error)
}

// DefaultChecks returns every built-in check that needs no model.
func DefaultChecks() []Check {
	return []Check{Schema(nil), Support(nil), Drift(nil), Contradiction(nil), Loops(), Citations()}
}

const (
	maxAnswer   = 1 << 20
	maxEvidence = 8 << 20
	maxProblems = 20
)

var errTooLarge = errors.New("the limits are 1 MB for the answer and 8 MB for all else; pass fewer sources")

func (c *Case) checkSize(others []string) error {
	size := len(c.Input)
	for _, text := range others {
		size += len(text)
	}
	if len(c.Output) > maxAnswer || size > maxEvidence {
		return errTooLarge
	}
	return nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func skip(why string) (Finding, error) { return Finding{Skipped: why}, nil }

func problems(claims []*grounding.Claim) []string {
	var named []string
	for _, c := range claims[:min(len(claims), maxProblems)] {
		named = append(named, fmt.Sprintf("“%s”: %s", clip.Line(c.Text, 500), strings.Join(c.Reasons, "; ")))
	}
	return named
}

// Schema checks that the answer is JSON that fits a JSON Schema, or the case's own if that is nil.
func Schema(source json.RawMessage) Check {
	return Check{"schema", func(_ context.Context, c Case) (Finding, error) {
		if source != nil {
			c.Schema = source
		}
		if len(c.Schema) == 0 || string(c.Schema) == "null" {
			return skip("there is no schema")
		}
		checker, err := schema.Compile(c.Schema)
		if err != nil {
			return Finding{}, err
		}
		if !json.Valid([]byte(c.Output)) {
			return Finding{Problems: []string{"the answer is not JSON"}}, nil
		}
		if err := checker.Validate(json.RawMessage(c.Output)); err != nil {
			return Finding{Problems: []string{err.Error()}}, nil
		}
		return Finding{Score: 1}, nil
	}}
}

// driftByWords only ever flags an answer that has words: a good one may share none with its task.
func driftByWords(c Case) (Finding, error) {
	if isBlank(c.Output) {
		return Finding{Problems: []string{"the answer is empty"}}, nil
	}
	if err := c.checkSize(nil); err != nil {
		return Finding{}, err
	}
	inTask, inAnswer, inBoth := grounding.Topic(c.Input, c.Output)
	if inBoth > 0 {
		return Finding{Score: 1}, nil
	}
	if inTask < 2 || inAnswer < 5 {
		return skip("the task or the answer is too short to compare")
	}
	if evidence := c.evidence(); c.checkSize(evidence) == nil {
		_, _, drawn := grounding.Topic(strings.Join(evidence, "\n"), c.Output)
		if 4*drawn >= inAnswer || hasSupportedValue(c) {
			return skip("the answer has the words of its sources, not of its task")
		}
	}
	return Finding{Score: []float64{0.5, 0.4}[min(inTask/4, 1)], Problems: []string{"the answer shares no topic with the task"}}, nil
}

func contradictionByWords(c Case) (Finding, error) {
	var earlier []string
	for _, turn := range c.History {
		earlier = append(earlier, turn.Output)
	}
	if err := c.checkSize(earlier); err != nil {
		return Finding{}, err
	}
	found := grounding.Contradictions(c.Output, c.Input, earlier)
	return Finding{Score: []float64{1, 0.4, 0.2}[min(len(found), 2)], Problems: problems(found)}, nil
}

// Loops checks that no tool was called, or step taken, three or more times with the same
// arguments and the same result, in a row or in a cycle. Five times blocks.
func Loops() Check {
	return Check{"loops", func(_ context.Context, c Case) (Finding, error) {
		calls := slices.Clone(c.Calls)
		for _, step := range c.Steps {
			calls = append(calls, synth.ToolCall{Name: step.Name, Args: strictjson.Must(step.Input), Result: step.Output})
		}
		if len(calls) == 0 {
			return skip("there were no tool calls")
		}
		counts, most, tool := map[[3]string]int{}, 0, ""
		for _, call := range calls {
			key := [3]string{call.Name, sortedArgs(call.Args), cmp.Or(call.Error, call.Result)}
			if counts[key]++; counts[key] > most {
				most, tool = counts[key], call.Name
			}
		}
		if most < 3 {
			return Finding{Score: 1}, nil
		}
		return Finding{
			Score:    []float64{0.6, 0.4, 0.2}[min(most-3, 2)],
			Problems: []string{fmt.Sprintf("%s was called %d times with the same arguments and result", tool, most)},
		}, nil
	}}
}

// Rule makes a check that blocks an answer for which broken returns an error.
// For a finer score, fill in a [Check].
func Rule(name string, broken func(Case) error) Check {
	return Check{name, func(_ context.Context, c Case) (Finding, error) {
		if err := broken(c); err != nil {
			return Finding{Problems: []string{err.Error()}}, nil
		}
		return Finding{Score: 1}, nil
	}}
}
