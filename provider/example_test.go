package provider_test

import (
	"errors"
	"fmt"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func ExampleModel() {
	for _, name := range []string{"claude-sonnet-5-5", "gpt-5.4-mini", "ollama/qwen3"} {
		fmt.Println(provider.Model(name).Info())
	}
	// Output:
	// anthropic/claude-sonnet-5-5
	// openai/gpt-5.4-mini
	// ollama/qwen3
}

func ExampleNew() {
	_, err := provider.New(provider.Config{Model: "groq/openai/gpt-oss-20b"})
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		fmt.Println(failure)
		fmt.Println(failure.Suggestion)
	}
	// Output:
	// groq: there is no API key
	// Set GROQ_API_KEY in the environment or in a .env file.
}

func ExampleConfig_Route() {
	route, _ := provider.Config{Priority: []string{"ollama", "local"}}.Route()
	fmt.Println(route)
	// Output: local, because it is in the priority list, and needs no key (passed over ollama: OLLAMA_MODEL is not set)
}
