// Package claude builds the parts of a request to Claude that are the same whether Anthropic or Bedrock serves it.
package claude

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
	"github.com/synth/synth/provider/internal/dialect"
	"github.com/synth/synth/provider/internal/family"
)

// HoldsSchema reports whether a family is one of Claude's with structured outputs.
func HoldsSchema(f family.Family) bool { return f.Maker == family.Claude && !f.Has(family.NoSchema) }

// OutputSchema returns the answer's schema in the form that the model enforces, and
// the instructions. A schema that it cannot enforce goes into the instructions instead.
func OutputSchema(f family.Family, req *llm.Request, history *adapter.Conversation) (schema []byte, instructions string, err error) {
	if req.Schema == nil {
		return nil, req.Instructions, nil
	}
	schema, err = dialect.ClaudeStrict.Limited(f.MaxOptional, f.MaxUnions).Append(nil, req.Schema)
	if !HoldsSchema(f) || errors.Is(err, dialect.ErrInexpressible) || !history.Use(adapter.NativeSchema) {
		return nil, adapter.SchemaInWords(req.Instructions, req.Schema), nil
	}
	return schema, req.Instructions, err
}

// Settings are those of a request that the model accepts together.
type Settings struct {
	MaxTokens   int
	Temperature *float64
	ToolChoice  string
	// Thinking is the JSON of the thinking field, or empty.
	Thinking string
	Effort   string
}

const (
	leastBudget = 1024
	// A model of another maker behind this API is given otherMaxTokens, and every model takes safeMaxTokens.
	otherMaxTokens = 8192
	safeMaxTokens  = 4096
)

var budgets = map[string]int{"low": 2048, "medium": 8192, "high": 24576}

// Settle fits a request's settings to the model.
func Settle(f family.Family, req *llm.Request, history *adapter.Conversation) Settings {
	effort, temperature := history.Fit(req.Settings)
	s := Settings{MaxTokens: req.MaxTokens, ToolChoice: req.ToolChoice}
	if s.MaxTokens == 0 {
		s.MaxTokens = safeMaxTokens
		if history.Use(adapter.DefaultLimit) {
			s.MaxTokens = cmp.Or(f.MaxTokens, otherMaxTokens)
		}
	}
	forced := adapter.Forced(req)
	if forced && f.Has(family.NeverForced) {
		s.ToolChoice, forced = "auto", false
	}
	switch {
	case effort == "" || effort == "none":
	case req.Effort == "none": // the model cannot stop thinking
		s.Effort = effort
	case forced:
		history.Adjust("The effort was not sent: the model does not think before a forced call.")
	case f.Maker == family.Claude && !f.Has(family.Budget):
		s.Thinking, s.Effort = `{"type":"adaptive"}`, effort
		if history.Use(adapter.ThinkingSummary) {
			s.Thinking = `{"type":"adaptive","display":"summarized"}`
		}
	default:
		// The answer keeps at least a quarter of the limit.
		budget := min(cmp.Or(budgets[effort], budgets["high"]), s.MaxTokens*3/4)
		if budget >= leastBudget && turnBeganThinking(req.Messages, history) {
			s.Thinking = `{"type":"enabled","budget_tokens":` + strconv.Itoa(budget) + "}"
		} else {
			history.Adjust("The effort was not sent: the limit on the reply is too low, or this round of calls began without thinking.")
		}
	}
	if temperature != nil && s.Thinking != "" {
		history.Adjust("The temperature was not sent: the model takes none while it thinks.")
		return s
	}
	s.Temperature = AtMostOne(temperature, history)
	return s
}

// AtMostOne returns a temperature within the range of Anthropic's and Bedrock's APIs.
func AtMostOne(temperature *float64, history *adapter.Conversation) *float64 {
	if temperature == nil || *temperature <= 1 {
		return temperature
	}
	history.Adjust("The temperature was sent as 1, the highest that the API takes.")
	return new(1.0)
}

// turnBeganThinking reports false in a tool loop that began without this model's
// signed thinking, as after a switch of provider. Thinking cannot start half way.
func turnBeganThinking(messages []*llm.Message, history *adapter.Conversation) bool {
	first := -1
	for i, message := range slices.Backward(messages) {
		if message.Role != llm.Assistant {
			continue
		}
		if !adapter.Has(message.Parts, llm.CallPart) {
			break
		}
		first = i
	}
	if first < 0 {
		return true
	}
	opening := messages[first].Parts[0]
	return history.Signed(messages, first) && opening.Kind == llm.ReasoningPart && opening.Opaque != nil
}

// Stop gives a reply its reason to stop, or returns the error that the reason stands for.
// Bedrock's reasons are a superset of Anthropic's.
func Stop(reply *adapter.Reply, reason string) error {
	switch reason {
	case "end_turn", "stop_sequence", "tool_use":
		reply.Stop = llm.StopEnd
	case "max_tokens", "model_context_window_exceeded":
		reply.Stop = llm.StopLength
	case "refusal", "guardrail_intervened", "content_filtered":
		reply.Stop = llm.StopRefusal
	case "pause_turn":
		reply.Stop, reply.Paused = llm.StopOther, true
	case "schema_enforcement_failed", "malformed_tool_use", "malformed_model_output":
		return adapter.BadGeneration(reason)
	case "":
		reply.Stop = llm.StopOther
	default:
		reply.Stop = llm.StopOther
		reply.CutCalls()
	}
	return nil
}
