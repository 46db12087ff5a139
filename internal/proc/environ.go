package proc

import (
	"os"
	"slices"
	"strings"
)

var (
	secretNames = []string{
		"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
		"AWS_CONTAINER_AUTHORIZATION_TOKEN", "AZURE_OPENAI_AD_TOKEN", "ANTHROPIC_AUTH_TOKEN",
		"OPENAI_ADMIN_KEY", "HF_TOKEN", "SYNTH_STORE",
	}
	secretSuffix = "_API_KEY"
)

// Environ returns this process's environment without the keys that Synth reads.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		name = strings.ToUpper(name)
		return strings.HasSuffix(name, secretSuffix) || slices.Contains(secretNames, name)
	})
}
