package synth

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/secrets"
)

// This file screens what a tool returns, before that is stored or shown to anyone:
// known keys are masked, and then the guards on [OnToolResult] see it.

// withheldResult is the stored result of a call whose own result did not pass the guards.
const withheldResult = "The call ran, but its result is withheld: it did not pass a guard."

// screen returns a tool's result and error as they may be stored. Inner is the scope of the tool's step.
//
// A result that does not pass is withheld, but the step still succeeds, so that a resume
// does not repeat a write. [session.screeningError] then stops the agent.
func (s *session) screen(inner *scope, call ToolCall, result Value, failure error) (Value, error) {
	inner.markFiles(result.Files)
	known := secrets.Known(inner)
	texts := textsOf(result, failure)
	original := slices.Clone(texts)
	for i, text := range texts {
		if i == jsonText && text != "" {
			texts[i] = string(known.MaskJSON(result.JSON))
		} else {
			texts[i] = known.Mask(text)
		}
	}
	// A call that paused or was cut off has no result yet.
	if s.stages&OnToolResult != 0 && !errors.Is(failure, ErrPaused) && inner.Err() == nil {
		err := s.checkResult(inner, call, texts)
		switch {
		case err != nil && (inner.Err() != nil || errors.Is(err, ErrPaused)):
			return Value{}, err
		case err != nil && failure != nil:
			return Value{}, reworded(failure, withheldResult, "")
		case err != nil:
			return Value{Text: withheldResult}, nil
		}
	}
	switch {
	case slices.Equal(texts, original):
		return result, failure
	case failure != nil:
		return Value{}, reworded(failure, texts[0], known.Mask(AsError(failure).Suggestion))
	}
	return withTexts(result, texts), nil
}

// jsonText is the index of a result's JSON among its texts.
const jsonText = 1

// textsOf lists the message of a failure, or else a result's text, its JSON and the contents of its text files.
func textsOf(result Value, failure error) []string {
	if failure != nil {
		return []string{failure.Error()}
	}
	texts := []string{result.Text, string(result.JSON)}
	for _, file := range result.Files {
		if file.IsTextFile() {
			texts = append(texts, string(file.Data))
		}
	}
	return texts
}

// withTexts is the reverse of textsOf.
func withTexts(result Value, texts []string) Value {
	result.Text = texts[0]
	if result.JSON != nil {
		result.JSON = []byte(texts[jsonText])
	}
	result.Files = slices.Clone(result.Files)
	rest := texts[jsonText+1:]
	for i, file := range result.Files {
		if file.IsTextFile() {
			result.Files[i].Data = []byte(rest[0])
			rest = rest[1:]
		}
	}
	return result
}

// reworded returns an error that means the same to the run as err, but has none of its words.
func reworded(err error, message, suggestion string) error {
	flat := AsError(err)
	cause := record.CauseOf(flat)
	clean := fault.New(flat.Kind, flat.Component, suggestion, "%s", message)
	clean.Cause = &record.Cause{Facts: record.Facts{From: cause.From}}
	var result error = clean
	if errors.Is(err, ErrInDoubt) {
		result = fmt.Errorf("%w%.0w", result, ErrInDoubt)
	}
	if cause.Fatal {
		result = Fatal(result)
	}
	return result
}

// resultCheckKey returns the key of the step that checks one attempt at a call.
func resultCheckKey(call string, attempt int) string {
	return record.Numbered(call+"/~result", attempt)
}

// checkResult gives each text to the guards of this agent and of those above it, and
// replaces it with what they pass. The step stores no text, since the tool's does.
func (s *session) checkResult(inner *scope, call ToolCall, texts []string) error {
	check := func(at *scope) (passed, error) {
		for binding := range s.bindingAgents(OnToolResult) {
			for i := range texts {
				if texts[i] == "" {
					continue
				}
				c := binding.newCheck(OnToolResult, texts[i])
				c.JSON, c.Tool = i == jsonText, call.Name
				if err := runGuards(at, binding.guards, c); err != nil {
					return passed{}, err
				}
				texts[i] = c.Text
			}
		}
		return passed{}, nil
	}
	// A group is entered again without a new attempt, so its check may be recorded for another result.
	attempt := inner.Attempt()
	for s.run.Lookup(resultCheckKey(call.Step, attempt)).End != nil {
		attempt++
	}
	_, _, err := s.guardStep(inner, resultCheckKey(call.Step, attempt), OnToolResult, check)
	return err
}

// screeningError returns the error of the check that withheld a finished call's result, or nil.
func (s *session) screeningError(tool *record.Step) (err error) {
	if s.stages&OnToolResult == 0 && !s.Resumed() {
		return nil
	}
	s.run.Inspect(func(*record.Tree) {
		for _, child := range slices.Backward(tool.Children) {
			if child.Check && strings.HasPrefix(child.Key, resultCheckKey(tool.Key, 1)) {
				if child.End.Failed() {
					err = child.End.Error
				}
				return
			}
		}
	})
	return err
}
