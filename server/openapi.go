package server

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/llm"
)

type object = map[string]any

const eventStream mediaType = "text/event-stream"

var queryParameters = map[string]string{
	"after":       "The id of the last event that arrived, in place of the header Last-Event-ID.",
	"agent":       "An entrypoint's name.",
	"all_tenants": "true sums every tenant's usage, for an operator.",
	"from":        "The first day, as 2026-03-01 in UTC, or the first moment, in RFC 3339.",
	"to":          "The last day, or the moment after the last.",
	"group_by":    "Any of agent, model, day, thread, tenant and label:KEY, separated by commas.",
	"q":           "Words that a run's input or answer must all have, or a run's id.",
	"verdict":     "pass, flag or block.",
	"before_run":  "The id of one of the thread's runs. Only the messages that came before it are given.",
	"cursor":      `The "next" of the page before.`,
	"kind":        "A kind of pending item, or of runner.",
	"label":       "KEY=VALUE. It may be repeated.",
	"limit":       "The size of a page: 100, and at most 1,000.",
	"model":       "A model that a run called, as /v1/usage names it. One request reads at most 1,000 runs for it.",
	"passages":    "How many passages to give: 5, and at most 50.",
	"query":       "A question, or words to look for.",
	"prefix":      "The start of the names to list.",
	"status":      "Statuses, separated by commas.",
	"thread_id":   "A thread's id.",
}

// components are the types that contain themselves, or that many routes share.
var components = map[string]reflect.Type{
	"Result": reflect.TypeFor[synth.Result](), "Span": reflect.TypeFor[synth.Span](), "Event": reflect.TypeFor[synth.Event](),
	"Report": reflect.TypeFor[flow.Report](), "Part": reflect.TypeFor[llm.Part](), "Error": reflect.TypeFor[errorBody](),
}

func reference(name string) *jsonschema.Schema {
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

func schemaOf(t reflect.Type) (*jsonschema.Schema, error) {
	known := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): {}, reflect.TypeFor[[]byte](): {Type: "string", ContentEncoding: "base64"},
	}
	for name, component := range components {
		list := &jsonschema.Schema{Type: "array", Items: reference(name)}
		known[reflect.SliceOf(component)], known[reflect.SliceOf(reflect.PointerTo(component))] = list, list
	}
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	allowGrowth(s)
	return s, err
}

// allowGrowth lets objects have further fields, which later versions may add.
func allowGrowth(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	for _, inner := range s.Properties {
		allowGrowth(inner)
	}
	allowGrowth(s.Items)
}

func content(body any) (object, error) {
	if body == eventStream {
		return object{string(eventStream): object{"schema": reference("Event")}}, nil
	}
	if media, ok := body.(mediaType); ok {
		return object{string(media): object{}}, nil
	}
	s, err := schemaOf(reflect.TypeOf(body))
	for name, component := range components {
		if component == reflect.TypeOf(body) {
			s = reference(name)
		}
	}
	return object{"application/json": object{"schema": s}}, err
}

func (rt route) operation(path string) (object, error) {
	success, err := content(rt.response)
	if err != nil {
		return nil, err
	}
	failure, _ := content(errorBody{})
	op := object{"summary": rt.summary, "x-scope": rt.scope, "responses": object{
		"2XX": object{"description": "Success.", "content": success}, "default": object{"description": "A refusal.", "content": failure},
	}}
	if rt.scope == Public {
		op["security"] = []object{}
	}
	parameters := []object{}
	for part := range strings.SplitSeq(path, "/") {
		if name, ok := strings.CutPrefix(part, "{"); ok {
			parameters = append(parameters, object{"name": strings.TrimSuffix(name, "}"), "in": "path", "required": true, "schema": object{"type": "string"}})
		}
	}
	for _, name := range rt.query {
		parameters = append(parameters, object{"name": name, "in": "query", "description": queryParameters[name], "schema": object{"type": "string"}})
	}
	if op["parameters"] = parameters; rt.request != nil {
		var body object
		body, err = content(rt.request)
		op["requestBody"] = object{"content": body}
	}
	return op, err
}

func openAPI(routes []route) (_ object, err error) {
	paths, schemas := map[string]object{}, object{}
	for _, rt := range routes {
		method, path, _ := strings.Cut(rt.pattern, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		if paths[path][strings.ToLower(method)], err = rt.operation(path); err != nil {
			return nil, err
		}
	}
	for name, t := range components {
		if schemas[name], err = schemaOf(t); err != nil {
			return nil, err
		}
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": "Synth", "version": "1"}, "paths": paths, "security": []object{{"key": []string{}}},
		"components": object{"schemas": schemas, "securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}}},
	}, nil
}
