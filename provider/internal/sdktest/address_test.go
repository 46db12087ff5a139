package sdktest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicconfig "github.com/anthropics/anthropic-sdk-go/v2/config"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/openai/openai-go/v3"
	openaioption "github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"github.com/synth/synth/provider"
)

// Every call of an SDK here fails, as the tap answers 418. The tests look at what was sent.

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestOpenAIAddress(t *testing.T) {
	for _, env := range []string{
		"",
		"OPENAI_ORG_ID=org OPENAI_PROJECT_ID=project OPENAI_CUSTOM_HEADERS=X-Team:blue",
		"OPENAI_BASE_URL=https://models.example",
		"OPENAI_BASE_URL=https://models.example/gateway/v1",
		"OPENAI_BASE_URL=https://models.example/a%2Fb/v1/",
	} {
		t.Run(env, func(t *testing.T) {
			setenv(t, "OPENAI_API_KEY=test-key "+env)
			headers := []string{"Authorization", "Content-Type", "Accept", "OpenAI-Organization", "OpenAI-Project", "X-Team"}
			wire := new(tap)
			client := openai.NewClient(openaioption.WithHTTPClient(wire.client()))
			_, _ = client.Responses.New(t.Context(), responses.ResponseNewParams{})
			sameRequest(t, wire, send(t, provider.Config{Model: "openai/m"}, hello()), headers...)
			_, _ = client.Chat.Completions.New(t.Context(), openai.ChatCompletionNewParams{})
			sameRequest(t, wire, send(t, provider.Config{Model: "openai-chat/m"}, hello()), headers...)
		})
	}
}

func TestAnthropicAddress(t *testing.T) {
	const federation = "ANTHROPIC_FEDERATION_RULE_ID=rule ANTHROPIC_ORGANIZATION_ID=org "
	for name, env := range map[string]string{
		"key":           "ANTHROPIC_API_KEY=test-key ANTHROPIC_CUSTOM_HEADERS=X-Team:blue",
		"token":         "ANTHROPIC_AUTH_TOKEN=test-token",
		"base URL":      "ANTHROPIC_API_KEY=test-key ANTHROPIC_BASE_URL=https://models.example/anthropic",
		"identity":      federation + "ANTHROPIC_IDENTITY_TOKEN=jwt ANTHROPIC_SERVICE_ACCOUNT_ID=account ANTHROPIC_WORKSPACE_ID=space",
		"identity file": federation + "ANTHROPIC_IDENTITY_TOKEN_FILE=" + write(t, "jwt", "jwt\n"),
		"profile":       "ANTHROPIC_PROFILE=work",
	} {
		t.Run(name, func(t *testing.T) {
			setenv(t, env)
			saveExpiredProfile(t)
			wire := new(tap)
			if strings.HasPrefix(name, "identity") {
				// The SDK exchanges an identity token with its own HTTP client, and not the one that it is given.
				server := httptest.NewServer(wire)
				defer server.Close()
				t.Setenv("ANTHROPIC_BASE_URL", server.URL)
			}
			client := anthropic.NewClient(anthropicoption.WithHTTPClient(wire.client()))
			_, _ = client.Messages.New(t.Context(), anthropic.MessageNewParams{MaxTokens: 1})
			saveExpiredProfile(t)
			sameRequest(t, wire, send(t, provider.Config{Model: "anthropic/m"}, hello()),
				"Authorization", "X-Api-Key", "Content-Type", "Anthropic-Version", "Anthropic-Beta", "Anthropic-Workspace-Id", "X-Team")
		})
	}
}

// saveExpiredProfile saves the profile "work", whose token must be refreshed, in a new folder.
func saveExpiredProfile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "anthropic")
	t.Setenv("ANTHROPIC_CONFIG_DIR", dir)
	profile := &anthropicconfig.Config{AuthenticationInfo: anthropicconfig.NewUserOAuthAuthentication("client"), WorkspaceID: "space"}
	check(t, anthropicconfig.SaveProfile(dir, "work", profile))
	expired := anthropicconfig.Credentials{AccessToken: "stale-token", RefreshToken: "refresh-token", ExpiresAt: new(time.Unix(1, 0))}
	check(t, anthropicconfig.WriteCredentials(anthropicconfig.ProfileCredentialsPath(dir, "work"), expired))
}

func TestGeminiAddress(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"access_token":"test-token","token_type":"Bearer","expires_in":3600}`)
	}))
	defer issuer.Close()
	user := write(t, "user.json", `{"type":"authorized_user","refresh_token":"refresh-token","token_uri":"`+issuer.URL+`"}`)
	setenv(t, "GOOGLE_APPLICATION_CREDENTIALS="+user+" GCE_METADATA_HOST="+issuer.Listener.Addr().String())

	// Synth's default is the beta version, and the SDK's is v1.
	const key = "GEMINI_API_KEY=test-key GOOGLE_GENAI_API_VERSION=beta "
	const vertex = "GOOGLE_GENAI_USE_VERTEXAI=true GOOGLE_CLOUD_PROJECT=shop "
	for _, env := range []string{
		key,
		key + "GOOGLE_GENAI_API_VERSION=v1",
		key + "GOOGLE_GEMINI_BASE_URL=https://models.example/gemini",
		key + "GOOGLE_GEMINI_BASE_URL=https://models.example/",
		vertex,
		vertex + "GOOGLE_CLOUD_LOCATION=eu",
		vertex + "GOOGLE_CLOUD_REGION=europe-west4 GOOGLE_GENAI_API_VERSION=v1",
	} {
		t.Run(env, func(t *testing.T) {
			setenv(t, env)
			wire := new(tap)
			client, err := genai.NewClient(t.Context(), &genai.ClientConfig{HTTPClient: wire.client()})
			check(t, err)
			for range client.Models.GenerateContentStream(t.Context(), "m", genai.Text("Hello"), nil) {
				break
			}
			sameRequest(t, wire, send(t, provider.Config{Model: "gemini/m"}, hello()), "X-Goog-Api-Key", "Content-Type")
		})
	}
}

func TestBedrockAddress(t *testing.T) {
	const id = "arn:aws:bedrock:us-east-1:1:application-inference-profile/a.b"
	profiles := "AWS_CONFIG_FILE=" + write(t, "config", `[default]
endpoint_url = https://profile.example
services = own
[profile fips]
use_fips_endpoint = true
[services own]
bedrock_runtime =
  endpoint_url = https://service.example/base
`)
	environments := []string{
		"AWS_ENDPOINT_URL=https://all.example",
		"AWS_ENDPOINT_URL=https://all.example AWS_ENDPOINT_URL_BEDROCK_RUNTIME=https://own.example/",
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME=https://own.example AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true",
		profiles,
		profiles + " AWS_ENDPOINT_URL=https://all.example",
		profiles + " AWS_PROFILE=fips",
	}
	for region := range strings.FieldsSeq("eu-west-1 us-gov-west-1 cn-north-1 eusc-de-east-1 us-iso-east-1 us-isob-east-1 us-isof-south-1 eu-isoe-west-1") {
		for _, variant := range []string{"", " AWS_USE_FIPS_ENDPOINT=true", " AWS_USE_DUALSTACK_ENDPOINT=true"} {
			environments = append(environments, "AWS_REGION="+region+variant)
		}
	}
	scope := regexp.MustCompile(`Credential=AKIDUMMY/\d+/([^,]+)`)
	for _, env := range environments {
		t.Run("", func(t *testing.T) {
			t.Log(env)
			setenv(t, "AWS_ACCESS_KEY_ID=AKIDUMMY AWS_SECRET_ACCESS_KEY=dummy-secret AWS_SESSION_TOKEN=dummy-token AWS_REGION=us-east-1 "+env)
			wire := new(tap)
			_, _ = bedrockClient(t, wire).ConverseStream(t.Context(), &bedrockruntime.ConverseStreamInput{ModelId: new(id)})
			ours := send(t, provider.Config{Model: id}, hello())
			sameRequest(t, wire, ours, "X-Amz-Security-Token", "Content-Type")
			want := scope.FindStringSubmatch(wire.request.Header.Get("Authorization"))
			if got := ours.request.Header.Get("Authorization"); !strings.Contains(got, "/"+want[1]+",") {
				t.Errorf("%s is not signed for %s", got, want[1])
			}
		})
	}
}

func bedrockClient(t *testing.T, wire *tap) *bedrockruntime.Client {
	shared, err := config.LoadDefaultConfig(t.Context())
	check(t, err)
	shared.HTTPClient = wire.client()
	return bedrockruntime.NewFromConfig(shared)
}
