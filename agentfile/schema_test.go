package agentfile_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"github.com/synth/synth/agentfile"
)

func TestTheSchemaFitsRealFilesAndNotMistakes(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(agentfile.Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]bool{
		"tools: grep\nverify: true\nfallback: [a, {model: b, stream: false}]":       true,
		"guards: [no_pii_output, {max_cost: 0.5}]\nlimits: {timeout: 1h30m}":        true,
		"tools: [{name: a, agent: b.yaml}]\nteam: [a.yaml, {instructions: b}]":      true,
		"mcp: [a.json, {name: a, command: [b]}, {url: c, token_env: D, oauth: {}}]": true,
		"framework: langgraph": true,
		"framework: {name: strands, options: {a: 1}}\nmcpServers: {a: {command: b}}": true,
		"mcp: [{comand: [a]}]":         false,
		"instruction: typo":            false,
		"limits: {timeout: 10}":        false,
		"limits: {max_turns: many}":    false,
		"tools: [{effect: dangerous}]": false,
		"pipeline: [{modle: test}]":    false,
	}
	examples, _ := filepath.Glob("../examples/*/*.yaml")
	if len(examples) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range examples {
		data, _ := os.ReadFile(path)
		cases[string(data)] = true
	}
	for text, fits := range cases {
		var file map[string]any
		if err := yaml.Unmarshal([]byte(text), &file); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(file); (err == nil) != fits {
			t.Errorf("%s\nshould fit: %v, but got %v", text, fits, err)
		}
	}
}
