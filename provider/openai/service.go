package openai

import (
	"regexp"
	"strings"
)

// A service is a well-known host of the API. The zero value is any other server.
type service struct {
	name        string
	domain      string
	keyVariable string
	openAI      bool // it serves OpenAI's models under OpenAI's rules
}

var services = []service{
	{domain: "api.openai.com", keyVariable: "OPENAI_API_KEY", openAI: true},
	{name: "azure", domain: "openai.azure.com", keyVariable: "AZURE_OPENAI_API_KEY", openAI: true},
	{name: "azure", domain: "services.ai.azure.com", keyVariable: "AZURE_OPENAI_API_KEY", openAI: true},
	{name: "azure", domain: "cognitiveservices.azure.com", keyVariable: "AZURE_OPENAI_API_KEY", openAI: true},
	{name: "deepseek", domain: "api.deepseek.com", keyVariable: "DEEPSEEK_API_KEY"},
	{name: "groq", domain: "api.groq.com", keyVariable: "GROQ_API_KEY"},
	{name: "mistral", domain: "api.mistral.ai", keyVariable: "MISTRAL_API_KEY"},
	{name: "openrouter", domain: "openrouter.ai", keyVariable: "OPENROUTER_API_KEY"},
	{name: "xai", domain: "api.x.ai", keyVariable: "XAI_API_KEY"},
	{name: "gemini-chat", domain: "generativelanguage.googleapis.com", keyVariable: "GEMINI_API_KEY"},
}

func serviceAt(host string) service {
	host = strings.ToLower(host)
	for _, s := range services {
		if host == s.domain || strings.HasSuffix(host, "."+s.domain) {
			return s
		}
	}
	return service{}
}

// serviceBehindProxy returns the named service's rules, without the variable of
// its key, which goes only to its own host.
func serviceBehindProxy(name string) service {
	for _, s := range services {
		if name != "" && s.name == name {
			return service{name: name, openAI: s.openAI}
		}
	}
	return service{}
}

var (
	reasoningModel = regexp.MustCompile(`^(ft:)?(o\d|gpt-([5-9]|[12]\d)|codex)`)
	olderModel     = regexp.MustCompile(`^(ft:)?(gpt-[34]|chatgpt-)|^gpt-.*-chat`)
	oldestModel    = regexp.MustCompile(`^gpt-(3|4($|-))`)
	firstGPT5      = regexp.MustCompile(`^gpt-5($|-)`)
	mistralModel   = regexp.MustCompile(`(?i)(mi[sx]|mini|magi|dev|code|pix)s?tral`)
)

// A family says which settings a model takes.
type family struct {
	reasons    bool   // one of OpenAI's reasoning models, which refuse a temperature
	plain      bool   // one of OpenAI's other models, which refuse an effort
	schemaless bool   // one from before structured outputs
	least      string // the lowest effort
}

func familyOf(name string) family {
	f := family{plain: olderModel.MatchString(name), schemaless: oldestModel.MatchString(name), least: "none"}
	f.reasons = !f.plain && reasoningModel.MatchString(name)
	switch {
	case f.reasons && (name[0] == 'o' || strings.Contains(name, "codex")):
		f.least = "low"
	case firstGPT5.MatchString(name):
		f.least = "minimal"
	}
	return f
}

// effort returns the effort to send, if any.
func (f family) effort(asked string) string {
	switch {
	case f.plain:
		return ""
	case asked == "none":
		return f.least
	}
	return asked
}
