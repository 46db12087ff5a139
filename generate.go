package synth

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/jitter"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file gets one reply, with retries and fallbacks. Every attempt is a step of its
// own: the first has a key such as agent/turn-2/model, the next agent/turn-2/model-2.

// recordedReply returns the attempt at key that succeeded, or the zero Outcome.
func (s *session) recordedReply(key string) engine.Outcome {
	for attempt := 1; ; attempt++ {
		out := s.run.Lookup(record.Numbered(key, attempt))
		if out.Step == nil || out.End.Succeeded() {
			return out
		}
	}
}

// unusedKey returns the first numbered form of key that no step has.
func (r *run) unusedKey(key string) string {
	for n := 1; ; n++ {
		if numbered := record.Numbered(key, n); r.Lookup(numbered).Step == nil {
			return numbered
		}
	}
}

// A modelRequest is a request for one reply, whose first attempt has the given key.
type modelRequest struct {
	*llm.Request
	key string
	// turn is nil outside the built-in loop.
	turn *turn
	// changed is set if middleware has had the request, so that it may differ from the turn's window.
	changed bool
}

// generate gets a reply from a model, or else from the agent's fallbacks.
func (s *session) generate(at *scope, req *modelRequest, model llm.Model) (engine.Outcome, error) {
	s.withholdProviderWeb(req.Request)
	out, err := s.retry(at, req, model)
	for _, next := range s.def.Fallback {
		modelFailed := err != nil && out.End != nil && s.run.Stopped(at) == nil
		// The caller answers an overflow by compacting, and a recording has the fallback's reply as a later attempt.
		if !modelFailed || errors.Is(err, llm.ErrContextOverflow) || s.run.recording != nil {
			break
		}
		if err := at.recordFallback(req.key, model, next, err); err != nil {
			return engine.Outcome{}, err
		}
		s.def.Hooks.tellError(at, err)
		earlier := err
		model = next
		out, err = s.retry(at, req, model)
		if err != nil && out.End != nil {
			err = fmt.Errorf("%w (before that, %s)", err, earlier.Error())
		}
	}
	return out, err
}

// recordFallback takes an empty step that shows the change of model in traces.
func (s *scope) recordFallback(key string, failed, next llm.Model, cause error) error {
	change := strictjson.Must(map[string]string{"failed": failed.Info().String(), "next": next.Info().String(), "error": cause.Error()})
	plan := &engine.Plan{
		Key:   s.run.unusedKey(record.Dir(key) + "/fallback"),
		Start: record.Start{Kind: record.KindFallback, Effect: record.Group, Input: change},
	}
	_, err := s.execute(s, plan, func(*scope) (*record.End, error) { return nil, nil })
	return err
}

// retry makes attempts on one model. Beside an error, the Outcome has an End only if the failure was the model's.
func (s *session) retry(at *scope, req *modelRequest, model llm.Model) (engine.Outcome, error) {
	key := req.key
	start := record.Start{
		Kind: record.KindModel, Name: model.Info().String(), Effect: record.Read,
		Input: s.digestRequest(req), Held: at.held || s.checksReplies(),
	}
	for failures := 0; ; failures++ {
		plan := &engine.Plan{Key: s.run.unusedKey(key), Start: start, Costly: true, Difference: requestDifference}
		if err := at.checkBudgets(model); err != nil {
			return engine.Outcome{}, err
		}
		if err := s.checkModel(at, plan.Key+"~check", model); err != nil {
			return engine.Outcome{}, err
		}
		a := attempt{session: s, model: model, turn: req.turn}
		out, err := at.Execute(at, plan, func(inner engine.Scope) (*record.End, error) { return a.stream(at.child(inner), req.Request) })
		if out.End != nil {
			s.chargeOtherRuns(out.End)
		}
		if err == nil || out.End == nil {
			return out, err
		}
		if stop := s.run.Stopped(at); stop != nil {
			return engine.Outcome{}, stop
		}
		if s.run.recordingRepeats(s.run.unusedKey(key), start.Input) {
			continue
		}
		if err := s.backOff(at, a.err, err, failures); err != nil {
			return out, err
		}
	}
}

const maxBackoff = time.Minute

// backOff waits before the next attempt, or returns the error to give up with. Given is
// the error as the model gave it, and recorded is its step's.
func (s *session) backOff(at *scope, given, recorded error, failures int) error {
	var refusal *llm.Error
	if !errors.As(given, &refusal) || !refusal.Retry || failures >= s.limits.MaxRetries {
		return recorded
	}
	if s.limits.Timeout > 0 && refusal.RetryAfter > s.limits.Timeout-time.Since(s.began) {
		return fmt.Errorf("%w (the provider asks for a wait of %v, which is more than the time left)", recorded, refusal.RetryAfter)
	}
	s.def.Hooks.tellError(at, recorded)
	wait := min(s.limits.RetryBackoff<<min(failures, 20), maxBackoff)
	spread := jitter.Below(wait / 4)
	select {
	case <-time.After(max(wait-spread, refusal.RetryAfter)):
		return nil
	case <-at.Done():
		return s.run.Stopped(at)
	}
}

// requestDigests is the stored input of a model step: digests of what was sent, never the history.
type requestDigests struct {
	Instructions string `json:"instructions"`
	Tools        string `json:"tools"`
	Messages     string `json:"messages"`
	Settings     string `json:"settings"`
	// An agent's first turn also says what two of the digests stand for.
	InstructionsText string   `json:"instructions_text,omitempty"`
	ToolNames        []string `json:"tool_names,omitempty"`
}

func (d *requestDigests) WriteMembers(w *strictjson.Writer) {
	w.String("instructions", d.Instructions)
	w.String("tools", d.Tools)
	w.String("messages", d.Messages)
	w.String("settings", d.Settings)
	w.OptionalString("instructions_text", d.InstructionsText)
	strictjson.OptionalList(w, "tool_names", d.ToolNames)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// constantDigests returns the digests that are the same in every turn of the built-in loop.
// The output mode depends on the model, so they cover what the agent asked for instead.
func (s *session) constantDigests() requestDigests {
	if s.digests.Instructions == "" {
		s.digests.Instructions = digest([]byte(s.instructions))
		s.digests.Settings = digest(append(strictjson.Must(s.def.Settings), s.output.schema...))
	}
	return s.digests
}

// digestRequest returns the input of a model step.
func (s *session) digestRequest(req *modelRequest) json.RawMessage {
	if req.turn == nil || req.changed {
		var window conversation.Window
		for _, m := range req.Messages {
			window.Add(m)
		}
		return strictjson.Must(requestDigests{
			Instructions: digest([]byte(req.Instructions)), Tools: digestTools(req.Tools), Messages: window.Digest(),
			Settings: digest(append(strictjson.Must(req.Settings), req.Schema...)),
		})
	}
	digests := s.constantDigests()
	digests.Tools, digests.Messages = s.tools.digest, s.window.Digest()
	if req.turn.number == 1 {
		digests.InstructionsText, digests.ToolNames = s.instructions, s.tools.names()
	}
	return strictjson.Must(&digests)
}
