package eval_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/synth/synth"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func TestOtherToolsDatasets(t *testing.T) {
	type raw = json.RawMessage
	chat := []eval.Case{{
		Input: "Be brief.\n\nAnd Sweden?", Expected: "Stockholm",
		History: []*llm.Message{llm.NewMessage(llm.User, "Norway?"), llm.NewMessage(llm.Assistant, "Oslo")},
	}}
	frame := []eval.Case{
		{Input: "2+2?", Expected: "4.0", Tools: []string{"add", "it's"}},
		{Input: "Who?", JSON: raw(`{"ok":true,"n":null}`)},
	}
	golden := []eval.Case{{
		Input: "Refund 7", Expected: "refunded", Tools: []string{"look_up", "refund"},
		Rubric: "Required: Be polite\nProhibited: Promise a date", Meta: map[string]string{"actual_output": "No."},
	}}
	for _, c := range []struct {
		name, text string
		want       []eval.Case
	}{
		{"promptfoo.yaml", `
prompts: ["{{question}}"]
tests:
  - description: capital
    vars: {question: "Capital of Norway?"}
    assert:
      - {type: icontains, value: oslo}
      - {type: not-contains-any, value: [Bergen, Rome], metric: cities}
      - {type: llm-rubric, value: Is brief}
      - {type: latency, threshold: 1500}
      - {type: cost, threshold: 0.01}
  - vars: {text: Hello, language: French}
    assert: [{type: is-json}]
`, []eval.Case{
			{Name: "capital", Input: "Capital of Norway?", Rubric: "Is brief", MaxLatency: 1500 * time.Millisecond, MaxCost: 0.01,
				Assert: []eval.Assertion{{Type: "icontains", Value: "oslo"}, {Type: "not-contains-any", Value: []any{"Bergen", "Rome"}}}},
			{Input: raw(`{"language":"French","text":"Hello"}`), Assert: []eval.Assertion{{Type: "is-json"}}},
		}},
		{"promptfoo.csv", "topic,__EXPECTED1,__expected2,__Description,__metadata:level\nsum,4,\"contains-all: 2, +\",plain,easy\nnote,Note: this,grade: Is kind,,\nnone,,,,\n", []eval.Case{
			{Name: "plain", Input: "sum", Meta: map[string]string{"metadata:level": "easy"},
				Assert: []eval.Assertion{{Type: "equals", Value: "4"}, {Type: "contains-all", Value: []any{"2", "+"}}}},
			{Input: "note", Rubric: "Is kind", Assert: []eval.Assertion{{Type: "equals", Value: "Note: this"}}},
			{Input: "none"},
		}},
		{"deepeval.json", `[{"input": "Refund 7", "actual_output": "No.", "expected_output": "refunded", "context": null, "name": null, "tools_called": null,
			"expected_tools": [{"name": "look_up", "type": "FUNCTION", "inputParameters": {"order": 7}}, {"name": "refund"}],
			"input_token_count": null, "expectations": {"model": null, "must": ["Be polite"], "must_not": ["Promise a date"]}}]`, golden},
		{"deepeval.csv", "input,actual_output,expected_output,context,tools_called,expected_tools,input_token_count,expectations\n" +
			`Refund 7,No.,refunded,,,"[{""name"": ""look_up""}, {""name"": ""refund""}]",,"{""must"":[""Be polite""],""must_not"":[""Promise a date""]}"`, golden},
		{"no-tools.jsonl", `{"input": "Hi", "expected_tools": []}`, []eval.Case{{Input: "Hi", NotTools: []string{"*"}}}},
		{"openai.jsonl", `{"input": [{"role": "system", "content": "Be brief."}, {"role": "system", "name": "example_user", "content": "Norway?"},
			{"role": "system", "name": "example_assistant", "content": "Oslo"}, {"role": "user", "content": "And Sweden?"}], "ideal": "Stockholm"}`, chat},
		{"openai-any.jsonl", `{"input": [{"role": "user", "content": "2+2?"}], "ideal": ["4", "four"]}` + "\n" + `{"item": {"input": "3+3?", "ideal": "6"}}`,
			[]eval.Case{{Input: "2+2?", ContainsAny: []string{"4", "four"}}, {Input: "3+3?", Expected: "6"}}},
		{"langsmith.jsonl", `{"inputs": {"question": "2+2?"}, "outputs": {"answer": "4", "expected_tools": ["add"]}, "attachments": {}}` + "\n" +
			`{"inputs": {"a": 1, "b": 2}, "outputs": {"sum": 3, "status": "ok"}}` + "\n" + `{"inputs": {"text": "Great!"}, "outputs": {"label": "positive"}}`, []eval.Case{
			{Input: "2+2?", Expected: "4", Tools: []string{"add"}, Meta: map[string]string{"attachments": "{}"}},
			{Input: raw(`{"a":1,"b":2}`), JSON: raw(`{"status":"ok","sum":3}`)},
			{Input: "Great!", Expected: "positive"},
		}},
		{"langsmith-chat.json", `[{"inputs": {"input": [{"type": "system", "data": {"content": "Be brief."}}, {"type": "human", "data": {"content": "Norway?"}},
			{"type": "ai", "content": [{"type": "text", "text": "Oslo"}]}, {"type": "human", "content": "And Sweden?"}]},
			"outputs": {"output": {"type": "ai", "data": {"content": "Stockholm"}}}}]`, chat},
		{"langsmith.csv", "Input_Question,output_answer\n2+2?,4\n", []eval.Case{{Input: "2+2?", Expected: "4"}}},
		{"pandas.csv", ",input,expected,tools\n" + `0,2+2?,4.0,"['add', ""it's""]"` + "\n" + `1,Who?,"{'ok': True, 'n': None}",[]`, frame},
		{"pandas-chat.csv", ",messages,answer\n" + `0,"[{'role': 'system', 'content': 'Be brief.'}, {'role': 'user', 'content': 'Norway?'}, ` +
			`{'role': 'assistant', 'content': 'Oslo'}, {'role': 'user', 'content': 'And\x20Sweden?'}]",Stockholm`, chat},
		{"pandas-columns.json", `{"input":{"9":"2+2?","10":"Who?"},"expected":{"9":4.0,"10":{"ok":true,"n":null}},"tools":{"9":["add","it's"],"10":[]}}`, frame},
		{"pandas-index.json", `{"0":{"input":"2+2?","expected":4.0,"tools":["add","it's"]},"1":{"input":"Who?","expected":{"ok":true,"n":null},"tools":[]}}`, frame},
		{"pandas-split.json", `{"columns":["input","expected","tools"],"index":[0,1],"data":[["2+2?",4.0,["add","it's"]],["Who?",{"ok":true,"n":null},[]]]}`, frame},
		{"object.csv", "input,expected,exact\n" + `"{""a"": 1}","{""b"": 2}","{""b"": 2}"`, []eval.Case{{Input: raw(`{"a":1}`), JSON: raw(`{"b":2}`), Exact: `{"b": 2}`}}},
	} {
		got, err := eval.Read(strings.NewReader(c.text), path.Ext(c.name))
		if diff := cmp.Diff(c.want, got, anyLine); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", c.name, err, diff)
		}
		for _, format := range []string{"csv", "jsonl", "yaml"} {
			var saved bytes.Buffer
			err := eval.Write(&saved, format, got)
			again, readErr := eval.Read(&saved, format)
			if diff := cmp.Diff(got, again, anyLine); errors.Join(err, readErr) != nil || diff != "" {
				t.Errorf("%s saved as %s: %v %v\n%s", c.name, format, err, readErr, diff)
			}
		}
	}
}

func TestWhatCannotBeCheckedIsRefusedByColumn(t *testing.T) {
	for _, c := range [][3]string{
		{"csv", "input,expected,expected_sources\na,b,c\n", `line 2: column "expected_sources" would not be checked`},
		{"csv", "input,tools,expected_tools\na,b,c\n", `column "expected_tools"`},
		{"csv", "input,tools\na,['b' 'c']\n", `column "tools" is not a well-formed list`},
		{"csv", "q,__expected\na,similar(0.8):b\n", `column "__expected": the assertion "similar"`},
		{"csv", "q,__expected2\na,javascript: output.length < 9\n", `column "__expected2": the assertion "javascript"`},
		{"csv", "q,__expected\na,file://check.py\n", `the assertion "file"`},
		{"csv", "q,__expected\na,regex: (?=a)\n", `the assertion "regex"`},
		{"csv", "q,__expected,__threshold\na,b,0.5\n", `column "__threshold"`},
		{"csv", "inputs.q,outputs.a,reference.a\na,b,c\n", `column "reference.a"`},
		{"csv", "scenario,turns,expected_outcome\nA refund,,It is paid\n", `column "scenario"`},
		{"yaml", "defaultTest: {assert: [{type: is-json}]}\ntests: [{vars: {q: a}}]", `"defaultTest"`},
		{"yaml", "- {vars: {q: [a, b]}}", `the variable "q" is a list`},
		{"yaml", "- {vars: {q: 'file://q.txt'}}", `the variable "q" names a file`},
		{"yaml", "- {vars: {q: a}, options: {transform: output.trim()}}", `"options"`},
		{"yaml", "- {vars: {q: a}, assert: [{type: equals, value: '{{q}}'}]}", `column "assert": the value of "equals"`},
		{"yaml", "- {vars: {q: a}, assert: [{type: equals, value: a, transform: x}]}", `column "assert": unknown field "transform"`},
		{"yaml", "- {vars: {q: a}, assert: [{type: contains}]}", `"contains" has no value`},
		{"json", `{"input": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]}`, `column "input" ends with an assistant's`},
		{"json", `{"input": [{"role": "user", "content": [{"type": "image_url"}]}]}`, `column "input": message 1`},
		{"json", `{"inputs": {"q": "a"}, "outputs": {"answer": "b", "sources": ["c"]}}`, `the output "sources"`},
		{"json", `{"inputs": {"q": "a"}, "outputs": {"expected_trajectory": ["c"]}}`, `column "expected_trajectory"`},
	} {
		_, err := eval.Read(strings.NewReader(c[1]), c[0])
		if !errors.Is(err, synth.ErrConfig) || !strings.Contains(err.Error(), c[2]) || synth.AsError(err).Suggestion == "" {
			t.Errorf("%q: want %s, got %v", c[1], c[2], err)
		}
	}
}

func TestImportedChecksCanPassAndFail(t *testing.T) {
	agent, _ := echo()
	for _, c := range []struct{ check, right, wrong string }{
		{`expected: "4"`, "It is 4.", "The total is 14."},
		{`ideal: ["4", four]`, "Four.", "Fourteen."},
		{`expected_tools: [{name: look}]`, `{"tool": "look"}`, "I looked."},
		{`assert: [{type: equals, value: 4}]`, "4", "It is 4"},
		{`assert: [{type: equals, value: {a: 1}}]`, `{"a": 1}`, `{"a": 1, "b": 2}`},
		{`assert: [{type: contains, value: Osl}]`, "Oslo", "oslo"},
		{`assert: [{type: not-icontains, value: osl}]`, "Rome", "OSLO"},
		{`assert: [{type: contains-any, value: [a, b]}]`, "b", "c"},
		{`assert: [{type: icontains-all, value: [a, b]}]`, "AB", "A"},
		{`assert: [{type: starts-with, value: Yes}]`, "Yes.", "So: Yes."},
		{`assert: [{type: regex, value: '^\d+$'}]`, "12", "12a"},
		{`assert: [{type: is-json}]`, "[1]", "So: [1]"},
		{`assert: [{type: contains-json, value: {items: {type: integer}}}]`, "So: [1]", `So: ["1"]`},
	} {
		cases, err := eval.Read(strings.NewReader("- {input: x, "+c.check+"}"), "yaml")
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, cases[0])
		cases[0].Input = c.right
		cases[1].Input = c.wrong
		if r := mustRun(t, eval.Suite{Cases: cases}, agent); !r.Cases[0].Passed || r.Cases[1].Passed {
			t.Errorf("%s:\n%s", c.check, r)
		}
	}
}

func TestAListOfMessagesIsSentAsAConversation(t *testing.T) {
	transcript := &synth.Agent{Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		var lines []string
		for _, m := range req.Messages {
			lines = append(lines, string(m.Role)+"="+m.Text())
		}
		return synthtest.Say(strings.Join(lines, " "))
	})}
	const row = `{"input": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}, {"role": "user", "content": "c"}],
		"exact": "user=a assistant=b user=c"}`
	cases, err := eval.Read(strings.NewReader(row), "jsonl")
	if err != nil {
		t.Fatal(err)
	}
	if r := mustRun(t, eval.Suite{Cases: cases}, transcript); r.Passed != 1 {
		t.Error(r)
	}
}
