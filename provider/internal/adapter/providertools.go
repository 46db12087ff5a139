package adapter

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/synth/synth/llm"
)

// The names under which calls of the provider's tools are reported.
const (
	WebSearch     = "web_search"
	WebFetch      = "web_fetch"
	CodeExecution = "code_execution"
)

func (m *Model) checkProviderTools(req *llm.Request) error {
	for _, name := range req.ProviderTools.Names() {
		if slices.ContainsFunc(req.Tools, func(tool llm.ToolSpec) bool { return tool.Name == name }) {
			return ConfigError("both the provider and the agent have a tool named "+name, "Keep one of them.")
		}
		if !slices.Contains(m.Offers.Names(), name) {
			return ConfigError("this API does not run the tool "+name,
				"Use a model under anthropic/, openai/ or gemini/, or give the agent a tool of its own in place of the provider's.")
		}
	}
	return nil
}

// ProviderCall adds a call that the provider made. Opaque is what it needs back, if anything.
func (r *Reply) ProviderCall(index int, id, name, args, opaque string) *Block {
	call := r.OpenCall(index, id, name)
	call.Kind, call.Opaque = llm.ProviderCallPart, Compact(opaque)
	if call.ID == "" {
		call.ID = newID()
	}
	r.Write(call, args)
	return call
}

// ProviderResult adds the result of such a call. Text is what people see of it.
func (r *Reply) ProviderResult(id, name, text, opaque string, failed bool) {
	result := r.OpenCall(0, id, name)
	result.Kind, result.Opaque, result.failed = llm.ProviderResultPart, Compact(opaque), failed
	r.Write(result, text)
}

// Compact returns JSON as a store gives it back, without spaces. It returns nil for text that is not JSON.
func Compact(text string) []byte {
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) != nil {
		return nil
	}
	return compact.Bytes()
}

// continuation returns the request that carries on a message which the provider paused.
func continuation(req *llm.Request, paused llm.Message) *llm.Request {
	next := *req
	next.Messages = append(slices.Clip(req.Messages), &paused)
	if Forced(req) { // the paused message has made a call, and began without thinking
		next.ToolChoice, next.Effort = "", ""
	}
	return &next
}

// join returns one reply made of a paused one, which may be nil, and its continuation.
func (m *Model) join(paused, next *llm.Reply) *llm.Reply {
	if paused == nil {
		return next
	}
	whole := *paused
	whole.Message.Parts = slices.Concat(paused.Message.Parts, next.Message.Parts)
	whole.Stop, whole.Usage = next.Stop, paused.Usage.Add(next.Usage)
	for _, adjustment := range next.Adjustments {
		if !slices.Contains(whole.Adjustments, adjustment) {
			whole.Adjustments = append(whole.Adjustments, adjustment)
		}
	}
	// Each request has its own rates, so the cost does not follow from the total usage.
	whole.Charge = &llm.Charge{Unknown: true}
	if first, second := paused.Cost(m.About.Price), next.Cost(m.About.Price); first != nil && second != nil {
		whole.Charge = &llm.Charge{Dollars: *first + *second}
	}
	return &whole
}

// dropUnanswered removes the provider's calls that will never have a result. Beside a call
// of the user's tools they stay, as the provider answers them in its next message.
func dropUnanswered(reply *llm.Reply) {
	parts := reply.Message.Parts
	if reply.Stop == llm.StopTools || !Has(parts, llm.ProviderCallPart) {
		return
	}
	answered := map[string]bool{}
	for _, part := range parts {
		if part.Kind == llm.ProviderResultPart {
			answered[part.ID] = true
		}
	}
	reply.Message.Parts = slices.DeleteFunc(slices.Clone(parts), func(part llm.Part) bool {
		return part.Kind == llm.ProviderCallPart && !answered[part.ID]
	})
}
