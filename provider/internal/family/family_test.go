package family

import "testing"

func TestAnEffortBecomesTheNearestThatTheModelTakes(t *testing.T) {
	for _, c := range []struct{ host, name, asked, want string }{
		{"", "gpt-6-astra", "none", "low"},
		{"", "gpt-6.1-terra", "none", "none"},
		{"", "gpt-5.5-pro", "low", "medium"},
		{"", "gpt-5-pro", "none", "high"},
		{"", "gpt-5-mini", "none", "minimal"},
		{"", "ft:gpt-4.1:shop", "high", ""},
		{"", "o3", "max", "high"},
		{"", "my-model", "none", "none"},
		{"", "gpt-5.4", "", ""},
		{"", "gpt-5.4", "hihg", "hihg"},
		{"mistral", "mistral-small-latest", "low", "high"},
		{"mistral", "mistral-large-latest", "none", "low"},
		{"mistral", "codestral-latest", "high", ""},
		{"groq", "openai/gpt-oss-20b", "none", "low"},
		{"groq", "qwen/qwen3-32b", "high", "default"},
		{"groq", "llama-3.3-70b-versatile", "low", ""},
		{"xai", "grok-3-mini", "medium", "high"},
		{"xai", "grok-4", "low", ""},
		{"xai", "grok-4.6", "none", "low"},
		{"gemini", "gemini-3-pro-preview", "medium", "high"},
		{"openrouter", "openai/gpt-6-astra", "none", "none"},
	} {
		if got := Of(c.host, c.name).Effort(c.asked); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestANameGivesItsTraits(t *testing.T) {
	for _, c := range []struct {
		host, name string
		has, lacks Trait
	}{
		{"anthropic", "claude-sonnet-4-20250514", NoSchema | Budget, NoTemperature},
		{"anthropic", "claude-haiku-4-5-20251001", Budget, NoSchema},
		{"anthropic", "claude-sonnet-5", ThinksUnasked, BindsThinking | NeverForced},
		{"anthropic", "claude-haiku-5-5", BindsThinking, NeverForced},
		{"anthropic", "claude-opus-7", BindsThinking | NeverForced, NoSchema},
		{"bedrock", "arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-5-5", BindsThinking, Budget},
		{"bedrock", "us.openai.gpt-5.6-sol", NoTemperature, 0},
		{"", "gpt-6.1-terra", ToolsNeedResponses, DeveloperMessage},
		{"", "GPT-6.2-sol", DeveloperMessage, 0},
		{"", "deepseek-ai/DeepSeek-V4", 0, NoSchema},
	} {
		if got := Of(c.host, c.name).Traits; got&c.has != c.has || got&c.lacks != 0 {
			t.Errorf("%s: got %b", c.name, got)
		}
	}
}
