package server

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/verify"
)

// verifierName is the entrypoint that verifications are listed under.
const verifierName = "synth.verify"

// An execution is an answer that an agent gave elsewhere, as AgentGuard clients describe it.
type execution struct {
	ID        string          `json:"execution_id,omitempty"`
	AgentID   string          `json:"agent_id,omitempty"`
	SessionID string          `json:"session_id,omitempty"`
	Task      string          `json:"task,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	Output    json.RawMessage `json:"output,omitempty"`
	Steps     []struct {
		Type   string          `json:"step_type"`
		Name   string          `json:"name"`
		Input  json.RawMessage `json:"input,omitempty"`
		Output json.RawMessage `json:"output,omitempty"`
	} `json:"steps,omitempty"`
	LatencyMS float64         `json:"latency_ms,omitempty"`
	Truth     json.RawMessage `json:"ground_truth,omitempty"`
	Schema    json.RawMessage `json:"schema_definition,omitempty"`
	History   []struct {
		Input  json.RawMessage `json:"input"`
		Output json.RawMessage `json:"output"`
	} `json:"conversation_history,omitempty"`
	Metadata struct {
		Thresholds struct {
			Pass  float64 `json:"pass_threshold,omitempty"`
			Flag  float64 `json:"flag_threshold,omitempty"`
			Block float64 `json:"block_threshold,omitempty"`
		} `json:"thresholds,omitzero"`
		Correction   string `json:"correction,omitempty"`
		Transparency string `json:"transparency,omitempty"`
	} `json:"metadata,omitzero"`

	// These two are Synth's own. A Case stands for all of the answer's other fields.
	Sources []json.RawMessage `json:"sources,omitempty"`
	Case    *verify.Case      `json:"case,omitempty"`
}

// textOf returns a string's content, nothing for null, and any other value as JSON.
func textOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

func (e *execution) toCase() verify.Case {
	if e.Case != nil {
		return *e.Case
	}
	c := verify.Case{
		Name: e.AgentID, Input: textOf(e.Input), Output: textOf(e.Output), Truth: textOf(e.Truth), Instructions: e.Task,
		Latency: time.Duration(e.LatencyMS * float64(time.Millisecond)),
	}
	if c.Input == "" {
		c.Input, c.Instructions = e.Task, ""
	}
	if textOf(e.Schema) != "" {
		c.Schema = e.Schema
	}
	for _, source := range e.Sources {
		c.Sources = append(c.Sources, textOf(source))
	}
	for _, step := range e.Steps {
		if step.Type == "llm" { // a model's own words support nothing
			c.Steps = append(c.Steps, verify.Step{Kind: step.Type, Name: step.Name, Input: textOf(step.Input), Output: textOf(step.Output)})
		} else {
			c.Calls = append(c.Calls, synth.ToolCall{Name: step.Name, Args: step.Input, Result: textOf(step.Output)})
		}
	}
	for _, turn := range e.History {
		c.History = append(c.History, verify.Turn{Input: textOf(turn.Input), Output: textOf(turn.Output)})
	}
	return c
}

func (s *Server) verifierFor(e *execution) *verify.Verifier {
	base, asked := cmp.Or(s.cfg.Verifier, new(verify.Verifier)), e.Metadata
	return &verify.Verifier{
		Checks: base.Checks, Judge: base.Judge, Timeout: base.Timeout, BlockUnverified: base.BlockUnverified, Model: base.Model, MaxAttempts: base.MaxAttempts, Window: base.Window,
		Thresholds: cmp.Or(verify.Thresholds(asked.Thresholds), base.Thresholds),
		Correct:    e.wantsCorrection() && base.Model != nil, Transparent: asked.Transparency == "transparent",
	}
}

func (e *execution) wantsCorrection() bool { return e.Metadata.Correction == "cascade" }

// A ruling is a verdict as AgentGuard clients read it.
type ruling struct {
	ID         string                 `json:"execution_id"`
	Confidence *float64               `json:"confidence"`
	Action     verify.Action          `json:"action"`
	Output     json.RawMessage        `json:"output"`
	Checks     map[string]checkResult `json:"checks"`
	Corrected  bool                   `json:"corrected"`
	Original   json.RawMessage        `json:"original_output,omitempty"`
	Attempts   json.RawMessage        `json:"correction_attempts,omitempty"`

	Findings   json.RawMessage `json:"findings"`
	Unverified bool            `json:"unverified,omitempty"`
	Warning    string          `json:"warning,omitempty"`
}

type checkResult struct {
	Score    *float64 `json:"score"`
	Problems []string `json:"problems,omitempty"`
	Skipped  string   `json:"skipped,omitempty"`
	Error    string   `json:"error,omitempty"`
}

// verifyExecution is the body of a verification's run.
func (s *Server) verifyExecution(ctx context.Context, in synth.Value) (synth.Value, error) {
	var e execution
	if err := json.Unmarshal(in.JSON, &e); err != nil {
		return synth.Value{}, err
	}
	type settled struct {
		Output  string          `json:"output"`
		Verdict *verify.Verdict `json:"verdict"`
	}
	v := s.verifierFor(&e)
	got, err := synth.Step(ctx, "verify", func(ctx context.Context) (settled, error) {
		output, verdict := v.VerifyAndCorrect(ctx, e.toCase())
		return settled{output, verdict}, ctx.Err()
	}, synth.Read)
	if err != nil {
		return synth.Value{}, err
	}
	if synth.Info(ctx).Labels[deliveredLabel] != "" {
		got.Verdict.Delivered = true
		if got.Verdict.Action == verify.Block {
			got.Verdict.Action, got.Verdict.Severe = verify.Flag, true
		}
	}
	r := e.ruling(synth.Info(ctx).RunID, got.Output, got.Verdict)
	if e.wantsCorrection() && !v.Correct {
		r.Warning = "the server has no model to correct with: start it with --verify-model"
	}
	return synth.Value{Text: string(r.Action), JSON: strictjson.Must(r)}, synth.Note(ctx, verify.NoteName, got.Verdict)
}

func (e *execution) ruling(id, output string, v *verify.Verdict) ruling {
	r := ruling{
		ID: id, Confidence: v.Confidence, Action: v.Action, Output: e.Output, Checks: map[string]checkResult{},
		Corrected: v.Corrected, Findings: strictjson.Must(v.Findings), Unverified: v.Unverified,
	}
	for _, f := range v.Findings {
		result := checkResult{Problems: f.Problems, Skipped: f.Skipped, Error: f.Error}
		if f.Skipped+f.Error == "" {
			result.Score = &f.Score
		}
		r.Checks[f.Check] = result
	}
	if v.Corrected {
		r.Output = strictjson.Must(output)
		if len(e.Output) > 0 && e.Output[0] != '"' && json.Valid([]byte(output)) {
			r.Output = json.RawMessage(output)
		}
		if v.Original != nil {
			r.Original = e.Output
		}
	}
	if len(v.Attempts) > 0 {
		r.Attempts = strictjson.Must(v.Attempts)
	}
	return r
}
