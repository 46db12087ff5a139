package adapter

import (
	"cmp"
	"slices"

	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/llm"
)

// A searchMode says how a conversation reaches the tools that its requests do not list.
type searchMode int

const (
	noSearch searchMode = iota
	// wrappedCalls go through the one listed tool that calls any other.
	wrappedCalls
	// loadedTools are given to the provider, which adds them to the conversation where they were found.
	loadedTools
)

func searchModeOf(m *Model, req *llm.Request, without Option) searchMode {
	switch {
	case !toolsearch.Offered(req.Tools):
		return noSearch
	case m.LoadsTools && without&toolReferences == 0:
		return loadedTools
	}
	return wrappedCalls
}

// asListed returns a call or result of an unlisted tool in the form that the model gave it.
func (c *Conversation) asListed(part llm.Part) llm.Part {
	if c.shape.search != wrappedCalls || slices.ContainsFunc(c.specs, func(tool llm.ToolSpec) bool { return tool.Name == part.Name }) {
		return part
	}
	if part.Kind == llm.CallPart {
		return toolsearch.Wrap(part)
	}
	part.Name = toolsearch.CallName
	return part
}

// LoadsTools reports whether the provider is to load the tools that a search finds.
func (c *Conversation) LoadsTools() bool { return c.shape.search == loadedTools }

// Load returns the tools that a result of the turn has found, as the API should see them.
// It returns nil unless the provider is to load them.
func (t *Turn) Load(result llm.Part) []llm.ToolSpec {
	c := t.Conversation
	if !c.LoadsTools() {
		return nil
	}
	found := toolsearch.Found(result)
	for i, tool := range found {
		found[i] = LegalTool(tool)
		if c.loadedAs == nil {
			c.loadedAs = map[string]string{}
		}
		c.loadedAs[found[i].Name] = tool.Name
	}
	t.found = append(t.found, found...)
	return found
}

// Loaded returns each tool that the turns have loaded and the request does not list.
func (c *Conversation) Loaded() (tools []llm.ToolSpec) {
	if !c.LoadsTools() {
		return nil
	}
	seen := map[string]bool{}
	for _, tool := range c.specs {
		seen[ToolName(tool.Name)] = true
	}
	for i := range c.Turns {
		for _, tool := range c.Turns[i].found {
			if !seen[tool.Name] {
				seen[tool.Name] = true
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// LegalTool returns a tool with a name and a description that every API takes.
func LegalTool(tool llm.ToolSpec) llm.ToolSpec {
	tool.Name, tool.Description = ToolName(tool.Name), cmp.Or(tool.Description, tool.Name)
	return tool
}

// MarkDeferred keeps the tool that b ends with out of the prompt's start, and so out of what is cached.
func MarkDeferred(b []byte) []byte { return append(b[:len(b)-1], `,"defer_loading":true}`...) }
