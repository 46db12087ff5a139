package framework

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/llm"
)

// This file holds a loop's answer to the agent's schema and validator. The framework has ended
// by then, so the model is asked again directly, in the conversation that it last had.

// accept returns the answer once it fits.
func (s *Session) accept(answer synth.Value) (synth.Value, error) {
	retries := max(0, cmp.Or(s.agent.Limits.MaxRetries, 3))
	for try := 1; ; try++ {
		typed, complaint, err := s.judge(answer, try)
		if complaint == "" || err != nil {
			return typed, err
		}
		if try > retries || s.final != nil || s.direct || s.latest.Messages == nil {
			if synth.Info(s.ctx).Held { // it may quote what no guard has passed
				complaint = "see the journal"
			}
			return synth.Value{}, fault.New(synth.ErrOutput, "framework", "Simplify the schema, describe its fields, or use a stronger model.",
				"no answer was accepted in %d tries: %s", try, complaint)
		}
		if answer, err = s.askAgain(try, complaint); err != nil {
			return synth.Value{}, err
		}
	}
}

// judge returns an answer in its typed form, or else what is wrong with it.
func (s *Session) judge(answer synth.Value, try int) (_ synth.Value, complaint string, err error) {
	if wanted := synth.Info(s.ctx).OutputSchema; wanted != nil {
		if answer, err = typed(answer, wanted); err != nil {
			return answer, "it does not fit its schema: " + err.Error(), nil
		}
	}
	if s.agent.Validate == nil {
		return answer, "", nil
	}
	complaint, err = synth.Step(s.ctx, fmt.Sprint("validate-", try), func(ctx context.Context) (string, error) {
		err := s.agent.Validate(ctx, answer)
		if err == nil || ctx.Err() != nil || synth.IsFatal(err) || errors.Is(err, synth.ErrPaused) {
			return "", err
		}
		return cmp.Or(err.Error(), "the validator refused it"), nil
	}, synth.Group)
	return answer, complaint, err
}

func typed(answer synth.Value, wanted json.RawMessage) (synth.Value, error) {
	err := errors.New("it is not JSON")
	for _, candidate := range strictjson.Candidates(answer.String()) {
		var data json.RawMessage
		if data, err = schema.Check(wanted, candidate); err == nil {
			return synth.Value{JSON: data, Stop: answer.Stop}, nil
		}
	}
	return answer, err
}

// askAgain tells the model what is wrong with its answer, and runs its calls until it gives another.
func (s *Session) askAgain(try int, complaint string) (synth.Value, error) {
	req := s.latest
	req.Messages = append(slices.Clip(req.Messages), conversation.Note("The answer was not accepted: "+complaint+"\nGive the whole answer again."))
	req.Tools, req.ToolChoice = s.Tools, ""
	for turn := 1; ; turn++ {
		step := fmt.Sprintf("again-%d-turn-%d", try, turn)
		reply, err := synth.CallModel(s.ctx, step, req)
		if err != nil {
			return synth.Value{}, err
		}
		req.Messages = append(req.Messages, &reply.Message)
		calls := reply.Message.Calls()
		if len(calls) == 0 {
			s.latest = req
			return synth.Value{Text: reply.Message.Text(), Stop: reply.Stop}, nil
		}
		results := &llm.Message{Role: llm.Tool}
		for i, call := range calls {
			value, err := synth.CallTool(s.ctx, fmt.Sprintf("%s-tool-%d", step, i+1), call.Name, call.Args)
			if endsRun(err) {
				return synth.Value{}, err
			}
			result := llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name, Text: value.String(), Files: value.Files}
			if err != nil {
				result.Failed, result.Text = true, err.Error()
			}
			results.Parts = append(results.Parts, result)
		}
		req.Messages = append(req.Messages, results)
	}
}
