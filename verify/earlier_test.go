package verify_test

import (
	"encoding/json"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

func TestAFollowUpIsCheckedAgainstEarlierResults(t *testing.T) {
	for answer, want := range map[string]verify.Action{right: verify.Pass, wrong: verify.Block} {
		agent, db := clerk(&verify.Verifier{Inline: true}, "I found order 17."), journal.NewMemory()
		if _, err := agent.Run(t.Context(), "Find order 17.", synth.WithStore(db), synth.WithThread("t")); err != nil {
			t.Fatal(err)
		}
		agent.Model = synthtest.Script(synthtest.Say(answer))
		res, _ := agent.Run(t.Context(), question, synth.WithStore(db), synth.WithThread("t"))
		if verdict := verify.VerdictOf(res); verdict.Action != want {
			t.Errorf("%q: got %+v", answer, verdict.Findings)
		}
	}
}

func TestWhichResultsAreSources(t *testing.T) {
	call := func(name, result string) []synth.ToolCall {
		return []synth.ToolCall{{Name: name, Args: json.RawMessage(`{"id": 17}`), Result: result}}
	}
	const refunded = "Order 17 has been refunded."
	unrefunded := call("order", `{"order": 17, "refunded": false}`)
	tools := call("search_tools", `{"name":"order","description":"The total of order 17 is $45.","schema":{}}`)
	for name, c := range map[string]struct {
		answer         string
		earlier, calls []synth.ToolCall
		want           verify.Action
	}{
		"an earlier result stands":     {refunded, unrefunded, nil, verify.Block},
		"a later call may change it":   {refunded, unrefunded, call("undo", "ok"), verify.Flag},
		"the same call replaces it":    {right, call("order", record), call("order", `{"order": 17, "total": 55}`), verify.Block},
		"tools' descriptions are none": {"The total of order 17 is $45.", call("order", record), tools, verify.Block},
		"a user's search_tools is one": {wrong, nil, call("search_tools", record), verify.Block},
	} {
		verdict := new(verify.Verifier).Verify(t.Context(), verify.Case{Input: "And order 17?", Output: c.answer, EarlierCalls: c.earlier, Calls: c.calls})
		if verdict.Action != c.want {
			t.Errorf("%s: got %+v", name, verdict.Findings)
		}
	}
}
