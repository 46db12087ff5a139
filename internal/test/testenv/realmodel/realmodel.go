// Package realmodel gives tests a client of a real local model. It stands apart from
// testenv because it links every provider.
package realmodel

import (
	"testing"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// Judge is [testenv.LlamaChat], set to give short, repeatable replies.
func Judge(t testing.TB) llm.Model {
	t.Helper()
	server := testenv.LlamaChat(t)
	model, err := provider.New(provider.Config{
		Model: "openai-chat/" + server.Model, BaseURL: server.URL + "/v1",
		Extra: map[string]any{"temperature": 0, "max_tokens": 200},
	})
	if err != nil {
		t.Fatal(err)
	}
	return model
}
