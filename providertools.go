package synth

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file handles the tools that a provider runs while it writes a reply.

// checkProviderTools refuses provider tools where a rule seems to cover their calls,
// since nothing can hold such a call back.
func (s *session) checkProviderTools(at *scope, tools llm.ProviderTools) error {
	const suggestion = "Use Synth's own tool in its place, or exempt the provider's tool from the rule."
	for _, name := range tools.Names() {
		if s.stages&(OnToolCall|OnToolResult) != 0 {
			return fault.New(ErrConfig, "agent", "Use Synth's own tool in its place, or keep the guard to other stages.",
				"the provider runs %s by itself, so the guards on tool calls and results cannot check it", name)
		}
		if ruling := at.rule(at, ToolCall{Name: name, Args: json.RawMessage("{}")}); ruling.Deny || ruling.Ask {
			return fault.New(ErrConfig, "agent", suggestion, "the provider runs %s by itself, so the permissions cannot hold it back", name)
		}
	}
	return nil
}

func isProviderCall(part llm.Part) bool { return part.Kind == llm.ProviderCallPart }

// recordProviderCalls takes a tool step for each call that the provider made within a
// reply, so that it appears in events, traces and the Result as any other call does.
func (s *scope) recordProviderCalls(turnKey string, reply *llm.Message) error {
	number := 0
	for i, call := range reply.Parts {
		if !isProviderCall(call) {
			continue
		}
		number++
		result := providerResult(call, reply.Parts[i+1:])
		plan := &engine.Plan{
			Key:      turnKey + "/provider-" + strconv.Itoa(number),
			Start:    record.Start{Kind: record.KindTool, Name: call.Name, CallID: call.ID, Effect: record.Read, Input: call.Args},
			AnyInput: true,
		}
		plan.Mark, plan.Derived = s.markOfProviderTool(call.Name), s.run.mark() != ""
		out, err := s.execute(s, plan, func(*scope) (*record.End, error) {
			if result.Failed {
				return nil, errors.New(result.Text)
			}
			return endOf(Value{Text: result.Text})
		})
		if out.End == nil {
			return err
		}
	}
	return nil
}

// providerResult returns the result of a call among the parts that follow it, or the zero Part.
func providerResult(call llm.Part, following []llm.Part) llm.Part {
	at := slices.IndexFunc(following, func(p llm.Part) bool { return p.Kind == llm.ProviderResultPart && p.ID == call.ID })
	if at < 0 {
		return llm.Part{}
	}
	return following[at]
}

// citationsFor returns the citations as they may be shown beside an answer. One that
// quotes words which the answer lacks, for example since a guard removed them, loses the quotation.
func citationsFor(answer string, citations []llm.Citation) []llm.Citation {
	citations = slices.Clone(citations)
	for i := range citations {
		if !strings.Contains(answer, citations[i].Text) {
			citations[i].Text = ""
		}
	}
	return citations
}
