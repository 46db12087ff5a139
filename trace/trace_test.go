package trace_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/trace"
)

func giving(name, result string) synth.Tool {
	return synth.NewTool(name, "Looks up.", func(context.Context, struct{}) (string, error) { return result, nil }, synth.Read)
}

func trip(question string) *synth.Result {
	thinking := synthtest.Call("weather", nil)
	thinking.Reasoning = "private reasoning"
	scout := &synth.Agent{Name: "scout", Tools: []synth.Tool{giving("weather", "Oslo: rain, 4 degrees")}, Model: synthtest.Script(thinking, synthtest.Say("Rain in Oslo."))}
	guide := &synth.Agent{Name: "guide", Tools: []synth.Tool{flow.Tool(scout), giving("trains", "The train leaves at 09:15")}, Model: synthtest.Script(
		synthtest.Call("scout", `{"input": "Weather?"}`).And("trains", nil), synthtest.Say("Oslo has rain. Your train leaves at 09:15. Museums are free."),
	)}
	res, _ := guide.Run(context.Background(), question)
	return res
}

func ExampleLineageOf() {
	fmt.Print(trace.LineageOf(trip("Plan my day.")))
	// Output:
	// guide was asked: Plan my day.
	//   called scout {"input":"Weather?"} → Rain in Oslo.
	//   called trains {} → The train leaves at 09:15
	//   scout was asked: Weather?
	//     called weather {} → Oslo: rain, 4 degrees
	//   scout answered: Rain in Oslo.
	// guide answered: Oslo has rain. Your train leaves at 09:15. Museums are free.
	// "Oslo has rain." rests on weather at guide/turn-1/tool-1/scout/turn-1/tool-1
	// "Your train leaves at 09:15." rests on trains at guide/turn-1/tool-2
	// "Museums are free." rests on no tool result
}

func TestLineageIsCutToAnySize(t *testing.T) {
	lineage := trace.LineageOf(trip(strings.Repeat("Plan my dáy. ", 1000)))
	for size := 0; size < 3000; size += 37 {
		text := lineage.Cut(size)
		if len(text) > size || !utf8.ValidString(text) || size > 1000 && !strings.Contains(text, "called weather") {
			t.Fatalf("cut to %d: %q", size, text)
		}
	}
}

func views(t *testing.T, res *synth.Result) map[string]string {
	var html, otlp strings.Builder
	if err := errors.Join(trace.WriteHTML(&html, res), trace.WriteOTLP(&otlp, res, trace.OTLPOptions{Content: true})); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"html": html.String(), "otlp": otlp.String(), "tree": trace.Tree(res), "render": trace.Render(res, res), "lineage": trace.LineageOf(res).String()}
}

func TestViewsKeepTextAsTextAndLeaveReasoningOut(t *testing.T) {
	res := trip("<script>alert(1)</script>\x1b[2J")
	all := views(t, res)
	for name, text := range all {
		if strings.Contains(text, "private reasoning") || name != "html" && strings.Contains(text, "\x1b") {
			t.Errorf("%s: %s", name, text)
		}
	}
	if html := all["html"]; strings.Contains(html, "<script") || !strings.Contains(html, "&lt;script&gt;") || strings.Contains(html, "ZgotmplZ") {
		t.Error(html)
	}
	if !strings.Contains(all["tree"], "│     ├─ turn-1/tool-1  weather") || !strings.Contains(all["render"], "2 runs") {
		t.Error(all["tree"], all["render"])
	}
	if sum := trace.Sum(res, res); sum.ModelCalls != 8 || sum.ToolCalls != 6 || sum.Usage.Total() != 2*res.Usage.Total() {
		t.Errorf("%+v", sum)
	}
}

func TestBlockedTextReachesNoView(t *testing.T) {
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Reply{Text: "forbidden", Usage: llm.Usage{Input: 1}}), Guards: []synth.Guard{
		{Name: "no", On: synth.OnOutput, Check: func(context.Context, *synth.Check) error { return errors.New("blocked") }},
	}}
	res, _ := agent.Run(t.Context(), "go")
	for name, text := range views(t, res) {
		if strings.Contains(text, "forbidden") || name != "lineage" && !strings.Contains(text, "blocked") {
			t.Errorf("%s: %s", name, text)
		}
	}
}
