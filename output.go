package synth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// An OutputMode says how a model is made to answer in a schema. The answer is validated in every
// mode.
type OutputMode string

// The output modes, in order of preference.
const (
	// OutputNative uses the provider's structured output feature.
	OutputNative OutputMode = "native"
	// OutputTool has the model give the answer as the arguments of a tool.
	OutputTool OutputMode = "tool"
	// OutputText asks for JSON in the instructions, and finds it in the reply.
	OutputText OutputMode = "text"
)

// resultTool is the tool that takes the answer in the mode [OutputTool].
const resultTool = "final_answer"

// An outputPlan reads answers out of replies. Without a checker they are plain text.
type outputPlan struct {
	mode    OutputMode
	schema  json.RawMessage
	checker *schema.Checker
	// wrapped is set if the answer is not an object, so that models give it as {"value": …}.
	wrapped bool
	// asked is the schema that models are given.
	asked json.RawMessage
	// misses counts the answers that did not fit, since the run started or resumed.
	misses int
}

// wantedSchema returns the schema that the agent's answer must fit, or nil.
func (s *session) wantedSchema() json.RawMessage {
	switch {
	case s.schema != nil:
		return s.schema
	case s.handedBy != nil && s.handedBy.wantedSchema() != nil: // this agent's answer is that agent's
		return s.handedBy.wantedSchema()
	}
	return s.def.OutputSchema
}

func (s *session) planOutput() (*outputPlan, error) {
	o := &outputPlan{schema: s.wantedSchema()}
	if o.schema == nil {
		return o, nil
	}
	var err error
	if o.checker, err = schema.Compile(o.schema); err != nil {
		return nil, fault.New(ErrConfig, "output", "Correct the output schema.", "%v", err)
	}
	o.asked = o.schema
	if o.checker.Type() != "object" {
		o.wrapped, o.asked = true, schema.Wrap(o.schema, "value")
	}
	hasTools := len(s.def.Tools)+len(s.def.Toolkits)+len(s.run.header.ClientTools) > 0
	native, tools := true, true
	for _, model := range append([]llm.Model{s.def.Model}, s.def.Fallback...) {
		info := model.Info()
		native = native && info.Schema && (!hasTools || info.SchemaWithTools)
		tools = tools && !info.NoTools
	}
	o.mode = s.def.OutputMode
	switch {
	case o.mode == OutputNative || o.mode == OutputTool || o.mode == OutputText:
	case o.mode != "":
		return nil, fault.New(ErrConfig, "output", "Use native, tool or text.", "the output mode %q is unknown", o.mode)
	case native:
		o.mode = OutputNative
	case tools:
		o.mode = OutputTool
	default:
		o.mode = OutputText
	}
	return o, nil
}

func (o *outputPlan) spec() llm.ToolSpec {
	return llm.ToolSpec{Name: resultTool, Description: "Give your final answer. Call this alone, once you are done.", Schema: o.asked}
}

// shape makes a request ask for the typed answer.
func (o *outputPlan) shape(req *llm.Request) {
	switch o.mode {
	case OutputNative:
		req.Schema = o.asked
	case OutputTool:
		req.Instructions += "\n\nGive your final answer by calling " + resultTool + "."
	case OutputText:
		req.Instructions += "\n\nGive your final answer as JSON alone, fitting this JSON Schema:\n" + string(o.asked)
	}
}

// read returns the answer that a reply gives, or what is wrong with it, or nils if it calls tools.
func (o *outputPlan) read(reply *llm.Reply, calls []llm.Part) (*Value, error) {
	stop := cmp.Or(reply.Stop, llm.StopEnd)
	var candidates []json.RawMessage
	switch {
	case o.checker != nil && len(calls) == 1 && calls[0].Name == resultTool:
		if calls[0].Text != "" {
			return nil, errors.New("it is not valid JSON")
		}
		candidates = []json.RawMessage{calls[0].Args}
		stop = llm.StopEnd
	case len(calls) > 0:
		return nil, nil
	case o.checker != nil:
		candidates = strictjson.Candidates(reply.Message.Text())
	}
	if stop == llm.StopTools {
		stop = llm.StopOther // it claimed calls, and made none
	}
	if o.checker == nil {
		return &Value{Text: reply.Message.Text(), Stop: stop}, nil
	}
	complaint := errors.New("it holds no JSON")
	for _, candidate := range candidates {
		var wrapper map[string]json.RawMessage
		if o.wrapped && json.Unmarshal(candidate, &wrapper) == nil && len(wrapper) == 1 && wrapper["value"] != nil {
			candidate = wrapper["value"]
		}
		if record.TooDeep(candidate) {
			complaint = fmt.Errorf("it is nested more than %d levels deep", record.MaxDepth)
			continue
		}
		valid, err := o.checker.Check(candidate)
		if err == nil {
			return &Value{JSON: strictjson.Must(valid), Stop: stop}, nil
		}
		complaint = err
	}
	return nil, complaint
}

// rejectAnswer withdraws an answer that does not fit, and fails if no try is left.
// Only new misses count, so that a resume gets fresh tries.
func (t *turn) rejectAnswer(stop llm.Stop, complaint error) error {
	t.gate.discard()
	t.gate = nil
	if !t.live {
		return nil
	}
	t.output.misses++
	switch {
	case stop == llm.StopRefusal:
		return fault.New(ErrOutput, "output", "Change the request.", "the model refused to answer")
	case stop == llm.StopLength:
		return fault.New(ErrOutput, "output", "Raise max_tokens (Settings.MaxTokens in Go), and resume the run.", "the answer was cut off by the limit on output tokens")
	case t.output.misses <= t.limits.MaxRetries:
		return nil
	}
	invalid := isObjection(complaint)
	if t.held { // the complaint may quote what no guard has passed
		complaint = errors.New("see the journal")
	}
	if invalid {
		return fault.New(ErrOutput, "output", "Make the validator's error say what to change, or use a stronger model.",
			"no answer passed the validator in %d tries: %v", t.output.misses, complaint)
	}
	return fault.New(ErrOutput, "output", "Simplify the schema, describe its fields, or use a stronger model.",
		"the answer did not fit its schema in %d tries: %v", t.output.misses, complaint)
}

// correction returns the message that asks the model to answer again.
func (o *outputPlan) correction(calls []llm.Part, complaint error) *llm.Message {
	text := fmt.Sprintf("The answer does not fit its schema: %v. Give the whole answer again.", complaint)
	if isObjection(complaint) {
		text = fmt.Sprintf("The answer was not accepted: %v\nUse your tools if you need to, and give the whole answer again.", complaint)
	}
	if len(calls) == 0 {
		return conversation.Note(text)
	}
	return &llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: calls[0].ID, Name: calls[0].Name, Text: text, Failed: true}}}
}

// stillFits checks an answer that came from elsewhere than the model.
func (o *outputPlan) stillFits(text string) error {
	if o.checker == nil {
		return nil
	}
	if err := o.checker.Validate(json.RawMessage(text)); err != nil {
		return fault.New(ErrOutput, "output", "Loosen the schema, or change the guard or final tool that wrote the answer.", "the answer does not fit its schema: %v", err)
	}
	return nil
}

// field returns a member of the answer if it is valid by itself.
func (o *outputPlan) field(name string, value json.RawMessage) (json.RawMessage, bool) {
	checker := o.checker.Field(name)
	if checker == nil {
		return nil, false
	}
	value, err := checker.Check(value)
	return value, err == nil
}
