package sdktest

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// TestMain hides the machine's own credentials and servers from the tests.
func TestMain(m *testing.M) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for prefix := range strings.FieldsSeq("ANTHROPIC_ OPENAI_ AZURE_ GOOGLE_ GEMINI_ AWS_") {
			if strings.HasPrefix(name, prefix) {
				_ = os.Unsetenv(name)
			}
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED": "true", "AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"ANTHROPIC_CONFIG_DIR": os.DevNull,
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// setenv sets variables given as NAME=value, separated by spaces.
func setenv(t *testing.T, variables string) {
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A tap is a transport that keeps the last request and sends it nowhere. It answers
// Anthropic's token endpoint itself, and keeps what that was asked.
type tap struct {
	request  *http.Request
	body     []byte
	exchange string
}

func (w *tap) client() *http.Client { return &http.Client{Transport: w} }

func (w *tap) RoundTrip(r *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(r.Body)
	resp := &http.Response{StatusCode: http.StatusTeapot, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("{}")), Request: r}
	if strings.HasSuffix(r.URL.Path, "/oauth/token") {
		w.exchange = r.URL.Path + " " + string(body)
		resp.StatusCode = http.StatusOK
		resp.Body = io.NopCloser(strings.NewReader(`{"access_token":"fresh-token","token_type":"Bearer","expires_in":3600}`))
		return resp, err
	}
	w.request, w.body = r, body
	return resp, err
}

func (w *tap) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	resp, _ := w.RoundTrip(r) // a body that broke off fails the comparison
	out.WriteHeader(resp.StatusCode)
	_, _ = io.Copy(out, resp.Body)
}

// send returns what Synth sends for a request. The tap holds no request if Synth refuses the configuration.
func send(t *testing.T, config provider.Config, req *llm.Request) *tap {
	wire := new(tap)
	config.HTTPClient = wire.client()
	model, err := provider.New(config)
	if err == nil {
		_, err = llm.Collect(model.Generate(t.Context(), req))
	}
	if wire.request == nil {
		t.Logf("Synth made no request: %v", err)
	}
	return wire
}

func hello() *llm.Request {
	return &llm.Request{Messages: []*llm.Message{llm.NewMessage(llm.User, "Hello")}}
}

// sameRequest fails unless both taps hold a request, with the same address and the same values of the named headers.
func sameRequest(t *testing.T, sdk, ours *tap, headers ...string) {
	t.Helper()
	if sdk.request == nil || ours.request == nil {
		t.Fatalf("the SDK made a request: %t; Synth made one: %t", sdk.request != nil, ours.request != nil)
	}
	describe := func(w *tap) map[string]string {
		seen := map[string]string{"url": w.request.URL.String(), "exchange": w.exchange}
		for _, name := range headers {
			seen[name] = w.request.Header.Get(name)
		}
		return seen
	}
	if diff := cmp.Diff(describe(sdk), describe(ours)); diff != "" {
		t.Errorf("the SDK's request (-) and Synth's (+) differ:\n%s", diff)
	}
}

func sameJSON(t *testing.T, sdk, ours []byte) {
	t.Helper()
	var want, got any
	check(t, json.Unmarshal(sdk, &want))
	check(t, json.Unmarshal(ours, &got))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the SDK's body (-) and Synth's (+) differ:\n%s", diff)
	}
}
