package claude

import (
	"fmt"
	"testing"

	"github.com/synth/synth/llm"
)

func TestSettingsFitTheModel(t *testing.T) {
	for _, c := range []struct{ name, effort, choice, want string }{
		{"claude-3-5-haiku-20241022", "high", "", "temperature=true choice= effort= "},
		{"claude-sonnet-4-20250514", "low", "", `temperature=false choice= effort= {"type":"enabled","budget_tokens":2048}`},
		{"claude-haiku-4-5", "low", "required", "temperature=true choice=required effort= "},
		{"us.anthropic.claude-sonnet-4-6", "high", "", `temperature=false choice= effort=high {"type":"adaptive","display":"summarized"}`},
		{"claude-opus-4-7", "", "", "temperature=false choice= effort= "},
		{"claude-fable-5-2", "none", "required", "temperature=false choice=auto effort=low "},
	} {
		s := Named(c.name).Settle(&llm.Request{Tools: make([]llm.ToolSpec, 1),
			Settings: llm.Settings{Effort: c.effort, ToolChoice: c.choice, Temperature: new(0.5)}}, "")
		if got := fmt.Sprintf("temperature=%v choice=%s effort=%s %s", s.Temperature != nil, s.ToolChoice, s.Effort, s.Thinking); got != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}
