package provider_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// A tap is a transport that keeps a request and sends it nowhere.
type tap struct{ request *http.Request }

func (t *tap) RoundTrip(r *http.Request) (*http.Response, error) {
	t.request = r
	return &http.Response{StatusCode: http.StatusTeapot, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("{}")), Request: r}, nil
}

func tapped(t *testing.T, config provider.Config) (llm.Model, *http.Request) {
	t.Helper()
	var wire tap
	config.HTTPClient = &http.Client{Transport: &wire}
	model, err := provider.New(config)
	if err != nil {
		t.Fatal(err)
	}
	if wire.request != nil {
		t.Error("making the model made a request")
	}
	if _, err := generate(t, model, ask("Hello")); wire.request == nil {
		t.Fatalf("no request was made: %v", err)
	}
	return model, wire.request
}

const allKeys = `ANTHROPIC_API_KEY=key-anthropic OPENAI_API_KEY=key-openai OPENAI_ORG_ID=key-openai GEMINI_API_KEY=key-gemini
	AWS_BEARER_TOKEN_BEDROCK=key-bedrock DEEPSEEK_API_KEY=key-deepseek GROQ_API_KEY=key-groq MISTRAL_API_KEY=key-mistral
	OPENROUTER_API_KEY=key-openrouter XAI_API_KEY=key-xai AZURE_OPENAI_API_KEY=key-azure VLLM_API_KEY=key-vllm OLLAMA_API_KEY=key-ollama`

func TestANameLeadsToItsProviderWithOnlyItsOwnKey(t *testing.T) {
	const elsewhere, bedrock = "https://models.example", "https://bedrock-runtime.us-east-1.amazonaws.com/model/"
	const deployment = "https://a.openai.azure.com/openai/deployments/m"
	const private, lookalike = "https://vpce-1.bedrock-runtime.eu-west-1.vpce.amazonaws.com", "https://bedrock-runtime-1.us-east-1.elb.amazonaws.com"
	for _, c := range []struct{ name, baseURL, env, info, url, key string }{
		{"claude-sonnet-5-5", "", "", "anthropic/claude-sonnet-5-5", "https://api.anthropic.com/v1/messages", "anthropic"},
		{" Anthropic/x ", "", "ANTHROPIC_BASE_URL=" + elsewhere, "anthropic/x", elsewhere + "/v1/messages", "anthropic"},
		{"claude-haiku-5-5", elsewhere, "", "anthropic/claude-haiku-5-5", elsewhere + "/v1/messages", ""},
		{"gpt-5.4-mini", "", "", "openai/gpt-5.4-mini", "https://api.openai.com/v1/responses", "openai"},
		{"o3", elsewhere, "", "openai/o3", elsewhere + "/responses", ""},
		{"openai", "", "OPENAI_MODEL=gpt-x", "openai/gpt-x", "https://api.openai.com/v1/responses", "openai"},
		{"openai-chat/m", "", "OPENAI_BASE_URL=" + elsewhere, "openai-chat/m", elsewhere + "/chat/completions", "openai"},
		{"gpt-oss-20b", elsewhere, "", "openai-chat/gpt-oss-20b", elsewhere + "/chat/completions", ""},
		{"Qwen/Qwen3-8B", elsewhere + "/v1/", "", "openai-chat/Qwen/Qwen3-8B", elsewhere + "/v1/chat/completions", ""},
		{"gemini-3.8-flash", "", "", "gemini/gemini-3.8-flash", "https://generativelanguage.googleapis.com/v1beta/models/gemini-3.8-flash:streamGenerateContent?alt=sse", "gemini"},
		{"gemini/m", elsewhere, "", "gemini/m", elsewhere + "/v1beta/models/m:streamGenerateContent?alt=sse", ""},
		{"ollama", "", "OLLAMA_MODEL=qwen3:4b OLLAMA_HOST=box.example", "ollama/qwen3:4b", "http://box.example:11434/api/chat", ""},
		{"ollama/m", "", "OLLAMA_BASE_URL=" + elsewhere + "/v1", "ollama/m", elsewhere + "/api/chat", ""},
		{"us.amazon.nova-2-lite-v1:0", "", "", "bedrock/us.amazon.nova-2-lite-v1:0", bedrock + "us.amazon.nova-2-lite-v1%3A0/converse-stream", "bedrock"},
		{"arn:aws:bedrock:r:1:p/x", "", "", "bedrock/arn:aws:bedrock:r:1:p/x", bedrock + "arn%3Aaws%3Abedrock%3Ar%3A1%3Ap%2Fx/converse-stream", "bedrock"},
		{"bedrock/m", elsewhere, "", "bedrock/m", elsewhere + "/model/m/converse-stream", ""},
		{"bedrock/m", private, "", "bedrock/m", private + "/model/m/converse-stream", "bedrock"},
		{"bedrock/m", lookalike, "", "bedrock/m", lookalike + "/model/m/converse-stream", ""},
		{"vllm", "", "VLLM_MODEL=m VLLM_BASE_URL=" + elsewhere, "vllm/m", elsewhere + "/chat/completions", "vllm"},
		{"vllm/m", elsewhere, "", "vllm/m", elsewhere + "/chat/completions", ""},
		{"deepseek/m", "", "", "deepseek/m", "https://api.deepseek.com/v1/chat/completions", "deepseek"},
		{"deepseek/m", elsewhere, "", "deepseek/m", elsewhere + "/chat/completions", ""},
		{"groq/m", "", "", "groq/m", "https://api.groq.com/openai/v1/chat/completions", "groq"},
		{"mistral/m", "", "", "mistral/m", "https://api.mistral.ai/v1/chat/completions", "mistral"},
		{"xai/m", "", "", "xai/m", "https://api.x.ai/v1/chat/completions", "xai"},
		{"openrouter/anthropic/m", "", "", "openrouter/anthropic/m", "https://openrouter.ai/api/v1/chat/completions", "openrouter"},
		{"azure/m", "", "AZURE_OPENAI_ENDPOINT=https://a.openai.azure.com/", "azure/m", "https://a.openai.azure.com/openai/v1/responses", "azure"},
		{"azure/DeepSeek-V3.2", "", "AZURE_OPENAI_ENDPOINT=https://a.openai.azure.com/", "azure/DeepSeek-V3.2", "https://a.openai.azure.com/openai/v1/chat/completions", "azure"},
		{"azure/m", deployment + "?api-version=1", "", "azure/m", deployment + "/chat/completions?api-version=1", "azure"},
	} {
		t.Run(c.name, func(t *testing.T) {
			setenv(t, allKeys+" "+c.env)
			model, request := tapped(t, provider.Config{Model: c.name, BaseURL: c.baseURL})
			if model.Info().String() != c.info || request.URL.String() != c.url {
				t.Errorf("got %s at %s", model.Info(), request.URL)
			}
			header, own := fmt.Sprint(request.Header), 0
			if c.key != "" {
				own = max(1, strings.Count(header, "key-"+c.key))
			}
			if strings.Count(header, "key-") != own {
				t.Errorf("want only the key of %q in %s", c.key, header)
			}
		})
	}
}

func TestAFaultyConfigurationSaysWhatIsMissing(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("OPENAI_MODEL", "for-openai-only")
	for want, config := range map[string]provider.Config{
		"no provider is configured": {},
		"provider/name":             {Model: "llama3"},
		"Set ANTHROPIC_API_KEY":     {Model: "claude-sonnet-5-5"},
		"Set OPENAI_API_KEY":        {Model: "gpt-5.4-mini"},
		"GEMINI_API_KEY":            {Model: "gemini"},
		"GROQ_API_KEY":              {Model: "groq/m"},
		"groq/NAME":                 {Model: "groq"},
		"set VLLM_MODEL":            {Model: "vllm/"},
		"set OLLAMA_MODEL":          {Model: "ollama"},
		"AZURE_OPENAI_ENDPOINT":     {Model: "azure/m"},
		"Install Ollama":            {Model: "local/tiny"},
		"not an http":               {Model: "m", BaseURL: "localhost:8000"},
		"a key is given":            {APIKey: testKey},
		`"acme"`:                    {Priority: []string{"acme"}},
	} {
		_, err := provider.New(config)
		if found := failure(t, err, llm.ErrConfig); !strings.Contains(found.Message+found.Suggestion, want) {
			t.Errorf("%+v gave %v. %s", config, err, found.Suggestion)
		}
	}
	if _, err := generate(t, provider.Model("llama3"), ask("Hello")); !errors.Is(err, llm.ErrConfig) {
		t.Errorf("the first call gave %v", err)
	}
}

func TestAutoTakesTheFirstConfiguredProvider(t *testing.T) {
	profiles := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(profiles, []byte("[default]\nregion=eu-west-1\n[profile work]\nregion=eu-west-1\ncredential_process=/no/such/program\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const awsKeys, ollama = "AWS_ACCESS_KEY_ID=dummy AWS_SECRET_ACCESS_KEY=dummy ", " OLLAMA_MODEL=m"
	for _, c := range []struct{ env, priority, want, says string }{
		{allKeys, "", "anthropic", "because ANTHROPIC_API_KEY is set"},
		{awsKeys + "OPENAI_API_KEY=k", "", "bedrock", "passed over anthropic: ANTHROPIC_API_KEY is not set"},
		{"AWS_REGION=us-east-1 OPENAI_API_KEY=k GOOGLE_API_KEY=k", "", "openai", "bedrock: there are no AWS credentials"},
		{awsKeys + "AWS_REGION=" + ollama, "", "ollama", "no AWS region"},
		{"AWS_CONFIG_FILE=" + profiles + ollama, "", "ollama", "no AWS credentials"},
		{"AWS_REGION= AWS_PROFILE=work AWS_CONFIG_FILE=" + profiles, "", "bedrock", `profile "work"`},
		{"GEMINI_API_KEY=k VLLM_MODEL=m", "", "gemini", "GEMINI_API_KEY is set"},
		{"VLLM_MODEL=m" + ollama, "", "vllm", "VLLM_MODEL is set"},
		{allKeys + " SYNTH_PROVIDERS=Ollama,gemini", "", "gemini", "ollama: OLLAMA_MODEL is not set"},
		{allKeys + " SYNTH_PROVIDERS=gemini", "openai", "openai", "OPENAI_API_KEY is set"},
	} {
		t.Run(c.want, func(t *testing.T) {
			setenv(t, c.env)
			config := provider.Config{Priority: strings.Fields(c.priority)}
			route, err := config.Route()
			if err != nil || route.Provider != c.want || !strings.Contains(route.String(), c.says) {
				t.Fatalf("%s gave %v, %v", c.env, route, err)
			}
			model, err := provider.New(config)
			if err != nil {
				t.Fatal(err)
			}
			if info := model.Info(); info.Provider != c.want || info.Name != "m" && (info.Price == nil || info.Window == 0) {
				t.Errorf("the default model is %#v", info)
			}
		})
	}
}

func TestPricesComeFromTheTableUnlessOverridden(t *testing.T) {
	mock := target{"anthropic/claude-sonnet-4-6", anthropicWire, anthropicRules}
	unlisted := target{"anthropic/unlisted", anthropicWire, anthropicRules}
	for _, c := range []struct {
		target target
		price  *llm.Price
		want   string
	}{
		{mock, nil, "0.000216"}, // 10 tokens at $3 a million, 20 cached at $0.30, 12 out at $15
		{mock, &llm.Price{Input: 100, Output: 1000}, "0.015"},
		{unlisted, nil, "null"},
	} {
		_, model := c.target.start(t, provider.Config{Price: c.price})
		res, err := (&synth.Agent{Model: model}).Run(t.Context(), "Hello")
		if err != nil {
			t.Fatal(err)
		}
		if got := jsonOf(res.Cost); got != c.want {
			t.Errorf("%s costs %s, want %s", model.Info(), got, c.want)
		}
	}
}
