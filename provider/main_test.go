package provider_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/synthtest/modeltest"
)

const testKey = "sk-test-0123456789"

// startingEnvironment is kept for the live tests.
var startingEnvironment = os.Environ()

// TestMain hides the machine's own credentials and servers from the tests.
func TestMain(m *testing.M) {
	for _, entry := range startingEnvironment {
		name, _, _ := strings.Cut(entry, "=")
		for prefix := range strings.FieldsSeq("ANTHROPIC_ OPENAI_ AZURE_ GOOGLE_ GEMINI_ AWS_ OLLAMA_ VLLM_ BEDROCK_ DEEPSEEK_ GROQ_ MISTRAL_ OPENROUTER_ XAI_ SYNTH_PROVIDERS") {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_REGION": "us-east-1", "ANTHROPIC_CONFIG_DIR": os.DevNull,
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// serve returns the model that config names, aimed at handler.
func serve(t testing.TB, config provider.Config, handler http.HandlerFunc) llm.Model {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config.BaseURL, config.APIKey = server.URL, testKey
	model, err := provider.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func ask(text string) *llm.Request {
	return &llm.Request{Messages: []*llm.Message{llm.NewMessage(llm.User, text)}}
}

func bodyOf(r *http.Request) []byte {
	body, _ := io.ReadAll(r.Body)
	return body
}

func generate(t testing.TB, model llm.Model, req *llm.Request) (*llm.Reply, error) {
	t.Helper()
	reply, err := modeltest.Generate(t.Context(), model, req)
	if errors.Is(err, modeltest.ErrContract) {
		t.Fatal(err)
	}
	return reply, err
}

func mustGenerate(t testing.TB, model llm.Model, req *llm.Request) *llm.Reply {
	t.Helper()
	reply, err := generate(t, model, req)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

// failure returns err as an error of the given kind, with a suggestion.
func failure(t testing.TB, err error, kind llm.ErrorKind) *llm.Error {
	t.Helper()
	found, ok := errors.AsType[*llm.Error](err)
	if !ok || found.Kind != kind || found.Suggestion == "" {
		t.Fatalf("got %#v, want a %s error with a suggestion", err, kind)
	}
	return found
}

// setenv sets variables given as NAME=value, separated by spaces.
func setenv(t *testing.T, variables string) {
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}
