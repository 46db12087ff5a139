package provider_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

func TestAKeyNeverTravelsUnencryptedUnlessAllowed(t *testing.T) {
	eachTarget(t, func(t *testing.T, target target) {
		config := provider.Config{Model: target.model, BaseURL: "http://models.example", APIKey: testKey}
		if _, err := provider.New(config); !strings.Contains(failure(t, err, llm.ErrConfig).Suggestion, "allow_http") {
			t.Errorf("got %v", err)
		}
		config.AllowHTTP = true
		if _, request := tapped(t, config); !strings.Contains(fmt.Sprint(request.Header), testKey) {
			t.Errorf("no key in %v", request.Header)
		}
	})
}

func TestAKeyStaysOutOfErrorsAndRedirects(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer other.Close()
	eachTarget(t, func(t *testing.T, target target) {
		for status, kind := range map[int]llm.ErrorKind{http.StatusUnauthorized: llm.ErrAuth, http.StatusTemporaryRedirect: llm.ErrBadRequest} {
			model := serve(t, provider.Config{Model: target.model}, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", other.URL)
				http.Error(w, `{"error":{"message":"Incorrect key `+testKey+`"}}`, status)
			})
			_, err := generate(t, model, ask("Hello"))
			if text := fmt.Sprintf("%#v", failure(t, err, kind)); strings.Contains(text, testKey) {
				t.Errorf("the key is in %s", text)
			}
		}
	})
}

func TestBedrockSignsWithTheCredentialChain(t *testing.T) {
	setenv(t, "AWS_ACCESS_KEY_ID=AKIDUMMY AWS_SECRET_ACCESS_KEY=dummy-secret AWS_SESSION_TOKEN=dummy-token AWS_REGION=eu-west-1")
	_, request := tapped(t, provider.Config{Model: "bedrock/m"})
	signature := request.Header.Get("Authorization")
	if !strings.HasPrefix(signature, "AWS4-HMAC-SHA256 Credential=AKIDUMMY/") || !strings.Contains(signature, "/eu-west-1/bedrock/aws4_request") ||
		request.Header.Get("X-Amz-Security-Token") != "dummy-token" || request.URL.Host != "bedrock-runtime.eu-west-1.amazonaws.com" {
		t.Errorf("%s: %v", request.URL, request.Header)
	}
	if _, request = tapped(t, provider.Config{Model: "bedrock/m", BaseURL: "https://models.example"}); strings.Contains(fmt.Sprint(request.Header), "dummy") {
		t.Errorf("another host got %v", request.Header)
	}
}

func TestBedrockWithoutCredentialsSaysSo(t *testing.T) {
	model, err := provider.New(provider.Config{Model: "bedrock/m", HTTPClient: &http.Client{Transport: new(tap)}})
	if err == nil {
		_, err = generate(t, model, ask("Hello"))
	}
	if found := failure(t, err, llm.ErrConfig); !strings.Contains(found.Suggestion, "AWS_PROFILE") {
		t.Errorf("got %#v", found)
	}
}

func TestVertexUsesApplicationDefaultCredentials(t *testing.T) {
	var tokens atomic.Int32
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		tokens.Add(1)
		fmt.Fprint(w, `{"access_token":"dummy-token","token_type":"Bearer","expires_in":3600}`)
	}))
	defer issuer.Close()
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	account := filepath.Join(t.TempDir(), "account.json")
	if err := os.WriteFile(account, []byte(jsonOf(object{"type": "service_account", "client_email": "test@example.test", "token_uri": issuer.URL,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))})), 0o600); err != nil {
		t.Fatal(err)
	}
	setenv(t, "GOOGLE_GENAI_USE_VERTEXAI=true GOOGLE_CLOUD_PROJECT=shop GOOGLE_CLOUD_LOCATION=europe-west4 GOOGLE_APPLICATION_CREDENTIALS="+account+
		" GCE_METADATA_HOST="+issuer.Listener.Addr().String())
	_, request := tapped(t, provider.Config{Model: "gemini/m", NoStream: true})
	const want = "https://europe-west4-aiplatform.googleapis.com/v1beta1/projects/shop/locations/europe-west4/publishers/google/models/m:generateContent"
	if request.URL.String() != want || request.Header.Get("Authorization") != "Bearer dummy-token" || tokens.Load() != 1 {
		t.Errorf("%s after %d tokens: %v", request.URL, tokens.Load(), request.Header)
	}
}
