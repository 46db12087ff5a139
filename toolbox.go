package synth

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/llm"
)

// A toolbox is the tools on offer in one turn. It never changes once built.
type toolbox struct {
	tools []Tool
	// specs describes the tools to the model, and then the tool for a typed answer, if any.
	specs []llm.ToolSpec
	// unlisted names the tools that specs leaves out, and the model must search for.
	unlisted map[string]bool
	// digest identifies the agent's own tools.
	digest string
	// tokens estimates the size of specs.
	tokens int
	// readsResults is set if the last of the tools is the built-in read_result.
	readsResults bool
}

var noArguments = json.RawMessage(`{"type":"object","properties":{}}`)

// toolbox returns the agent's tools, asking its toolkits for more if fresh is set.
func (s *session) toolbox(fresh bool) (*toolbox, error) {
	s.toolsMu.Lock()
	defer s.toolsMu.Unlock()
	changed := s.tools == nil
	for i, kit := range s.def.Toolkits {
		if kit.Load == nil || s.tools != nil && !fresh {
			continue
		}
		tools, err := kit.Load(s.scope)
		if err != nil {
			return nil, fmt.Errorf("loading the tools of %s: %w", cmp.Or(kit.Name, "a toolkit"), err)
		}
		if s.loaded == nil {
			s.loaded = make([][]Tool, len(s.def.Toolkits))
		}
		old := s.loaded[i]
		sameSlice := len(tools) == len(old) && (len(tools) == 0 || &tools[0] == &old[0])
		changed = changed || !sameSlice
		s.loaded[i] = tools
	}
	if !changed {
		return s.tools, nil
	}
	box, err := s.buildToolbox()
	if err == nil {
		s.tools = box
	}
	return box, err
}

func (s *session) buildToolbox() (*toolbox, error) {
	box := &toolbox{tools: append(make([]Tool, 0, len(s.def.Tools)+1), s.def.Tools...)}
	for _, kit := range s.def.Toolkits {
		box.tools = append(box.tools, kit.Tools...)
		kit.markAll(box.tools[len(box.tools)-len(kit.Tools):])
	}
	firstLoaded := len(box.tools)
	for i, tools := range s.loaded {
		box.tools = append(box.tools, tools...)
		s.def.Toolkits[i].markAll(box.tools[len(box.tools)-len(tools):])
	}
	endLoaded := len(box.tools)
	box.tools = s.appendClientTools(box.tools)
	seen := make(map[string]bool, len(box.tools))
	for i := range box.tools {
		tool := &box.tools[i]
		for _, wrap := range slices.Backward(s.def.Middleware) {
			*tool = wrap(*tool)
		}
		tool.Effect = cmp.Or(tool.Effect, Write)
		if tool.Schema == nil {
			tool.Schema = noArguments
		}
		if seen[tool.Name] {
			return nil, fault.New(ErrConfig, "tool", "Rename one of them, or leave one out.", "two tools are named %q", tool.Name)
		}
		seen[tool.Name] = true
		if tool.Name == "" || tool.Run == nil || !tool.Effect.valid() {
			return nil, fault.New(ErrConfig, "tool", "Make it with synth.NewTool.", "tool %q needs a name, a Run function and a known effect", tool.Name)
		}
	}
	own := len(box.tools)
	box.unlisted = s.unlistedTools(box.tools, firstLoaded, endLoaded)
	if box.searches() {
		box.tools = append(box.tools, s.searchTool(box))
	}
	if own > 0 && s.offersReadResult() && !seen[readResultTool] {
		box.tools = append(box.tools, s.readResultTool())
		box.readsResults = true
	}
	box.specs = make([]llm.ToolSpec, len(box.tools))
	for i, tool := range box.tools {
		box.specs[i] = llm.ToolSpec{Name: tool.Name, Description: tool.Description, Schema: tool.Schema, Auxiliary: box.isReadResult(&box.tools[i])}
	}
	box.digest = digestTools(box.specs[:own])
	if box.searches() {
		box.specs = slices.DeleteFunc(box.specs, func(spec llm.ToolSpec) bool { return box.unlisted[spec.Name] })
		box.specs = append(box.specs, toolsearch.CallSpec())
	}
	for _, spec := range box.specs {
		box.tokens += toolTokens(spec)
	}
	if s.output != nil && s.output.mode == OutputTool {
		if seen[resultTool] {
			return nil, fault.New(ErrConfig, "tool", "Rename the tool.", "the name %q is taken by the typed answer", resultTool)
		}
		box.specs = append(box.specs, s.output.spec())
	}
	return box, nil
}

// toolTokens estimates what a tool adds to a request.
func toolTokens(tool llm.ToolSpec) int {
	return conversation.TextTokens(tool.Description) + (len(tool.Name)+len(tool.Schema))/3
}

func digestTools(specs []llm.ToolSpec) string {
	hash := sha256.New()
	for _, spec := range specs {
		hash.Write([]byte(spec.Name + "\x00" + spec.Description + "\x00"))
		hash.Write(spec.Schema)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// names returns the names of the agent's own tools.
func (b *toolbox) names() []string {
	names := make([]string, 0, len(b.tools))
	for i := range b.tools {
		if !b.isReadResult(&b.tools[i]) && !b.isSearch(b.tools[i].Name) {
			names = append(names, b.tools[i].Name)
		}
	}
	return names
}

func (b *toolbox) isReadResult(tool *Tool) bool {
	return b.readsResults && tool == &b.tools[len(b.tools)-1]
}

// find returns the tool of that name, or the only one that differs from it by letter case.
func (b *toolbox) find(name string) *Tool {
	var near *Tool
	matches := 0
	for i := range b.tools {
		if b.tools[i].Name == name {
			return &b.tools[i]
		}
		if strings.EqualFold(b.tools[i].Name, name) {
			near = &b.tools[i]
			matches++
		}
	}
	if matches != 1 {
		return nil
	}
	return near
}

// canonicalName returns the name of the tool that a call to name would run.
func (s *session) canonicalName(name string) string {
	if box, err := s.toolbox(false); err == nil && box.find(name) != nil {
		return box.find(name).Name
	}
	return name
}
