package genai

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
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
func (b *Builder) describe(p *Span, step *record.Step, status journal.Status) {
	operation, subject := step.Kind, cut(step.Label())
	p.set("synth.run.id", b.tree.ID)
	p.set("synth.step", cut(step.Key))
	p.set("synth.status", string(status))
	p.set("gen_ai.conversation.id", b.tree.Header.Thread)
	switch step.Kind {
	case "model":
		provider, model, _ := strings.Cut(subject, "/")
		operation, subject, p.Client = "chat", cmp.Or(model, provider), true
		p.set("gen_ai.provider.name", cmp.Or(providerNames[provider], provider))
		p.set("gen_ai.request.model", subject)
		b.describeReply(p, step)
	case "tool":
		operation = "execute_tool"
		if step.End.Failed() && step.End.Error.Component == "tool" && step.End.Error.Kind == synth.ErrNotFound && !b.content {
			subject = "unknown" // the model made the name up
		}
		p.set("gen_ai.tool.name", subject)
		p.set("gen_ai.tool.call.id", cut(step.CallID))
		if b.content {
			p.set("gen_ai.tool.call.arguments", cut(string(step.ShownInput())))
			p.set("gen_ai.tool.call.result", cut(valueText(step.ShownOutput())))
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
	p.Name = operation + " " + subject
	if operation != step.Kind {
		p.set("gen_ai.operation.name", operation)
	}
	if p.Failed = status == journal.Failed; p.Failed && step.End.Failed() {
		if p.set("error.type", string(step.End.Error.Kind)); b.content {
			p.set("synth.error.message", cut(step.End.Error.Message))
		}
	}
}

func valueText(data json.RawMessage) string {
	var value synth.Value
	_ = json.Unmarshal(data, &value) // a step without output has no text
	return value.String()
}

func (b *Builder) describeRunner(p *Span, step *record.Step) {
	if !b.content {
		return
	}
	input := valueText(step.ShownInput())
	if step.Parent == nil {
		input = valueText(b.tree.Header.Input)
	}
	p.set("gen_ai.input.messages", messages("user", "", []llm.Part{llm.Text(input)}))
	if step.ShownOutput() != nil {
		p.set("gen_ai.output.messages", messages("assistant", "stop", []llm.Part{llm.Text(valueText(step.ShownOutput()))}))
	}
}

// describeReply puts usage on model spans alone, so that no backend counts it twice.
func (b *Builder) describeReply(p *Span, step *record.Step) {
	if step.End == nil {
		return
	}
	usage, cost := step.Spend.Totals()
	for _, count := range []Attribute{
		{"input_tokens", usage.Input}, {"output_tokens", usage.Output}, {"cache_read.input_tokens", usage.Cached},
		{"cache_creation.input_tokens", usage.CacheWrite}, {"reasoning.output_tokens", usage.Reasoning},
	} {
		if count.Value != 0 {
			p.set("gen_ai.usage."+count.Key, count.Value)
		}
	}
	if cost != nil {
		p.set("synth.cost_usd", *cost)
	}
	var reply llm.Reply
	if json.Unmarshal(step.ShownOutput(), &reply) != nil { // a guard holds it, or there is none
		return
	}
	if len(reply.Adjustments) > 0 {
		p.set("synth.adjustments", reply.Adjustments)
	}
	reason := cmp.Or(map[llm.Stop]string{llm.StopEnd: "stop", llm.StopTools: "tool_call", llm.StopRefusal: "content_filter"}[reply.Stop], string(reply.Stop))
	if p.set("gen_ai.response.finish_reasons", []string{reason}); !b.content {
		return
	}
	p.set("gen_ai.output.messages", messages("assistant", reason, reply.Message.Parts))
	var sent struct {
		Instructions string `json:"instructions_text"`
	}
	if json.Unmarshal(step.ShownInput(), &sent) == nil && sent.Instructions != "" {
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
