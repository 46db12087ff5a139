package doctor

import (
	"context"
	"encoding/json"
	"go/version"
	"os"
	"os/exec"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/tools"
)

const oldestGo = "go1.26"

func toolchain(ctx context.Context) []Finding {
	const cure = "Go targets need it: see https://go.dev/dl. Agent files do not."
	out, err := exec.CommandContext(ctx, "go", "env", "GOVERSION").Output()
	found, _, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	switch {
	case err != nil:
		return []Finding{{"Go", Warning, "it cannot be run: " + err.Error(), cure}}
	case version.IsValid(found) && version.Compare(found, oldestGo) < 0:
		return []Finding{{"Go", Warning, found + " is older than " + oldestGo, cure}}
	}
	return []Finding{{Name: "Go", Status: OK, Detail: found}}
}

var keyVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	"AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AZURE_OPENAI_API_KEY", "DEEPSEEK_API_KEY", "GROQ_API_KEY",
	"MISTRAL_API_KEY", "OPENROUTER_API_KEY", "XAI_API_KEY", "OLLAMA_API_KEY", "VLLM_API_KEY", "SYNTH_API_KEY",
}

func keys(context.Context) (findings []Finding) {
	for _, name := range keyVariables {
		switch value := strings.TrimSpace(os.Getenv(name)); {
		case value == "":
		case strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }):
			findings = append(findings, Finding{"Key", Fault, name + " holds a space, a quote or a character that no key has", "Copy the key again, with nothing around it."})
		default:
			findings = append(findings, Finding{Name: "Key", Status: OK, Detail: name + " is set"})
		}
	}
	if findings == nil {
		return []Finding{{Name: "Key", Status: Absent, Detail: "no provider's key is set"}}
	}
	return findings
}

func route(context.Context) []Finding {
	const name = "Model auto"
	route, err := provider.Config{}.Route()
	if err != nil && route.Skipped != nil {
		return []Finding{{name, Warning, "no provider is configured", synth.AsError(err).Suggestion}}
	}
	if err == nil && route.Provider != "local" {
		_, err = provider.New(provider.Config{})
	}
	return Outcome(name, route.String(), err, "See docs/providers.md.")
}

// sandbox runs an empty command as the shell tool would.
func sandbox(ctx context.Context) []Finding {
	kit, err := tools.Kit{Shell: &tools.Shell{Sandbox: true}}.Only("shell")
	if err == nil {
		_, err = kit.Tools[0].Run(ctx, json.RawMessage(`{"command": ":"}`))
	}
	findings := Outcome("Sandbox", "bubblewrap can confine the shell tool", err, "It needs Linux and bubblewrap.")
	if found := &findings[0]; err != nil { // few agents ask for it
		found.Status, found.Detail = Warning, found.Detail[strings.Index(found.Detail, ": ")+1:]
		found.Detail = "unavailable: " + strings.TrimSpace(found.Detail)
	}
	return findings
}
