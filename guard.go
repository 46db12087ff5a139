package synth

import (
	"context"
	"encoding/json"
	"time"

	"github.com/synth/synth/llm"
)

// A Stage is a point in an agent's work where guards run. Stages combine with |.
type Stage uint8

// The stages. Guards on OnModel, OnToolCall and OnToolResult also cover everything that the agent
// runs, even a run with an id of its own.
const (
	// OnInput comes before the first model call.
	OnInput Stage = 1 << iota
	// OnModel comes before each attempt to call a model.
	OnModel
	// OnToolCall sees each call before anyone else does.
	OnToolCall
	// OnAnswer sees the final answer, which is held back until it passes.
	OnAnswer
	// OnOutput sees all of the model's text before anyone else does, the answer
	// after OnAnswer. With either, the model's reasoning is never shown.
	OnOutput
	// OnDone sees the answer once it has been released, and cannot change it.
	OnDone
	// OnToolResult sees what a tool returns, or its error, before that is stored or shown.
	// A result that does not pass is withheld, and the call is not repeated.
	OnToolResult
)

// A Guard is a rule that can rewrite what passes through an agent, or stop the
// run. Each check is a step, and a resume never asks for a verdict twice.
// Package guard has ready-made ones.
type Guard struct {
	// Name appears in the error of a verdict.
	Name string
	// On is the stages at which Check is called.
	On Stage
	// Check may change c.Text or c.Call.Args. An error is a verdict, of kind
	// [ErrGuard], unless it has another kind: then it is a fault that a resume retries.
	Check func(ctx context.Context, c *Check) error
	// Settled keeps a stream live under an OnOutput guard. It returns how many
	// bytes at the start of text can be judged whatever follows, and those go to
	// Check as a Partial. If it is nil, all text waits for the end of the reply.
	Settled func(text string) int
	// Redactors remove data before it is stored, as Check then does again.
	Redactors []Redactor
}

// A Check is what a guard looks at.
type Check struct {
	Stage Stage
	// Text is the input, output, result or answer. If JSON is set, it must stay valid JSON.
	Text string
	JSON bool
	// Partial marks a piece of a stream, and Before is the end of the text that
	// preceded it. The whole text is checked again afterwards.
	Partial bool
	Before  string
	// Earlier marks text that came with the input: a message of its history, or a text file.
	Earlier bool
	// Call is set at OnToolCall.
	Call *ToolCall
	// Tool is set at OnToolResult, to the name of the tool.
	Tool string

	// Agent is the guard's own agent, and Input its input.
	Agent *Agent
	Input string
	// At OnModel: the model about to be called, and what the guard's agent and
	// its children have used so far. Usage includes an estimate for replies whose
	// provider reported none. Cost is nil if unknown.
	Model llm.Model
	Usage llm.Usage
	Cost  *float64
	// At OnAnswer and OnDone: the agent's tool calls, the schema that its model's
	// answer was held to, if any, and the time since it started or resumed.
	Calls   []ToolCall
	Schema  json.RawMessage
	Elapsed time.Duration
}
