package verify

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/llm"
)

// NoteName is the key of the verdict in [synth.Result.Notes].
const NoteName = "verdict"

// VerdictOf returns the verdict that is attached to a result, or nil. A verdict from the
// background comes later, so [synth.Load] the run to see it.
func VerdictOf(res *synth.Result) *Verdict {
	var verdict *Verdict
	if res == nil || json.Unmarshal(res.Notes[NoteName], &verdict) != nil {
		return nil
	}
	return verdict
}

// Guard returns the guard that verifies an agent's answers against its tool results
// and its conversation. A block ends the run with an error that holds the [Verdict].
func (v *Verifier) Guard() synth.Guard {
	if err := v.Validate(); err != nil {
		return synth.Guard{Name: "verify", On: synth.OnInput, Check: func(context.Context, *synth.Check) error { return err }}
	}
	if v.inline() {
		return synth.Guard{Name: "verify", On: synth.OnAnswer, Check: v.checkAnswer}
	}
	return synth.Guard{Name: "verify", On: synth.OnDone, Check: v.queueAnswer}
}

func (v *Verifier) checkAnswer(ctx context.Context, check *synth.Check) error {
	c, err := v.caseOf(ctx, check)
	if err != nil {
		return err
	}
	fix := corrector{model: v.Model, schema: check.Schema}
	if fix.model == nil {
		fix.model = check.Agent.Model
	}
	if v.Correct && fix.model == nil {
		return errNoModel
	}
	if check.JSON {
		fix.fits = mustBeJSON
		if fix.schema == nil {
			fix.schema = check.Agent.OutputSchema
		}
	}
	ctx = context.WithValue(ctx, selfKey{}, check.Agent.Model)
	output, verdict := v.settle(context.WithValue(ctx, stepKey{}, "verify"), c, fix)
	if ctx.Err() != nil {
		return ctx.Err() // the run was interrupted, which is no verdict
	}
	check.Text, c.Output = output, output
	v.report(ctx, c, verdict)
	noted := verdict
	if hasOtherTextGuards(check.Agent) {
		noted = verdict.withoutSoundText()
	}
	if err := synth.Note(ctx, NoteName, noted); err != nil {
		return err
	}
	return verdict.err()
}

// hasOtherTextGuards reports whether a guard besides the verifier's may yet block or change the agent's answer.
func hasOtherTextGuards(agent *synth.Agent) bool {
	guards := slices.Clone(agent.Guards)
	for _, kit := range agent.Toolkits {
		guards = append(guards, kit.Guards...)
	}
	return slices.ContainsFunc(guards, func(g synth.Guard) bool { return g.Name != "verify" && g.On&(synth.OnAnswer|synth.OnOutput) != 0 })
}

var errNoModel = fault.New(fault.Config, "verify", "Set the verifier's Model.", "correction needs a model")

func mustBeJSON(text string) error {
	if !json.Valid([]byte(text)) {
		return errors.New("the correction is not JSON")
	}
	return nil
}

func (v *Verifier) queueAnswer(ctx context.Context, check *synth.Check) error {
	c, err := v.caseOf(ctx, check)
	if err != nil {
		return err
	}
	run := synth.Info(ctx)
	if run.Store == nil {
		v.enqueue(job{c: c, self: check.Agent.Model, attach: func(verdict *Verdict) {
			_ = synth.Note(ctx, NoteName, verdict) // it fails once the run has stopped, and the log and OnVerdict remain
		}})
		return nil
	}
	owed, err := owe(ctx, c)
	if err != nil {
		return err
	}
	v.enqueue(job{c: c, self: check.Agent.Model, bill: billFor(ctx), debt: owed.id(), attach: func(verdict *Verdict) {
		v.repay(owed, synth.Note(ctx, NoteName, verdict))
	}})
	v.recoverNowAndThen(run.Store, check.Agent)
	return nil
}

func (v *Verifier) caseOf(ctx context.Context, check *synth.Check) (Case, error) {
	messages, err := synth.History(ctx)
	return Case{
		Input: check.Input, Output: check.Text, Instructions: check.Agent.Instructions, Schema: check.Schema, Calls: check.Calls,
		History: v.window(turnsOf(messages)), EarlierCalls: earlierCallsOf(messages),
		Latency: check.Elapsed, Name: check.Agent.Describe().Name, RunID: synth.Info(ctx).RunID,
	}, err
}

// turnsOf pairs questions with their answers. The present question has none yet.
func turnsOf(messages []*llm.Message) []Turn {
	var turns []Turn
	for _, m := range messages {
		switch last := len(turns) - 1; {
		case m.Role == llm.User:
			turns = append(turns, Turn{Input: m.Text()})
		case last < 0:
		case m.Role == llm.Assistant && len(m.Calls()) == 0:
			turns[last].Output = m.Text()
		case m.Role != llm.Context || messages[len(messages)-1] == m:
			turns[last].Output = "" // it was a draft that the runtime rejected
		}
	}
	return slices.DeleteFunc(turns, func(t Turn) bool { return t.Output == "" })
}
