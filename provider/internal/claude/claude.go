// Package claude knows which settings each Claude model takes, whether Anthropic
// or Bedrock serves it.
package claude

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
)

// A Model is what a name says about a model. The zero value is not a Claude.
type Model struct {
	// Version is 46 for 4.6.
	Version int
	// neverForced models refuse a forced tool call.
	neverForced bool
}

var names = regexp.MustCompile(`claude-(?:([a-z]+)-)?(\d)(?:[-.](\d)(?:\D|$))?`)

// Named reads a model's name or id.
func Named(name string) Model {
	match := names.FindStringSubmatch(name)
	if match == nil {
		return Model{}
	}
	version, _ := strconv.Atoi(match[2] + cmp.Or(match[3], "0"))
	tier := match[1]
	return Model{Version: version, neverForced: tier == "fable" || tier == "mythos" || version >= 55 && tier != "haiku"}
}

// HoldsSchema reports whether the model has structured outputs.
func (m Model) HoldsSchema() bool { return m.Version >= 45 }

// OutputSchema returns the answer's schema in the form that the model enforces, and
// the instructions. A schema that it cannot enforce goes into the instructions instead.
func (m Model) OutputSchema(req *llm.Request) (schema []byte, instructions string, err error) {
	if req.Schema == nil {
		return nil, req.Instructions, nil
	}
	schema, err = dialect.ClaudeStrict.Append(nil, req.Schema)
	if !m.HoldsSchema() || errors.Is(err, dialect.ErrInexpressible) {
		return nil, adapter.SchemaInWords(req.Instructions, req.Schema), nil
	}
	return schema, req.Instructions, err
}

// Caches reports whether the model has prompt caching wherever it is served.
func (m Model) Caches() bool { return m.Version >= 37 }

// Settings are those of a request that the model accepts together.
type Settings struct {
	MaxTokens   int
	Temperature *float64
	ToolChoice  string
	// Thinking is the JSON of the thinking field, or empty.
	Thinking string
	Effort   string
}

const leastBudget = 1024

var budgets = map[string]int{"low": 2048, "medium": 8192, "high": 24576}

// Settle fits a request's settings to the model, whose messages have the given origin.
func (m Model) Settle(req *llm.Request, origin string) Settings {
	s := Settings{MaxTokens: cmp.Or(req.MaxTokens, m.defaultMaxTokens()), ToolChoice: req.ToolChoice}
	forced := adapter.Forced(req)
	if forced && m.neverForced {
		s.ToolChoice, forced = "auto", false
	}
	thinks := req.Effort != "" && req.Effort != "none" && !forced
	switch {
	case m.Version >= 50 && req.Effort == "none": // several of these cannot stop thinking
		s.Effort = "low"
	case !thinks || m.Version > 0 && m.Version < 37:
	case m.Version >= 46:
		s.Thinking, s.Effort = `{"type":"adaptive","display":"summarized"}`, req.Effort
	case turnBeganThinking(req.Messages, origin):
		// The answer keeps at least a quarter of the limit.
		if budget := min(cmp.Or(budgets[req.Effort], budgets["high"]), s.MaxTokens*3/4); budget >= leastBudget {
			s.Thinking = `{"type":"enabled","budget_tokens":` + strconv.Itoa(budget) + "}"
		}
	}
	if m.Version < 47 && s.Thinking == "" && req.Temperature != nil {
		s.Temperature = new(min(*req.Temperature, 1))
	}
	return s
}

func (m Model) defaultMaxTokens() int {
	switch {
	case m.Version >= 37:
		return 32000
	case m.Version == 0 || m.Version >= 35:
		return 8192
	}
	return 4096
}

// turnBeganThinking reports false in a tool loop that began without this model's
// signed thinking, as after a switch of provider. Thinking cannot start half way.
func turnBeganThinking(messages []*llm.Message, origin string) bool {
	var first *llm.Message
	for _, message := range slices.Backward(messages) {
		if message.Role != llm.Assistant {
			continue
		}
		if !adapter.Has(message.Parts, llm.CallPart) {
			break
		}
		first = message
	}
	return first == nil || first.Origin == origin && first.Parts[0].Kind == llm.ReasoningPart && first.Parts[0].Opaque != nil
}

// Stop translates a reason to stop. Bedrock's are a superset of Anthropic's.
func Stop(reason string) llm.Stop {
	switch reason {
	case "end_turn", "stop_sequence", "tool_use":
		return llm.StopEnd
	case "max_tokens", "model_context_window_exceeded":
		return llm.StopLength
	case "refusal", "guardrail_intervened", "content_filtered":
		return llm.StopRefusal
	}
	return llm.StopOther
}
