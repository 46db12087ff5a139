package synth

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file keeps one message that a provider refuses from breaking a conversation for good.

// checkFiles refuses an input with a file that none of an agent's models can take,
// before the run is stored. Override is the model of [WithModel], if any.
func checkFiles(runner Runner, in Value, override llm.Model) error {
	agent, ok := runner.(*Agent)
	if !ok || agent.Loop != nil || len(in.Files) == 0 {
		return nil
	}
	if override != nil {
		agent = agent.withModel(override)
	}
	var first error
	for _, model := range append([]llm.Model{agent.Model}, agent.Fallback...) {
		checker, ok := model.(llm.FileChecker)
		if !ok {
			return nil
		}
		err := checker.CheckFiles(in.Files)
		if err == nil {
			return nil
		}
		if first == nil {
			first = err
		}
	}
	return first
}

// setupOf identifies what a request has besides its messages.
func setupOf(model string, digests *requestDigests) string {
	return digest([]byte(model + digests.Instructions + digests.Tools + digests.Settings))
}

// setupOfTurn returns the setup of the first request in the turn that a model step belongs to.
func setupOfTurn(t *record.Tree, attempt *record.Step) string {
	first := cmp.Or(t.Step(record.Dir(attempt.Key)+"/model"), attempt)
	var digests requestDigests
	_ = json.Unmarshal(first.Input, &digests) // a damaged one matches no other
	return setupOf(first.Name, &digests)
}

// reconsiderRefusals sends a thread's refused messages again if the agent has changed since, as
// a setting may have been the cause. If they are refused once more, askWithout finds that out.
func (t *turn) reconsiderRefusals(tools *toolbox) {
	view := t.window.View()
	if view.Unconfirmed == "" {
		return
	}
	digests := t.constantDigests()
	digests.Tools = tools.digest
	t.window.Apply(view.Reconsidering(setupOf(t.def.Model.Info().String(), &digests)).Confirmed())
}

// askWithout follows a request that the provider refused. It asks again without the
// messages and files that are most likely at fault, other than the run's own input.
// What is left out stays so only if a request then succeeds.
func (t *turn) askWithout(tools *toolbox, refusal error) (engine.Outcome, error) {
	before := t.window.View()
	for view := range t.window.Omissions() {
		if t.run.recording != nil && !t.run.recording.Has(t.nextReplyKey(t.key)) {
			break
		}
		t.window.Apply(view)
		out, err := t.consult(t.scope, t.key, t.request(tools), t)
		if err == nil {
			return out, t.omissionStep(view)
		}
		if !errors.Is(err, llm.ErrBadRequest) {
			refusal = err
			break
		}
	}
	t.window.Apply(before)
	return engine.Outcome{}, refusal
}

// replayOmission applies what a recorded turn left out, if anything.
func (t *turn) replayOmission() error {
	if !t.run.Lookup(t.key + "/omit").End.Succeeded() {
		return nil
	}
	return t.omissionStep(conversation.View{})
}

// omissionStep records a view that the provider took, or replays the recorded one.
func (t *turn) omissionStep(view conversation.View) error {
	return t.compactor().compactionStep(t.key+"/omit", func(*scope) (*record.End, error) {
		return &record.End{Output: strictjson.Must(view)}, nil
	})
}
