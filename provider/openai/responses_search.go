package openai

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

// This file gives Synth's search for tools the form of OpenAI's own, which the client carries
// out. The API then loads the found tools where the search ended, and its cache holds.

// appendListedTools appends the request's own tools.
func (r *responses) appendListedTools(b []byte, req *llm.Request, history *adapter.Conversation) (_ []byte, err error) {
	if !history.LoadsTools() {
		return append(b, history.Tools...), nil
	}
	for _, tool := range req.Tools {
		if tool.Name == toolsearch.SearchName {
			b = adapter.String(adapter.Comma(b), `{"type":"tool_search","execution":"client","description":`, tool.Description)
			b = adapter.Raw(b, `,"parameters":`, tool.Schema, "}")
		} else if b, err = r.AppendTool(adapter.Comma(b), adapter.LegalTool(tool)); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func isNativeSearch(turn *adapter.Turn, part llm.Part) bool {
	return part.Name == toolsearch.SearchName && turn.Conversation.LoadsTools()
}

func appendSearchCall(b []byte, call llm.Part) []byte {
	b = adapter.String(b, `{"type":"tool_search_call","execution":"client","status":"completed","call_id":`, call.ID)
	return adapter.Raw(b, `,"arguments":`, call.Args, "}")
}

func (r *responses) appendSearchOutput(b []byte, turn *adapter.Turn, result llm.Part) (_ []byte, err error) {
	b = adapter.String(b, `{"type":"tool_search_output","execution":"client","status":"completed","call_id":`, result.ID)
	b = append(b, `,"tools":[`...)
	for _, tool := range turn.Load(result) {
		if b, err = r.AppendTool(adapter.Comma(b), tool); err != nil {
			return nil, err
		}
		b = adapter.MarkDeferred(b)
	}
	return append(b, "]}"...), nil
}

// appendNamespace adds to a call the namespace that it came with. The API puts a loaded tool in one, and refuses the call without it.
func appendNamespace(b []byte, turn *adapter.Turn, call llm.Part) []byte {
	if namespace := gjson.GetBytes(call.Opaque, "namespace").Str; namespace != "" && turn.Conversation.LoadsTools() {
		return adapter.String(b, `,"namespace":`, namespace)
	}
	return b
}

func (d *responsesDecoder) searchCall(index int, item gjson.Result) {
	if item.Get("execution").Str != "client" {
		return
	}
	call := d.Block(llm.CallPart, index)
	call.ID, call.Name = strings.Clone(item.Get("call_id").Str), toolsearch.SearchName
	d.complete(call, item.Get("arguments").Raw)
}
