package synth_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

type filmReview struct {
	Title  string         `json:"title"`
	Stars  int            `json:"stars" min:"1" max:"5"`
	Scores map[string]int `json:"scores,omitempty"`
}

const (
	goodReview = `{"title": "Alien }", "stars": 5, "scores": {"plot": 4}}`
	badReview  = `{"title": "Alien", "stars": 11}`
)

func TestTypedOutputBesideToolsInEveryMode(t *testing.T) {
	for mode, c := range map[string]struct {
		about     llm.Info
		bad, good synthtest.Reply
		asks      func(llm.Request) bool
	}{
		"native": {llm.Info{Schema: true, SchemaWithTools: true}, synthtest.Say(badReview), synthtest.Say(goodReview),
			func(r llm.Request) bool { return r.Schema != nil && len(r.Tools) == 2 }}, // with read_result
		"tool": {llm.Info{Schema: true}, synthtest.Call("final_answer", badReview), synthtest.Call("final_answer", goodReview),
			func(r llm.Request) bool { return r.Schema == nil && len(r.Tools) == 3 }},
		"text": {llm.Info{NoTools: true}, synthtest.Say("I liked it."), synthtest.Say("Here:\n```json\n" + goodReview + "\n```"),
			func(r llm.Request) bool { return r.Schema == nil && strings.Contains(r.Instructions, `"stars"`) }},
	} {
		var calls tally
		agent, model := scriptedAgent([]synth.Tool{calls.tool("look", synth.Read)}, synthtest.Call("look", nil), c.bad, c.good)
		model.About = c.about
		got, res, err := synth.RunAs[filmReview](t.Context(), agent, "Review Alien.")
		want := filmReview{"Alien }", 5, map[string]int{"plot": 4}}
		if err != nil || !reflect.DeepEqual(got, want) || calls.of("look") != 1 || model.Calls() != 3 || !c.asks(model.LastRequest()) || res.Output == nil {
			t.Errorf("%s: got %+v, %v, after %d calls; asked with %+v", mode, got, err, model.Calls(), model.LastRequest())
		}
	}
}

func TestTypedOutputFailsWithItsOwnKind(t *testing.T) {
	cut := synthtest.Say(`{"title": "Al`)
	cut.Stop = llm.StopLength
	for want, reply := range map[string]synthtest.Reply{"in 4 tries": synthtest.Say(badReview), "cut off": cut} {
		agent, _ := scriptedAgent(nil, reply)
		_, res, err := synth.RunAs[filmReview](t.Context(), agent, "go")
		if requireKind(t, err, synth.ErrOutput); !strings.Contains(err.Error(), want) || res.Output != nil {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAnswersThatAreNotObjects(t *testing.T) {
	for _, text := range []string{`{"value": [1, 2]}`, `[1, 2]`} {
		agent, _ := scriptedAgent(nil, synthtest.Say(text))
		if got, _, err := synth.RunAs[[]int](t.Context(), agent, "go"); err != nil || fmt.Sprint(got) != "[1 2]" {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestFieldsStreamAsTheyBecomeValid(t *testing.T) {
	const schema = `{"type":"object","required":["stars"],"properties":{"title":{"type":"string"},"stars":{"type":"integer","maximum":5},"scores":{"type":"object"}}}`
	for mode, replies := range map[synth.OutputMode][]synthtest.Reply{
		synth.OutputNative: {synthtest.Say(badReview), synthtest.Say(goodReview)},
		synth.OutputTool:   {synthtest.Call("final_answer", badReview), synthtest.Call("final_answer", goodReview)},
	} {
		agent, _ := scriptedAgent(nil, replies...)
		agent.OutputSchema, agent.OutputMode = []byte(schema), mode
		var seen []string
		var streamed *synth.Result
		for ev, err := range agent.Stream(t.Context(), "go") {
			if requireOK(t, err); ev.Type == synth.EventField || ev.Type == synth.EventDiscard {
				seen = append(seen, ev.Field+"="+strings.ReplaceAll(string(ev.Value), " ", ""))
			}
			streamed = ev.Result
		}
		whole, err := agent.Run(t.Context(), "go")
		requireOK(t, err)
		if got := strings.Join(seen, " "); got != `title="Alien" = title="Alien}" stars=5 scores={"plot":4}` || string(streamed.Output) != string(whole.Output) {
			t.Errorf("%s: fields %s; streamed %s, whole %s", mode, got, streamed.Output, whole.Output)
		}
	}
}
