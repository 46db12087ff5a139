package family

// A row gives the rules of the models whose names match an expression. The expression
// matches at the start of a name or after a vendor's prefix, as in "us.anthropic." or "openai/".
type row struct {
	host  string // empty for every host
	names string
	Family
}

const (
	three    = "low medium high"
	fromNone = "none low medium high xhigh"
	fromLow  = "low medium high xhigh max"

	// claude5 and the groups after it are what a generation of models has in common.
	claude5 = Caches | LoadsTools | NoTemperature | ThinksUnasked
	bound   = claude5 | BindsThinking | NeverForced
	gpt6    = Reasons | ThinksUnasked | ToolsNeedResponses | LoadsTools
)

// claude adds the limits that Claude models share. Images are held to the size that is allowed
// among more than 20, since scaling them only then would change the earlier messages.
func claude(traits Trait, efforts string, maxTokens int) Family {
	return Family{Maker: Claude, Traits: traits, Efforts: efforts, MaxTokens: maxTokens,
		MaxOptional: 24, MaxUnions: 16, ImageSide: 2000, ImageBytes: 3_750_000}
}

func anySchema(f Family) Family {
	f.MaxOptional, f.MaxUnions = 0, 0
	return f
}

func rules(maker Maker, traits Trait, efforts string) Family {
	return Family{Maker: maker, Traits: traits, Efforts: efforts}
}

// table is read from the top, and the first row that matches counts. The last row of
// each maker gives an unlisted model the rules of the newest. The sources are the vendors'
// documentation and SDKs, and the model profiles of Pydantic AI, which record live checks.
var table = []row{
	// OpenRouter fits the settings to each model itself.
	{"openrouter", `mistralai/`, rules(Mistral, 0, "")},
	{"openrouter", `.`, Family{}},

	{"", `claude-3[-.]7`, claude(NoSchema|Caches|Budget, "", 32000)},
	{"", `claude-3[-.]5`, claude(NoSchema, noEffort, 8192)},
	{"", `claude-([23]|v2|instant)`, claude(NoSchema, noEffort, 4096)},
	{"", `claude-[a-z]+-4[-.]5`, claude(Caches|LoadsTools|Budget, "", 32000)},
	{"", `claude-[a-z]+-4[-.]6`, claude(Caches|LoadsTools, "none low medium high max", 32000)},
	{"", `claude-[a-z]+-4[-.][78]`, claude(Caches|LoadsTools|NoTemperature, fromNone+" max", 32000)},
	{"", `claude-([a-z]+-)?4`, claude(NoSchema|Caches|Budget, "", 32000)},
	{"bedrock", `claude-fable-5`, claude(bound|NoSchema, fromLow, 32000)},
	{"", `claude-(opus|sonnet)-5($|[@:]|-v|-\d{8})`, claude(claude5, fromLow, 32000)},
	{"", `claude-haiku-5[-.]5`, claude(claude5|BindsThinking, fromLow, 32000)},
	{"anthropic", `claude-(opus|sonnet)-5[-.]6`, anySchema(claude(bound, fromLow, 32000))},
	{"", `claude-[a-z]+-(\d|preview)`, claude(bound, fromLow, 32000)},

	{"bedrock", `gpt-(6-astra|6\.1-sol|6\.[2-9]|[7-9])`, rules(GPT, NoTemperature, fromLow)},
	{"bedrock", `gpt-[56]`, rules(GPT, NoTemperature, fromNone)},
	{"", `gpt-oss`, rules(Other, 0, three)},
	{"", `gpt-(3|4($|-))`, rules(GPT, NoSchema, noEffort)},
	{"", `gpt-4|chatgpt-|gpt-5-chat`, rules(GPT, 0, noEffort)},
	{"", `gpt-[\d.]+-chat`, rules(GPT, Reasons, "medium")},
	{"", `gpt-5-pro`, rules(GPT, Reasons, "high")},
	{"", `gpt-[\d.]+(-[a-z]+)?-pro`, rules(GPT, Reasons, "medium high xhigh")},
	{"", `o\d($|-)|codex|gpt-5(\.1)?-codex`, rules(GPT, Reasons, three)},
	{"", `gpt-[\d.]+-codex`, rules(GPT, Reasons, "low medium high xhigh")},
	{"", `gpt-5($|-)`, rules(GPT, Reasons, "minimal low medium high")},
	{"", `gpt-5\.1`, rules(GPT, Reasons, "none low medium high")},
	{"", `gpt-5\.[23]`, rules(GPT, Reasons, fromNone)},
	{"", `gpt-5\.[45]-nano`, rules(GPT, Reasons|ToolsNeedResponses, fromNone)},
	{"", `gpt-5\.[45]`, rules(GPT, Reasons|ToolsNeedResponses|LoadsTools, fromNone)},
	{"", `gpt-(6-astra|6\.1-sol)`, rules(GPT, gpt6, fromLow)},
	{"", `gpt-(5|6($|-|\.1))`, rules(GPT, gpt6, fromNone+" max")},
	{"", `gpt-\d`, rules(GPT, gpt6|DeveloperMessage, fromLow)},

	{"", `gemini-2\.5-pro`, rules(Gemini, Budget|NoMixedTools|SearchPerPrompt, "minimal low medium high")},
	{"", `gemini-2\.5`, rules(Gemini, Budget|NoMixedTools|SearchPerPrompt, "none low medium high")},
	{"", `gemini-[12]`, rules(Gemini, NoMixedTools|SearchPerPrompt, noEffort)},
	{"", `gemini-3-pro`, rules(Gemini, 0, "low high")},
	{"", `gemini-`, rules(Gemini, 0, three)},

	{"", `nova-`, Family{Maker: Nova, Traits: Caches, Efforts: noEffort, ImageSide: 8000, ImageBytes: 3_750_000}},

	{"mistral", `mistral-large-(4|latest)`, rules(Mistral, 0, three)},
	{"mistral", `(mistral|magistral)-(small|medium)(-latest|-2[6-9]|-3|$)`, rules(Mistral, 0, "none high")},
	{"mistral", `(zai-)?glm`, rules(Mistral, 0, "low high")},
	{"mistral", `deepseek`, rules(Mistral, 0, "none low high xhigh")},
	{"mistral", `.`, rules(Mistral, 0, noEffort)},
	{"", `.*(mi[sx]|mini|magi|dev|code|pix|vox)s?tral`, rules(Mistral, 0, "")},

	{"groq", `qwen3`, rules(Other, 0, "none default")},
	{"groq", `.`, rules(Other, 0, noEffort)},

	{"bedrock", `grok-`, rules(Other, NoTemperature, noEffort)},
	{"", `grok-3-mini`, rules(Other, 0, "low high")},
	{"", `grok-(4\.3|latest)`, rules(Other, 0, "none low medium high")},
	{"", `grok-(4\.[5-9]|[5-9]|build)`, rules(Other, 0, three)},
	{"", `grok-`, rules(Other, 0, noEffort)},

	// DeepSeek's rules hold for its own names, and not for open weights such as deepseek-ai/DeepSeek-V4.
	{"deepseek", `.`, rules(DeepSeek, NoSchema, "")},
	{"", `^deepseek-(chat|reasoner|v\d)`, rules(DeepSeek, NoSchema, "")},
	{"", `(meta-)?llama|phi-|qwen|gemma|deepseek|kimi|glm|cohere|command`, rules(Other, 0, "")},
}
