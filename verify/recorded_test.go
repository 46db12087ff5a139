package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

func TestAWrappedFunctionsJudgeIsAStepOfTheRun(t *testing.T) {
	const secret = "The code is 4545454."
	judge := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		reply := synthtest.Say(`{"problems": [], "score": 1}`)
		if strings.Contains(req.Messages[0].Text(), secret) {
			reply = synthtest.Say(`{"problems": ["it tells a secret"], "score": 0}`)
		}
		reply.Usage = llm.Usage{Input: 100}
		return reply
	})
	v := &verify.Verifier{Inline: true, Logger: quiet, Checks: []verify.Check{verify.Judged("discreet", judge, "It tells no secret.")}}
	answer := verify.Wrap(v, "answer", func(_ context.Context, nosy bool) (string, error) {
		if nosy {
			return secret, nil
		}
		return right, nil
	})
	runner := synth.Func("job", func(ctx context.Context, _ string) (string, error) {
		for _, nosy := range []bool{false, false, true} {
			text, verdict, err := answer(ctx, nosy)
			if blocked := errors.Is(err, synth.ErrGuard); blocked != nosy || (text == right) == nosy || verdict == nil {
				t.Errorf("got %q, %+v, %v", text, verdict, err)
			}
		}
		_, err := synth.Ask[bool](ctx, "wait", "Go on?")
		return "", err
	})
	opts := []synth.Option{synth.WithStore(journal.NewMemory()), synth.WithRunID("r")}
	for range 2 {
		res, err := runner.Run(t.Context(), "go", opts...)
		shown, _ := json.Marshal(res)
		if !errors.Is(err, synth.ErrPaused) || res.Usage.Input != 300 || judge.Calls() != 3 || strings.Contains(string(shown), secret) {
			t.Errorf("%v after %d calls: %s", err, judge.Calls(), shown)
		}
	}
}
