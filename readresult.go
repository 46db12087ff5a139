package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// This file shortens long tool results, and gives the model a tool to read the rest.

const readResultTool = "read_result"

var readResultSchema = json.RawMessage(`{"type":"object","properties":{"step":{"type":"string"},"offset":{"type":"integer","minimum":0}},` +
	`"required":["step","offset"],"additionalProperties":false}`)

// offersReadResult reports whether an agent that has tools also gets read_result. It is
// on offer from the first request, because a provider's cache and its signatures on
// reasoning hold only while the list of tools stays the same.
func (s *session) offersReadResult() bool {
	return s.def.Model != nil && !s.def.isDirect() && s.limits.MaxResultBytes != math.MaxInt32
}

// resultBytes is how much of a result the model sees. By default that is at most a quarter of its window.
func (s *session) resultBytes() int {
	return max(400, cmp.Or(s.limits.MaxResultBytes, min(defaultResultBytes, s.windowTokens())))
}

// resultPrefix begins the names by which the model asks for this run's results. On a
// thread it tells them from those of earlier runs, whose steps have the same keys.
func (s *session) resultPrefix() string {
	if position := s.run.header.ThreadLen; position > 0 {
		return strconv.Itoa(position) + ":"
	}
	return ""
}

// fitResult shortens the result of the step at key if it is too long, and says how to read the rest.
func (s *session) fitResult(key, text string) string {
	if len(text) <= s.resultBytes() {
		return text
	}
	name := s.resultPrefix() + strings.TrimPrefix(key, s.Step().Key+"/")
	return clip.Middle(text, s.resultBytes()-200, func(offset int) string {
		return fmt.Sprintf("to read them, call %s with step %q and offset %d", readResultTool, name, offset)
	})
}

func (s *session) readResultTool() Tool {
	return Tool{
		Name: readResultTool, Description: "Continue an earlier tool call's output, only where that output tells you to.",
		Schema: readResultSchema, Effect: Read, Run: s.readResult,
	}
}

func (s *session) readResult(_ context.Context, args json.RawMessage) (Value, error) {
	var page struct {
		Step   string `json:"step"`
		Offset int    `json:"offset"`
	}
	if err := strictjson.Unmarshal(args, &page); err != nil {
		return Value{}, badArguments(readResultTool, err)
	}
	name, ofThisRun := strings.CutPrefix(page.Step, s.resultPrefix())
	out := s.run.Lookup(s.Step().Key + "/" + name)
	// Only the agent's own calls count: those of its children have not passed its guards.
	if !ofThisRun || out.End == nil || out.Step.Kind != record.KindTool || out.Step.Parent != s.Step() {
		return Value{}, fmt.Errorf("there is no result of step %q since the user's latest message; make the call again if you need it", page.Step)
	}
	whole := resultPart(out.End, llm.Part{}).Text
	rest := clip.Tail(whole, len(whole)-page.Offset)
	text := clip.Head(rest, s.resultBytes()-100)
	if len(text) < len(rest) {
		text += fmt.Sprintf("\n[… %d bytes more, from offset %d …]", len(rest)-len(text), len(whole)-len(rest)+len(text))
	}
	return Value{Text: text}, nil
}
