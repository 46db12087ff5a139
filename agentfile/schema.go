package agentfile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/tools"
)

type object = map[string]any

// Schema returns the JSON Schema of an agent file, for editors. The schema accepts only the usual
// spelling of each key, so it is stricter than [Load].
func Schema() json.RawMessage {
	defs := definitions{}
	defs.of(reflect.TypeFor[definition]())
	root := object{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Synth agent file",
		"allOf": []object{{"$ref": "#/definitions/agent"}}, "definitions": defs,
	}
	data, _ := json.MarshalIndent(root, "", "  ") // it is only maps, lists and text
	return append(data, '\n')
}

// definitions holds the schema of each struct, under its name.
type definitions map[string]object

func (defs definitions) of(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return object{}
	case reflect.TypeFor[time.Duration]():
		return object{"type": []string{"string", "integer"}, "maximum": 0, "pattern": `^-?([0-9.]+ ?(ns|us|ms|s|m|h|d) ?)+$`, "examples": []string{"30s", "10m"}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return defs.of(t.Elem())
	case reflect.Struct:
		return defs.ofStruct(t)
	case reflect.Slice:
		item := defs.of(t.Elem())
		return object{"anyOf": []object{{"type": "array", "items": item}, item}}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": defs.of(t.Elem())}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Float64:
		return object{"type": "number"}
	case reflect.String: // a number is read as its text, as in command: [sleep, 5]
		return object{"type": []string{"string", "number"}}
	}
	return object{"type": "integer"}
}

func (defs definitions) ofStruct(t reflect.Type) object {
	name := strings.Replace(strings.TrimSuffix(t.Name(), "Def"), "definition", "agent", 1)
	keys, whole := yamlkeys.Keys(t), object{"$ref": "#/definitions/" + name}
	if defs[name] == nil {
		properties := object{}
		defs[name] = object{"type": "object", "properties": properties, "additionalProperties": false}
		for _, key := range keys {
			properties[key.Name] = defs.ofKey(name, key)
		}
	}
	if i := slices.IndexFunc(keys, func(key yamlkeys.Key) bool { return key.Short }); i >= 0 {
		return object{"anyOf": []object{whole, defs.ofKey(name, keys[i])}}
	}
	return whole
}

func (defs definitions) ofKey(owner string, key yamlkeys.Key) object {
	schema := defs.of(key.Type)
	if allowed := key.Tag.Get("enum"); allowed != "" {
		var choices []any
		for choice := range strings.SplitSeq(allowed, ",") {
			choices = append(choices, choice)
			if choice == "true" || choice == "false" {
				choices[len(choices)-1] = choice == "true"
			}
		}
		schema = object{"enum": choices}
	}
	if schema["$ref"] != nil { // this draft ignores whatever stands beside a reference
		schema = object{"allOf": []object{schema}}
	}
	switch {
	case owner == "tool" && key.Name == "name":
		schema["examples"] = slices.Concat(tools.Names(), memoryToolNames())
	case key.Name == "model" && key.Short:
		schema["examples"] = []string{"auto", "test", "anthropic/", "openai/", "openai-chat/", "gemini/", "bedrock/", "ollama/", "vllm/", "local/"}
	}
	schema["description"] = key.Tag.Get("doc")
	return schema
}
