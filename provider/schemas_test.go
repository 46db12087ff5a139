package provider_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func TestRealSchemasGoToEveryProvider(t *testing.T) {
	var specs []llm.ToolSpec
	for line := range bytes.Lines(readFile(t, sharedData(t, "toolschemas/cases.jsonl")[0])) {
		specs = append(specs, decode[llm.ToolSpec](t, line))
	}
	offer(t, specs)
	t.Logf("%d schemas went to %d models", len(specs), len(targets))
}

func TestAwkwardSchemasGoToEveryProvider(t *testing.T) {
	var specs []llm.ToolSpec
	for name, schema := range map[string]string{
		"a.b":                    `{"type":"object"}`,
		"a_b":                    `{"type":"dict","properties":{"n":{"type":"float"},"all":{"type":"array"}},"required":["n"]}`,
		"9 läuft":                `{"type":"object","properties":{"scores":{"type":"object","additionalProperties":{"type":"integer"}}}}`,
		strings.Repeat("x", 100): `{"type":"object","properties":{"tags":{"type":["null","array"],"items":{"type":"string","pattern":"^a"}}}}`,
		"tree":                   `{"$ref":"#/definitions/n","definitions":{"n":{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#/definitions/n"}}}}}}`,
		"either":                 `{"oneOf":[{"properties":{"id":{"const":1}},"required":["id"]},{"properties":{"name":{"type":"string"}},"required":["name"]}]}`,
	} {
		specs = append(specs, llm.ToolSpec{Name: name, Description: "A tool.", Schema: json.RawMessage(schema)})
	}
	offer(t, specs)
}

// offer has each target's mock call every tool without arguments, which must reach
// the tool under its own name unless the original schema requires some.
func offer(t *testing.T, specs []llm.ToolSpec) {
	eachTarget(t, func(t *testing.T, target target) {
		mock, model := target.start(t, provider.Config{Window: 1_000_000})
		mock.script = func(a asked) said {
			own := rulesOf(target.model)
			reply := said{thought: own.thought, signature: own.signature, text: "Done."}
			for i, name := range a.tools {
				if !a.answered {
					reply.calls = append(reply.calls, mockCall{fmt.Sprint("call_", i), name, "{}"})
				}
			}
			return reply
		}
		for batch := range slices.Chunk(specs, 128) { // the most that OpenAI takes
			agent := &synth.Agent{Model: model, Context: synth.ContextPolicy{MaxTools: -1}}
			for _, spec := range batch {
				agent.Tools = append(agent.Tools, synth.Tool{Name: spec.Name, Description: spec.Description, Schema: spec.Schema, Effect: synth.Read,
					Run: func(context.Context, json.RawMessage) (synth.Value, error) { return synth.Value{Text: spec.Name}, nil }})
			}
			res, err := agent.Run(t.Context(), "Call them all.")
			if err != nil {
				t.Fatal(err)
			}
			sent := mock.last().Get("[tools,toolConfig]").Raw
			for _, spec := range batch {
				i := slices.IndexFunc(res.ToolCalls, func(call synth.ToolCall) bool { return call.Name == spec.Name })
				if i < 0 {
					t.Fatalf("no call came back as %s", spec.Name)
				}
				schema := gjson.ParseBytes(spec.Schema)
				requires := schema.Get("required.#").Int() > 0 || schema.Get("oneOf.0.required.#").Int() > 0
				if call := res.ToolCalls[i]; (call.Result == spec.Name) == requires {
					t.Errorf("%s without arguments gave %q, %q", spec.Name, call.Result, call.Error)
				}
				for property := range schema.Get("properties").Map() {
					if !strings.Contains(sent, `"`+property+`":{`) {
						t.Errorf("%s lost its property %s", spec.Name, property)
					}
				}
			}
		}
	})
}

func TestAConstraintThatAProviderDropsIsStillEnforced(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		_, model := target.start(t, provider.Config{})
		agent := &synth.Agent{Model: model, Tools: []synth.Tool{{Name: "weather", Description: "Weather.",
			Schema: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string","pattern":"^O"}}}`),
			Run:    func(context.Context, json.RawMessage) (synth.Value, error) { return synth.Value{Text: "rain"}, nil }}}}
		res, err := agent.Run(t.Context(), "Oslo and Rome?")
		if err != nil || len(res.ToolCalls) != 2 || res.ToolCalls[0].Result != "rain" || res.ToolCalls[1].Error == "" {
			t.Fatalf("%v, %+v", err, res)
		}
	})
}
