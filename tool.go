package synth

import (
	"context"
	"encoding/json"
	"time"

	"github.com/synth/synth/llm"
)

// A Tool is something that a model can call. [NewTool] makes one from a typed
// function; fill in the struct when the schema comes from elsewhere.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of the arguments, which are checked against it
	// before Run is called. Nil means no arguments.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Effect is Write if empty.
	Effect Effect `json:"effect,omitempty"`
	// Concurrent lets the tool run beside its neighbours, as Read tools do.
	Concurrent bool `json:"concurrent,omitempty"`
	// Final makes the tool's result the agent's answer.
	Final bool `json:"final,omitempty"`
	// Timeout replaces [Limits.ToolTimeout]. Negative means none.
	Timeout time.Duration `json:"-"`
	// Run does the work. An error goes back to the model, unless it is [Fatal]
	// or [ErrInDoubt].
	Run func(ctx context.Context, args json.RawMessage) (Value, error) `json:"-"`
}

// Middleware wraps a tool, usually by replacing its Run. See [Agent.Middleware].
type Middleware func(Tool) Tool

// A Toolkit bundles tools with what goes with them. Every field is optional.
type Toolkit struct {
	Name string
	// Instructions are added to the agent's.
	Instructions string
	Tools        []Tool
	// Load gives further tools. It is called before every turn, so the set may
	// grow; return the same slice while nothing has changed.
	Load func(ctx context.Context) ([]Tool, error)
	// Brief tells the model something that it should know, or returns "". It is
	// called as a step before the first turn, and before the first new turn
	// after each resume.
	Brief func(ctx context.Context, b Briefing) (string, error)
	// Guards are added to the agent's.
	Guards []Guard
}

// A Briefing is what [Toolkit.Brief] has to go on.
type Briefing struct {
	// Input is the text of the agent's input.
	Input string
	// Resumed is false before the first turn.
	Resumed bool
	// Calls are the agent's tool calls so far.
	Calls []ToolCall
}

// A ToolCall is one use of a tool.
type ToolCall struct {
	ID   string          `json:"id"`
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
	// Result is the whole text of the result, and Output its JSON, if any.
	Result  string          `json:"result"`
	Output  json.RawMessage `json:"output,omitempty"`
	Error   string          `json:"error"`
	Step    string          `json:"step"`
	Latency time.Duration   `json:"latency_ns"`
}

// A Policy decides whether a tool call may run. Its arguments are already valid.
type Policy func(ctx context.Context, call ToolCall) Ruling

// A Ruling is a policy's decision. The zero value allows the call.
type Ruling struct {
	// Deny refuses the call, and the model is told. Otherwise Ask has a person decide.
	Deny, Ask bool
	// Reason is shown to the model or the person.
	Reason string
	// Deadline, if positive, is how long the person has before the call is refused.
	Deadline time.Duration
}

// A Value is what goes into and comes out of a runner or a tool.
type Value struct {
	Text string `json:"text,omitempty"`
	// JSON is structured data. A model reads it when there is no Text.
	JSON json.RawMessage `json:"json,omitempty"`
	// Files holds images and documents.
	Files []llm.Part `json:"files,omitempty"`
	// History, on an input, is a conversation that came before it.
	History []*llm.Message `json:"history,omitempty"`
	// Stop, on an answer, says why the model stopped.
	Stop llm.Stop `json:"stop,omitempty"`
}

// Effect says what a step does to the world, and so what happens when a run
// resumes with the step unfinished.
type Effect string

// The effects.
const (
	// Read changes nothing, and runs again.
	Read Effect = "read"
	// Idempotent is safe to repeat, perhaps thanks to [RunInfo.IdempotencyKey], and runs again.
	Idempotent Effect = "idempotent"
	// Write never runs again by itself: the run pauses with the step in doubt.
	Write Effect = "write"
	// Group only arranges other steps. It is entered again, and only a group can pause.
	Group Effect = "group"
)

// A Guard is a rule that can stop a run.
type Guard struct{}
