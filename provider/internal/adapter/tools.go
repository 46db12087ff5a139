package adapter

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/synth/synth/llm"
)

// encodedTools is a list of tools as an API takes it. Conversations share it, so it never changes.
type encodedTools struct {
	specs []llm.ToolSpec
	// json holds the tools, separated by commas.
	json []byte
	// renamed maps the name that is sent to the name that was given, where they differ.
	renamed map[string]string
}

func encodeTools(api API, specs []llm.ToolSpec) (*encodedTools, error) {
	tools := &encodedTools{renamed: map[string]string{}}
	for _, given := range specs {
		given.Schema = slices.Clone(given.Schema) // the caller may reuse it once its conversation has ended
		tools.specs = append(tools.specs, given)
		legal := LegalTool(given)
		if legal.Name != given.Name {
			tools.renamed[legal.Name] = given.Name
		}
		var err error
		if tools.json, err = api.AppendTool(Comma(tools.json), legal); err != nil {
			return nil, fmt.Errorf("tool %q: %w", given.Name, err)
		}
	}
	tools.json = slices.Clip(tools.json)
	return tools, nil
}

func (c *Conversation) updateTools(m *Model, specs []llm.ToolSpec) error {
	if len(specs) == len(c.specs) && (len(specs) == 0 || &specs[0] == &c.specs[0]) {
		return nil
	}
	tools := m.lastTools.Load()
	if tools == nil || !reflect.DeepEqual(tools.specs, specs) {
		var err error
		if tools, err = encodeTools(m.API, specs); err != nil {
			return err
		}
		m.lastTools.Store(tools)
	}
	c.Tools, c.specs, c.renamed = tools.json, specs, tools.renamed
	return nil
}
