package genai

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// maxText bounds each text in a span.
const maxText = 32 << 10

var providerNames = map[string]string{
	"openai-chat": "openai", "gemini": "gcp.gemini", "bedrock": "aws.bedrock", "azure": "azure.ai.openai", "mistral": "mistral_ai", "xai": "x_ai",
}

func cut(text string) string { return clip.Head(strings.ToValidUTF8(text, "\uFFFD"), maxText) }

func (s *Span) set(key string, value any) {
	if value != "" {
		s.Attributes = append(s.Attributes, Attribute{key, value})
	}
}

// describe is the one place where anything of a step gets into a span.
func (b *builder) describe(p *piece, step *synth.Span, status journal.Status) {
	operation, subject := step.Kind, cut(step.Name)
	p.set("synth.run.id", b.runID)
	p.set("synth.step", cut(step.Key))
	p.set("synth.status", string(status))
	p.set("gen_ai.conversation.id", b.run.Thread)
	switch step.Kind {
	case "model":
		provider, model, _ := strings.Cut(subject, "/")
		operation, subject, p.Client = "chat", cmp.Or(model, provider), true
		p.set("gen_ai.provider.name", cmp.Or(providerNames[provider], provider))
		p.set("gen_ai.request.model", subject)
		b.describeReply(p, step)
	case "tool":
		if operation = "execute_tool"; step.Error != nil && step.Error.Component == "tool" && step.Error.Kind == synth.ErrNotFound && !b.content {
			subject = "unknown" // the model made the name up
		}
		p.set("gen_ai.tool.name", subject)
		p.set("gen_ai.tool.call.id", cut(p.callID))
		if b.content {
			p.set("gen_ai.tool.call.arguments", cut(string(step.Input)))
			p.set("gen_ai.tool.call.result", cut(valueText(step.Output)))
		}
	case "agent", "func", "direct", "team":
		operation = "invoke_agent"
		p.set("gen_ai.agent.name", subject)
		b.describeRunner(p, step)
	case "pipeline", "parallel", "map", "graph", "system":
		operation = "invoke_workflow"
		p.set("gen_ai.workflow.name", subject)
		b.describeRunner(p, step)
	}
	if p.Name = operation + " " + subject; operation != step.Kind {
		p.set("gen_ai.operation.name", operation)
	}
	if p.Failed = status == journal.Failed; p.Failed && step.Error != nil {
		if p.set("error.type", string(step.Error.Kind)); b.content {
			p.set("synth.error.message", cut(step.Error.Message))
		}
	}
}

func valueText(data json.RawMessage) string {
	var value synth.Value
	_ = json.Unmarshal(data, &value) // a step without output has no text
	return value.String()
}

func (b *builder) describeRunner(p *piece, step *synth.Span) {
	if !b.content {
		return
	}
	input := valueText(step.Input)
	if !strings.Contains(step.Key, "/") {
		input = b.run.Input.String()
	}
	p.set("gen_ai.input.messages", messages("user", "", []llm.Part{llm.Text(input)}))
	if step.Output != nil {
		p.set("gen_ai.output.messages", messages("assistant", "stop", []llm.Part{llm.Text(valueText(step.Output))}))
	}
}

// describeReply puts usage on model spans alone, so that no backend counts it twice.
func (b *builder) describeReply(p *piece, step *synth.Span) {
	if step.End.IsZero() {
		return
	}
	for _, count := range []Attribute{
		{"input_tokens", step.Usage.Input}, {"output_tokens", step.Usage.Output}, {"cache_read.input_tokens", step.Usage.Cached},
		{"cache_creation.input_tokens", step.Usage.CacheWrite}, {"reasoning.output_tokens", step.Usage.Reasoning},
	} {
		if count.Value != 0 {
			p.set("gen_ai.usage."+count.Key, count.Value)
		}
	}
	if step.Cost != nil {
		p.set("synth.cost_usd", *step.Cost)
	}
	var reply llm.Reply
	if json.Unmarshal(step.Output, &reply) != nil { // a guard holds it, or there is none
		return
	}
	reason := cmp.Or(map[llm.Stop]string{llm.StopEnd: "stop", llm.StopTools: "tool_call", llm.StopRefusal: "content_filter"}[reply.Stop], string(reply.Stop))
	if p.set("gen_ai.response.finish_reasons", []string{reason}); !b.content {
		return
	}
	p.set("gen_ai.output.messages", messages("assistant", reason, reply.Message.Parts))
	var sent struct {
		Instructions string `json:"instructions_text"`
	}
	if json.Unmarshal(step.Input, &sent) == nil && sent.Instructions != "" {
		p.set("gen_ai.system_instructions", string(strictjson.Must([]map[string]string{{"type": "text", "content": cut(sent.Instructions)}})))
	}
}

// messages writes one message in the conventions' JSON form, without reasoning.
func messages(role, finish string, parts []llm.Part) string {
	written := []map[string]any{}
	for _, part := range parts {
		switch part.Kind {
		case llm.TextPart:
			written = append(written, map[string]any{"type": "text", "content": cut(part.Text)})
		case llm.CallPart:
			var args any = part.Args
			if len(part.Args) > maxText {
				args = cut(string(part.Args))
			}
			written = append(written, map[string]any{"type": "tool_call", "id": part.ID, "name": part.Name, "arguments": args})
		}
	}
	message := map[string]any{"role": role, "parts": written}
	if finish != "" {
		message["finish_reason"] = finish
	}
	return strings.ToValidUTF8(string(strictjson.Must([]any{message})), "\uFFFD")
}
