package mcpserver

import (
	"cmp"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
)

func canElicit(req *sdk.CallToolRequest) bool {
	has := req.ClientCapabilities()
	return has != nil && has.Elicitation != nil && (has.Elicitation.Form != nil || has.Elicitation.URL == nil)
}

// The key of a form is the item's id behind one of these, which says how to read its answer.
const (
	confirmForm = "confirm:"
	fieldsForm  = "fields:"
	valueForm   = "value:"
)

// formFor returns nil for a write in doubt: someone must look at the world first.
func formFor(item synth.Pending) (string, *sdk.ElicitParams) {
	form := &sdk.ElicitParams{Message: item.Prompt, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
	if len(item.Args) > 0 && string(item.Args) != "null" {
		form.Message += "\n" + string(item.Args)
	}
	switch item.Kind {
	case synth.KindApproval:
		return confirmForm + item.ID, form
	case synth.KindInDoubt:
		return "", nil
	}
	var object struct {
		Type       string                     `json:"type"`
		Properties map[string]json.RawMessage `json:"properties"`
		Required   []string                   `json:"required,omitempty"`
	}
	flat := json.Unmarshal(item.Schema, &object) == nil && len(object.Properties) > 0
	for _, field := range object.Properties {
		flat = flat && fitsForm(field)
	}
	if flat {
		form.RequestedSchema = strictjson.Must(object)
		return fieldsForm + item.ID, form
	}
	field := item.Schema
	if !fitsForm(field) {
		field = strictjson.Must(map[string]string{"type": "string", "description": "JSON that fits " + cmp.Or(string(item.Schema), "any schema")})
	}
	form.RequestedSchema = map[string]any{"type": "object", "properties": map[string]any{"value": field}, "required": []string{"value"}}
	return valueForm + item.ID, form
}

// fitsForm reports whether a schema is one that a form can have as a field.
func fitsForm(source json.RawMessage) bool {
	var field struct {
		Type  string
		Items struct{ Enum, AnyOf []any }
	}
	if json.Unmarshal(source, &field) != nil {
		return false
	}
	return field.Type != "" && field.Type != "object" && (field.Type != "array" || field.Items.Enum != nil || field.Items.AnyOf != nil)
}

func answersOf(responses sdk.InputResponseMap) (answers []synth.Answer) {
	for key, response := range responses {
		filled, ok := response.(*sdk.ElicitResult)
		form, id, _ := strings.Cut(key, ":")
		answer := synth.Answer{ID: id, Action: synth.Reply}
		switch {
		case ok && filled.Action == "decline":
			answer.Action = synth.Reject
		case !ok || filled.Action != "accept":
			continue
		case form+":" == confirmForm:
			answer.Action = synth.Approve
		case form+":" == fieldsForm:
			answer.Value = filled.Content
		default:
			answer.Value = filled.Content["value"]
		}
		answers = append(answers, answer)
	}
	return answers
}
