package synth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/llm"
)

// This file decides which tools of a large set a request leaves out, for the model to search.

const defaultMaxTools = 64

// unlistedTools returns the names of the tools that a request leaves out. Tools[from:to]
// are those that toolkits have loaded, which are the first to go.
func (s *session) unlistedTools(tools []Tool, from, to int) map[string]bool {
	limit := cmp.Or(s.def.Context.MaxTools, defaultMaxTools)
	takesName := func(tool Tool) bool { return tool.Name == toolsearch.SearchName || tool.Name == toolsearch.CallName }
	switch {
	case limit < 0, len(tools) <= limit, s.def.Loop != nil, s.def.isDirect(), slices.ContainsFunc(tools, takesName):
		return nil
	case s.def.Context.MaxTools == 0 && len(s.def.ModelMiddleware) > 0:
		return nil // middleware can withhold only a tool that the request lists
	}
	if len(tools)-(to-from) > limit {
		from, to = 0, len(tools)
	}
	unlisted := map[string]bool{}
	for _, tool := range tools[from:to] {
		if !tool.Final && tool.Name != s.def.Settings.ToolChoice {
			unlisted[tool.Name] = true
		}
	}
	return unlisted
}

// searchTool returns the tool that searches the unlisted ones.
func (s *session) searchTool(box *toolbox) Tool {
	index := new(toolsearch.Index)
	for _, tool := range box.tools {
		if box.unlisted[tool.Name] {
			index.Tools = append(index.Tools, llm.ToolSpec{Name: tool.Name, Description: tool.Description, Schema: tool.Schema})
		}
	}
	var sources []string
	for _, kit := range s.def.Toolkits {
		if kit.Load != nil && kit.Name != "" {
			sources = append(sources, kit.Name)
		}
	}
	spec := toolsearch.SearchSpec(sources)
	search := func(_ context.Context, args json.RawMessage) (Value, error) {
		var asked struct {
			Query string `json:"query"`
		}
		if err := strictjson.Unmarshal(args, &asked); err != nil {
			return Value{}, badArguments(spec.Name, err)
		}
		found := index.Search(asked.Query)
		for len(found) > 1 && len(toolsearch.Describe(found)) > s.resultBytes() {
			found = found[:len(found)-1] // a schema that is cut short is of no use
		}
		return Value{Text: toolsearch.Describe(found)}, nil
	}
	return Tool{Name: spec.Name, Description: spec.Description, Schema: spec.Schema, Effect: Read, Run: search}
}

func (b *toolbox) searches() bool { return len(b.unlisted) > 0 }

func (b *toolbox) isSearch(name string) bool { return b.searches() && name == toolsearch.SearchName }

var errNoToolNamed = errors.New("give the name of a tool that " + toolsearch.SearchName + " has found, and its arguments")

// isWithheld reports whether middleware took a tool out of the turn's request, or the way to call it.
func (t *turn) isWithheld(name string) bool {
	if len(t.withheld) == 0 {
		return false
	}
	name = t.canonicalName(name)
	return slices.Contains(t.withheld, name) || t.tools.unlisted[name] && slices.Contains(t.withheld, toolsearch.CallName)
}
