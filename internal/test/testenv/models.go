package testenv

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/synth/synth/internal/modelserver"
	"github.com/synth/synth/llm"
)

// The weights that tests run. The first use downloads and converts them, into
// SYNTH_MODELS or the user's cache folder.
const (
	ChatWeights      = "HuggingFaceTB/SmolLM2-360M-Instruct"
	EmbeddingWeights = "sentence-transformers/all-MiniLM-L6-v2"
)

// A ModelServer is a real server with one model.
type ModelServer struct {
	// URL has no path. The OpenAI-compatible API is under /v1.
	URL   string
	Model string
}

// OllamaChat serves [ChatWeights]. It accepts tools, but is too small to choose one.
func OllamaChat(t testing.TB) ModelServer {
	t.Helper()
	return serveModel(t, modelserver.Config{Engine: modelserver.Ollama, Weights: ChatWeights, Window: 2048, OllamaTemplate: modelserver.ChatML})
}

// LlamaChat is [OllamaChat] on llama.cpp.
func LlamaChat(t testing.TB) ModelServer {
	t.Helper()
	template := filepath.Join(Root(t), "internal", "test", "testenv", "chatml.jinja")
	return serveModel(t, modelserver.Config{
		Engine: modelserver.LlamaCpp, Weights: ChatWeights, Window: 2048,
		// Threads that spin for each other crawl on a busy machine.
		Args: []string{"--chat-template-file", template, "--threads", "1"},
	})
}

// OllamaEmbedding serves [EmbeddingWeights], whose vectors have 384 dimensions.
func OllamaEmbedding(t testing.TB) ModelServer {
	t.Helper()
	return serveModel(t, modelserver.Config{Engine: modelserver.Ollama, Weights: EmbeddingWeights, Embedding: true})
}

// LlamaEmbedding is [OllamaEmbedding] on llama.cpp.
func LlamaEmbedding(t testing.TB) ModelServer {
	t.Helper()
	return serveModel(t, modelserver.Config{
		Engine: modelserver.LlamaCpp, Weights: EmbeddingWeights, Embedding: true, Args: []string{"--threads", "1"},
	})
}

func serveModel(t testing.TB, c modelserver.Config) ModelServer {
	t.Helper()
	Program(t, "ollama") // it converts the weights for both
	if c.Engine == modelserver.LlamaCpp {
		Program(t, "llama-server")
	}
	server, err := modelserver.Start(t.Context(), c)
	NeedWeights(t, err)
	t.Cleanup(server.Stop)
	return ModelServer{server.URL, modelserver.ModelName}
}

// NeedWeights ends the test unless err is nil: by [Missing], if weights could not be downloaded.
func NeedWeights(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, llm.ErrConnection) || errors.Is(err, llm.ErrNotFound) {
		Missing(t, "a model ("+err.Error()+")")
	}
	if err != nil {
		t.Fatal(err)
	}
}
