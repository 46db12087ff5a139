package openai

import "strings"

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
