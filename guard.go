package synth

import (
	"context"
	"encoding/json"
	"time"

	"github.com/synth/synth/llm"
)

// A Stage is a point in an agent's work where guards run. Combine stages with the | operator.
type Stage uint8

// The stages. Guards on OnModel, OnToolCall and OnToolResult also cover everything that the agent
// runs, even a run with an id of its own.
const (
	// OnInput checks the agent's input, before the first model call.
	OnInput Stage = 1 << iota
	// OnModel runs before each attempt to call a model.
	OnModel
	// OnToolCall checks each tool call, before permissions are applied and the tool runs.
	OnToolCall
	// OnAnswer checks the final answer, which is withheld until it passes.
	OnAnswer
	// OnOutput checks all of the model's text before it is shown. It checks the answer after
	// OnAnswer does. With a guard on either stage, the model's reasoning is never shown.
	OnOutput
	// OnDone checks the answer after it has been released, and cannot change it.
	OnDone
	// OnToolResult checks a tool's result or error before it is stored or shown. A result that does
	// not pass is withheld, and the call is not repeated.
	OnToolResult
)

// A Guard is a rule that can rewrite what passes through an agent, or stop the run. Each check is a
// step, so a resumed run does not repeat it. Package guard has ready-made guards.
type Guard struct {
	// Name appears in the error when the guard stops a run.
	Name string
	// On is the set of stages at which Check is called.
	On Stage
	// Check inspects c, and may change c.Text or c.Call.Args. Returning an error stops the run with
	// [ErrGuard]. If the error already has another kind, it counts as a failure of the check
	// itself, and a resume runs the check again.
	Check func(ctx context.Context, c *Check) error
	// Settled lets a reply stream while an OnOutput guard checks it. Given the text so far, it
	// returns how many leading bytes can be checked regardless of what follows. Those bytes go to
	// Check with Partial set. If Settled is nil, no text is released until the reply ends.
	Settled func(text string) int
	// Redactors remove data before it is stored, which is earlier than Check runs. Check should
	// remove the same data.
	Redactors []Redactor
}

// A Check holds what a [Guard] inspects. Its Stage determines which fields are set.
type Check struct {
	// Stage is the stage at which the guard is being called.
	Stage Stage
	// Text is the input, model output, tool result or answer. A guard may change it.
	Text string
	// JSON reports that Text is JSON. A guard that changes Text must keep it valid.
	JSON bool
	// Partial reports that Text is one piece of a stream. The whole text is checked again
	// afterwards.
	Partial bool
	// Before is the end of the text that preceded a Partial piece.
	Before string
	// Earlier reports that Text came with the input, as a message of its history or a text file.
	Earlier bool
	// Call is the tool call to check. It is set at OnToolCall.
	Call *ToolCall
	// Tool is the name of the tool that returned Text. It is set at OnToolResult.
	Tool string

	// Agent is the agent that the guard belongs to.
	Agent *Agent
	// Input is the text of that agent's input.
	Input string
	// Model is the model that is about to be called. It is set at OnModel.
	Model llm.Model
	// Usage is what Agent and its children have used so far, with an estimate for replies whose
	// provider reported no usage. It is set at OnModel.
	Usage llm.Usage
	// Cost is the cost so far in US dollars, or nil if unknown. It is set at OnModel.
	Cost *float64
	// Calls are the agent's tool calls. They are set at OnAnswer and OnDone.
	Calls []ToolCall
	// Schema is the schema that the model's answer had to fit, if any. It is set at OnAnswer and
	// OnDone.
	Schema json.RawMessage
	// Elapsed is the time since the agent started or resumed. It is set at OnAnswer and OnDone.
	Elapsed time.Duration
}
