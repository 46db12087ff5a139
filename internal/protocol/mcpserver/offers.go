package mcpserver

import (
	"cmp"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/httpauth"
)

// An offer is a tool as clients see it, and how its arguments become a run's input and thread.
type offer struct {
	tool  *sdk.Tool
	input func(args json.RawMessage) (_ synth.Value, threadID string, _ error)
}

var textInput = json.RawMessage(`{"type":"object","required":["input"],"properties":{
	"input":{"type":"string","description":"The task or question."},
	"thread_id":{"type":"string","description":"Calls with the same id continue one conversation."}}}`)

func isObject(source json.RawMessage) bool {
	var root struct{ Type any }
	return json.Unmarshal(source, &root) == nil && root.Type == "object"
}

func offersOf(spec synth.Spec) (offers []offer) {
	if spec.Kind == DirectKind {
		for _, t := range spec.Tools {
			tool := &sdk.Tool{Name: httpauth.ToolName(t.Name), Description: t.Description, InputSchema: asObject(t.Schema), Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: t.Effect == synth.Read, IdempotentHint: t.Effect == synth.Read || t.Effect == synth.Idempotent,
			}}
			offers = append(offers, offer{tool, func(args json.RawMessage) (synth.Value, string, error) {
				return synth.Value{JSON: strictjson.Must(DirectInput{t.Name, args})}, "", nil
			}})
		}
		return offers
	}
	tool := &sdk.Tool{Name: httpauth.ToolName(spec.Name), Description: cmp.Or(spec.Description, "Give a task to "+spec.Name+"."), InputSchema: spec.InputSchema}
	if isObject(spec.OutputSchema) {
		tool.OutputSchema = spec.OutputSchema
	}
	if isObject(spec.InputSchema) {
		return []offer{{tool, func(args json.RawMessage) (synth.Value, string, error) { return synth.Value{JSON: args}, "", nil }}}
	}
	arguments := textInput
	if spec.InputSchema != nil {
		arguments = schema.Wrap(spec.InputSchema, "input")
	}
	tool.InputSchema = arguments
	return []offer{{tool, func(data json.RawMessage) (in synth.Value, _ string, _ error) {
		var args struct {
			Input    json.RawMessage `json:"input"`
			ThreadID string          `json:"thread_id"`
		}
		data, err := schema.Check(arguments, data)
		if err = cmp.Or(err, json.Unmarshal(data, &args)); err != nil {
			return in, "", fmt.Errorf("invalid arguments: %w", err)
		}
		if json.Unmarshal(args.Input, &in.Text) != nil {
			in.JSON = args.Input
		}
		return in, args.ThreadID, nil
	}}}
}

// asObject returns a tool's schema with the type that the protocol insists on.
func asObject(source json.RawMessage) json.RawMessage {
	if isObject(source) {
		return source
	}
	var keys map[string]json.RawMessage
	_ = json.Unmarshal(source, &keys)
	if keys == nil {
		keys = map[string]json.RawMessage{}
	}
	keys["type"] = json.RawMessage(`"object"`)
	return strictjson.Must(keys)
}
