package secrets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	for name, value := range map[string]string{
		"OPENAI_API_KEY":             "sk-planted-0123456789",
		"PGPASSWORD":                 "hunter2024",
		"POSTGRES_PASSWORD":          "postgres",
		"DATABASE_URL":               "postgres://app:p%40ssw0rd-planted@db/app",
		"OTEL_EXPORTER_OTLP_HEADERS": "x-team=blue,authorization=Bearer%20planted-otel-token",
		"MY_GATEWAY":                 "planted-gateway-value",
		"STRIPE_PUBLISHABLE_KEY":     "pk_planted_0123456789",
	} {
		t.Setenv(name, value)
	}
	if got := Known(t.Context()).Mask("planted-gateway-value"); got != "planted-gateway-value" {
		t.Errorf("an ordinary variable was masked: %s", got)
	}
	AddVariable("MY_GATEWAY")
	t.Cleanup(func() { addedNames.Store(nil) })
	known := Known(With(t.Context(), "the tenant's key", "planted-tenant-key"))
	for text, want := range map[string]string{
		"key=sk-planted-0123456789.":               "key=[secret: OPENAI_API_KEY].",
		"hunter2024 hunter2024":                    "[secret: PGPASSWORD] [secret: PGPASSWORD]",
		"postgres://app:p%40ssw0rd-planted@db/app": "postgres://app:[secret: DATABASE_URL]@db/app",
		"p@ssw0rd-planted":                         "[secret: DATABASE_URL]",
		"Bearer planted-otel-token for blue":       "Bearer [secret: OTEL_EXPORTER_OTLP_HEADERS] for blue",
		"planted-gateway-value":                    "[secret: MY_GATEWAY]",
		"planted-tenant-key":                       "[secret: the tenant's key]",
		"pk_planted_0123456789":                    "pk_planted_0123456789",
	} {
		if got := known.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMaskJSONAndErrors(t *testing.T) {
	const password = `planted"<pass>\word`
	known := Of([]string{"A_PASSWORD=" + password, "PIN_SECRET=123456789012"})
	data, _ := json.Marshal(map[string]string{"p": password})
	if got := string(known.MaskJSON(data)); got != `{"p":"[secret: A_PASSWORD]"}` {
		t.Errorf("got %s", got)
	}
	if got := known.MaskJSON([]byte(`{"n":123456789012}`)); !json.Valid(got) || strings.Contains(string(got), "1234") {
		t.Errorf("got %s", got)
	}
	err := known.MaskError(fmt.Errorf("%s: %w", password, io.EOF))
	if err.Error() != "[secret: A_PASSWORD]: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestIsFile(t *testing.T) {
	for _, name := range []string{".env", "api/.ENV.local", "prod.env", ".ssh/config", "keys/id_rsa", "home/.config/gh/hosts.yml", "credentials.json"} {
		if !IsFile(name) {
			t.Errorf("%s is not taken for a secret", name)
		}
	}
	for _, name := range []string{".env.example", ".env.local.template", "example.env", "id_rsa.pub", "credentials.go", "internal/secrets/files.go", "env.md"} {
		if IsFile(name) {
			t.Errorf("%s is taken for a secret", name)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	b.Setenv("OPENAI_API_KEY", "sk-planted-0123456789")
	text := strings.Repeat("an ordinary result of a tool ", 35)
	for b.Loop() {
		Known(b.Context()).Mask(text)
	}
}
