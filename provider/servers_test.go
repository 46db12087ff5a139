package provider_test

import (
	"os"
	"strings"
	"testing"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/synthtest/modeltest"
)

func TestRealOllama(t *testing.T) {
	server := testenv.OllamaChat(t)
	// Threads that spin for each other crawl on a busy machine.
	config := provider.Config{Model: "ollama/" + server.Model, BaseURL: server.URL, Window: 2048, Extra: object{"options.num_thread": 1}}
	checkRealServer(t, config)
	t.Run("UnknownModel", func(t *testing.T) {
		config.Model = "ollama/absent"
		_, err := generate(t, mustNew(t, config), ask("Hello"))
		if found := failure(t, err, llm.ErrNotFound); found.Suggestion != "Run: ollama pull absent" {
			t.Errorf("got %#v", found)
		}
	})
}

func TestRealLlamaCpp(t *testing.T) {
	server := testenv.LlamaChat(t)
	checkRealServer(t, provider.Config{Model: server.Model + "-model", BaseURL: server.URL + "/v1"})
}

func mustNew(t *testing.T, config provider.Config) llm.Model {
	t.Helper()
	model, err := provider.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func checkRealServer(t *testing.T, config provider.Config) {
	model := mustNew(t, config)
	settings := llm.Settings{Temperature: new(0.0), MaxTokens: 24, Effort: "low"}
	modeltest.Suite{Model: model, Settings: settings, SkipCalls: true}.Run(t)

	t.Run("NoStream", func(t *testing.T) {
		config.NoStream = true
		req := ask("Say hello.")
		req.Settings = settings
		if reply := mustGenerate(t, mustNew(t, config), req); reply.Message.Text() == "" || reply.Usage.Unknown {
			t.Errorf("got %s", jsonOf(reply))
		}
	})
	// The model cannot choose a tool, but it can copy a call, which the server then parses as one.
	t.Run("ParsesACall", func(t *testing.T) {
		req := &llm.Request{Tools: weatherSpec, Settings: llm.Settings{Temperature: new(0.0), MaxTokens: 60}}
		for _, city := range []string{"Paris", "Rome"} {
			req.Messages = append(req.Messages, llm.NewMessage(llm.User, "Weather in "+city+"?"),
				&llm.Message{Role: llm.Assistant, Parts: []llm.Part{{Kind: llm.CallPart, ID: city, Name: "weather", Args: []byte(`{"city":"` + city + `"}`)}}},
				&llm.Message{Role: llm.Tool, Parts: []llm.Part{{Kind: llm.ResultPart, ID: city, Name: "weather", Text: "rain"}}},
				llm.NewMessage(llm.Assistant, "Rain."))
		}
		req.Messages = append(req.Messages, llm.NewMessage(llm.User, "Weather in Oslo?"))
		reply := mustGenerate(t, model, req)
		if calls := reply.Message.Calls(); reply.Stop != llm.StopTools || calls[0].Name != "weather" || !strings.Contains(string(calls[0].Args), "Oslo") {
			t.Errorf("got %s", jsonOf(reply))
		}
	})
	t.Run("Overflow", func(t *testing.T) {
		_, err := generate(t, model, ask(strings.Repeat("one two three ", 2000)))
		_ = failure(t, err, llm.ErrContextOverflow)
	})
}

func TestRealEmbeddings(t *testing.T) {
	t.Run("Ollama", func(t *testing.T) {
		server := testenv.OllamaEmbedding(t)
		checkEmbedder(t, provider.Config{Model: "ollama/" + server.Model, BaseURL: server.URL})
	})
	t.Run("LlamaCpp", func(t *testing.T) {
		server := testenv.LlamaEmbedding(t)
		checkEmbedder(t, provider.Config{Model: "openai-chat/" + server.Model, BaseURL: server.URL + "/v1"})
	})
}

func checkEmbedder(t *testing.T, config provider.Config) {
	embedder, err := provider.NewEmbedder(config)
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := embedder.Embed(t.Context(), []string{"The cat sleeps.", "A kitten is napping.", "Interest rates rose."})
	if err != nil {
		t.Fatal(err)
	}
	var near, far float32
	for i, x := range vectors[0] {
		near, far = near+x*vectors[1][i], far+x*vectors[2][i]
	}
	if near <= far {
		t.Errorf("like texts score %v, and unlike ones %v", near, far)
	}
}

// TestLive spends money, so it runs only for the providers listed in SYNTH_LIVE.
// An entry may name another model, as in SYNTH_LIVE=anthropic,openai/gpt-6-luna.
func TestLive(t *testing.T) {
	for _, live := range []struct{ model, embedder string }{
		{"anthropic/claude-haiku-5-5", ""},
		{"openai/gpt-5.4-mini", "openai/text-embedding-3-small"},
		{"openai-chat/gpt-5.4-mini", ""},
		{"gemini/gemini-3.8-flash", "gemini/gemini-embedding-001"},
		{"bedrock/us.anthropic.claude-sonnet-4-6", "bedrock/amazon.titan-embed-text-v2:0"},
		{"azure/gpt-5.4-mini", ""},
		{"deepseek/deepseek-v4-flash", ""},
		{"groq/openai/gpt-oss-20b", ""},
		{"mistral/mistral-small-latest", "mistral/mistral-embed"},
		{"openrouter/openai/gpt-5.4-mini", ""},
		{"xai/grok-4", ""},
	} {
		name, _, _ := strings.Cut(live.model, "/")
		t.Run(name, func(t *testing.T) {
			asked := false
			for entry := range strings.SplitSeq(os.Getenv("SYNTH_LIVE"), ",") {
				if strings.HasPrefix(entry, name+"/") {
					live.model = entry
				}
				asked = asked || entry == name || entry == live.model
			}
			if !asked {
				t.Skip("set SYNTH_LIVE=" + name + " and the provider's key to run this")
			}
			restoreEnvironment(t)
			for _, whole := range []bool{false, true} {
				modeltest.Suite{Model: mustNew(t, provider.Config{Model: live.model, NoStream: whole})}.Run(t)
			}
			ruleCheck{model: mustNew(t, provider.Config{Model: live.model}), textOnly: name == "deepseek" || name == "groq"}.run(t)
			if live.embedder != "" {
				checkEmbedder(t, provider.Config{Model: live.embedder})
			}
		})
	}
}

// restoreEnvironment undoes TestMain, but leaves the instance metadata service off.
func restoreEnvironment(t *testing.T) {
	setenv(t, "AWS_CONFIG_FILE= AWS_SHARED_CREDENTIALS_FILE= AWS_REGION= ANTHROPIC_CONFIG_DIR=")
	for _, entry := range startingEnvironment {
		if name, value, _ := strings.Cut(entry, "="); name != "" && name != "AWS_EC2_METADATA_DISABLED" {
			t.Setenv(name, value)
		}
	}
}
