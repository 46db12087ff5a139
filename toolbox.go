package synth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// A toolbox is the tools on offer in one turn. It never changes once built.
type toolbox struct {
	tools []Tool
	// specs describes the tools to the model, and then the tool for a typed answer, if any.
	specs  []llm.ToolSpec
	digest string
	// tokens estimates the size of specs.
	tokens int
	// clipped is set if the box has read_result.
	clipped bool
}

var noArguments = json.RawMessage(`{"type":"object","properties":{}}`)

// toolbox returns the agent's tools, asking its toolkits for more if fresh is set.
func (s *session) toolbox(fresh bool) (*toolbox, error) {
	s.toolsMu.Lock()
	defer s.toolsMu.Unlock()
	changed := s.tools == nil || s.tools.clipped != s.clipped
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
	box := &toolbox{tools: slices.Clone(s.def.Tools), clipped: s.clipped}
	for _, kit := range s.def.Toolkits {
		box.tools = append(box.tools, kit.Tools...)
	}
	for _, tools := range s.loaded {
		box.tools = append(box.tools, tools...)
	}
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
	if s.clipped && !seen[readResultTool] {
		box.tools = append(box.tools, s.readResult())
	}
	box.specs = make([]llm.ToolSpec, len(box.tools), len(box.tools)+1)
	for i, tool := range box.tools {
		box.specs[i] = llm.ToolSpec{Name: tool.Name, Description: tool.Description, Schema: tool.Schema}
		box.tokens += conversation.TextTokens(tool.Description) + (len(tool.Name)+len(tool.Schema))/3
	}
	box.digest = digestTools(box.specs)
	if s.output != nil && s.output.mode == OutputTool {
		if seen[resultTool] {
			return nil, fault.New(ErrConfig, "tool", "Rename the tool.", "the name %q is taken by the typed answer", resultTool)
		}
		box.specs = append(box.specs, s.output.spec())
	}
	return box, nil
}

func digestTools(specs []llm.ToolSpec) string {
	hash := sha256.New()
	for _, spec := range specs {
		hash.Write([]byte(spec.Name + "\x00" + spec.Description + "\x00"))
		hash.Write(spec.Schema)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

func (b *toolbox) names() []string {
	names := make([]string, len(b.tools))
	for i := range b.tools {
		names[i] = b.tools[i].Name
	}
	return names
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

const readResultTool = "read_result"

// resultBytes is how much of a result the model sees. By default that is at most a quarter of its window.
func (s *session) resultBytes() int {
	return max(400, cmp.Or(s.limits.MaxResultBytes, min(defaultResultBytes, s.windowTokens())))
}

// fitResult shortens a result that is too long, and says how to read the rest.
func (s *session) fitResult(key, text string) string {
	if len(text) <= s.resultBytes() {
		return text
	}
	s.clipped = true
	return clip.Middle(text, s.resultBytes()-200, func(offset int) string {
		return fmt.Sprintf("to read them, call %s with step %q and offset %d", readResultTool, strings.TrimPrefix(key, s.Step().Key+"/"), offset)
	})
}

// readResult returns the tool that pages through a result that was shortened.
func (s *session) readResult() Tool {
	type page struct {
		Step   string `json:"step" jsonschema:"the step that the shortened result names"`
		Offset int    `json:"offset" jsonschema:"the byte to start at" min:"0"`
	}
	return NewTool(readResultTool, "Read more of a tool result that was shortened.", func(_ context.Context, p page) (string, error) {
		out := s.run.Lookup(s.Step().Key + "/" + p.Step)
		if out.End == nil || out.Step.Kind != record.KindTool {
			return "", fmt.Errorf("there is no result of step %q in this run", p.Step)
		}
		whole := resultPart(out.End, llm.Part{}).Text
		rest := clip.Tail(whole, len(whole)-p.Offset)
		text := clip.Head(rest, s.resultBytes()-100)
		if len(text) < len(rest) {
			text += fmt.Sprintf("\n[… %d bytes more, from offset %d …]", len(rest)-len(text), len(whole)-len(rest)+len(text))
		}
		return text, nil
	}, Read)
}
