// Package toolsearch lets a model find tools that its request does not list.
//
// The request lists two tools in their place, and so stays the same from turn to turn: one
// searches, and one calls what was found. A journal never holds a call of the second. The
// loop records the call inside it, and an adapter puts the wrapping back.
package toolsearch

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// The names of the two tools.
const (
	SearchName = "search_tools"
	CallName   = "call_tool"
)

// SearchSpec describes the search. Sources name where the tools come from, and may be empty.
func SearchSpec(sources []string) llm.ToolSpec {
	description := "You have many more tools than are listed. Search them before you say that you cannot do something."
	if len(sources) > 0 {
		description += " They come from: " + strings.Join(sources, ", ") + "."
	}
	return llm.ToolSpec{Name: SearchName, Description: description, Schema: json.RawMessage(
		`{"type":"object","properties":{"query":{"type":"string","description":"A tool's name, or a few words that its description would use."}},"required":["query"]}`)}
}

// CallSpec describes the tool that calls what a search has found. Its arguments are a
// string, since not every provider takes an object of unknown shape.
func CallSpec() llm.ToolSpec {
	return llm.ToolSpec{Name: CallName, Description: "Call a tool that " + SearchName + " has found.", Auxiliary: true, Schema: json.RawMessage(
		`{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"string","description":"A JSON object that fits the tool's schema."}},"required":["name","arguments"]}`)}
}

// Offered reports whether a request's tools include the search, and not only a user's tool of the same name.
func Offered(tools []llm.ToolSpec) bool {
	return slices.ContainsFunc(tools, func(tool llm.ToolSpec) bool { return tool.Auxiliary && tool.Name == CallName })
}

type wrapping struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// Unwrap returns the call inside a call of [CallName]. Its arguments may not be JSON.
// Any other part is returned as it is.
func Unwrap(call llm.Part) llm.Part {
	var inner wrapping
	if call.Name != CallName || json.Unmarshal(call.Args, &inner) != nil || inner.Name == "" {
		return call
	}
	call.Name, call.Args = inner.Name, inner.Arguments
	var text string
	if json.Unmarshal(inner.Arguments, &text) == nil {
		call.Args = json.RawMessage(text)
	}
	return call
}

// Wrap is the reverse of [Unwrap].
func Wrap(call llm.Part) llm.Part {
	call.Args = strictjson.Must(wrapping{Name: call.Name, Arguments: strictjson.Must(string(call.Args))})
	call.Name = CallName
	return call
}

// Describe returns the result of a search: each tool as a line of JSON.
func Describe(found []llm.ToolSpec) string {
	if len(found) == 0 {
		return "No tool matches. Try other words."
	}
	lines := make([]string, len(found))
	for i, tool := range found {
		lines[i] = string(strictjson.Must(tool))
	}
	return strings.Join(lines, "\n")
}

// Found returns the tools in the result of a search, or nil if the result has been shortened or is of another tool.
func Found(result llm.Part) (tools []llm.ToolSpec) {
	if result.Name != SearchName || result.Failed {
		return nil
	}
	for line := range strings.Lines(result.Text) {
		var tool llm.ToolSpec
		if json.Unmarshal([]byte(line), &tool) != nil || tool.Name == "" || tool.Schema == nil {
			return nil
		}
		tools = append(tools, tool)
	}
	return tools
}
