package agentfile_test

import (
	"strings"
	"testing"

	"github.com/synth/synth"
)

func TestAnEdgeIsTakenOnlyOnTheAnswerThatItNames(t *testing.T) {
	const byField = "{field: verdict, equals: good}"
	for _, c := range []struct{ when, answer, want string }{
		{"READY", "READY", "approved"},
		{"READY", "**Ready.**\r\n\r\nIt reads well.", "approved"},
		{"READY", "It reads well.\n\nready\n", "approved"},
		{"READY", "NOT READY", "rejected"},
		{"READY", "I already said no", "rejected"},
		{"READY", "Ready?\nHardly.", "rejected"},
		{"READY", "Do not say\nREADY\nyet.", "rejected"},
		{"READY", "Ready\nActually, no.\nNOT READY", "rejected"},
		{"READY", "Ready\nWait, the tests fail.", "rejected"},
		{"READY", "Ready\nBut it isn't quite ready.", "rejected"},
		{"READY", "READY\nOne fault.\nREVISE", "rejected"},
		{"READY", "NOT READY\nWhen it is, I will say:\nREADY", "rejected"},
		{"READY", "READY\nNo faults, and it is ready to ship.", "approved"},
		{"READY", "The first draft was not ready.\nREADY", "approved"},
		{"{contains: ready}", "It is ready now.", "approved"},
		{byField, `{"verdict": "Good"}`, "approved"},
		{byField, "```json\n{\"verdict\": \"good\"}\n```", "approved"},
		{byField, `{"verdict": "bad"}`, "rejected"},
		{"{field: ok, equals: true}", `{"ok": true}`, "approved"},
		{"{field: verdict, contains: good}", `{"verdict": null, "why": "not good"}`, "rejected"},
		{byField, `{"verdikt": "good"}`, `the field "verdict", which the answer does not have`},
		{byField, "good", "not a JSON object"},
		{byField, `Not {"verdict": "good"} but {"verdict": "bad"}`, "several values"},
		{"{field: ok}", `{"ok": false}`, "tests nothing"},
	} {
		file, err := load(t, `model: test
graph:
  nodes: [{name: review}, {name: pass, input: approved}, {name: fail, input: rejected}]
  edges:
    - {from: review, to: pass, when: `+c.when+`}
    - {from: review, to: fail, else: true}`)
		var res *synth.Result
		if err == nil {
			res, err = synth.Run(t.Context(), file.Runner, c.answer)
		}
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && res.Text != c.want {
			t.Errorf("when %s on %q: got %+v, %v, want %s", c.when, c.answer, res, err, c.want)
		}
	}
}
