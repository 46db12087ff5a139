package provider

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"unicode"

	awsconfig "github.com/aws/aws-sdk-go-v2/config"

	"github.com/synth/synth/provider/internal/adapter"
)

// A Route says which provider a configuration leads to, and why.
type Route struct {
	// Provider is the provider's name, such as "anthropic".
	Provider string `json:"provider"`
	// Name is the model's name, or empty for the provider's default model.
	Name string `json:"name,omitempty"`
	// Reason says why this provider was chosen.
	Reason string `json:"reason"`
	// Skipped says why "auto" passed over each provider before this one.
	Skipped []string `json:"skipped,omitempty"`
}

// String returns the route on one line.
func (r Route) String() string {
	line := strings.TrimSuffix(r.Provider+"/"+r.Name, "/") + ", because " + r.Reason
	if len(r.Skipped) > 0 {
		line += " (passed over " + strings.Join(r.Skipped, "; ") + ")"
	}
	return line
}

// Route returns the provider that [New] would use. It reads environment variables and AWS's
// configuration files. It makes no request, not even to a cloud's metadata service.
func (c Config) Route() (Route, error) {
	switch name := strings.TrimSpace(c.Model); {
	case name == "direct" || name == "test":
		return Route{Provider: name, Reason: "it is named"}, nil
	case name != "" && name != "auto":
		prefix, name, err := c.split()
		return Route{Provider: prefix, Name: name, Reason: "it is named"}, err
	case c.BaseURL != "":
		return Route{Provider: "openai-chat", Reason: "a base URL is given"}, nil
	case c.APIKey != "":
		return Route{}, adapter.ConfigError("a key is given, but no model", "Name the model, so that the key goes only to its own provider.")
	}
	return c.auto()
}

const defaultPriority = "anthropic, bedrock, openai, gemini, vllm, ollama"

// detectors report whether a provider is configured, and what shows it or is missing.
var detectors = map[string]func() (string, bool){
	"anthropic": func() (string, bool) {
		return anySet("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "ANTHROPIC_FEDERATION_RULE_ID")
	},
	"bedrock": detectBedrock,
	"openai":  func() (string, bool) { return anySet("OPENAI_API_KEY") },
	"gemini":  detectGemini,
	"vllm":    func() (string, bool) { return anySet("VLLM_MODEL") },
	"ollama":  func() (string, bool) { return anySet("OLLAMA_MODEL") },
	"local":   func() (string, bool) { return "it is in the priority list, and needs no key", true },
}

func (c Config) auto() (Route, error) {
	list := cmp.Or(strings.Join(c.Priority, ","), strings.TrimSpace(os.Getenv("SYNTH_PROVIDERS")), defaultPriority)
	priority := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	for _, name := range priority {
		if detectors[name] == nil {
			return Route{}, adapter.ConfigError(fmt.Sprintf("the priority list names %q, which auto cannot choose", name),
				"In SYNTH_PROVIDERS or Priority, list some of "+defaultPriority+", local.")
		}
	}
	var skipped []string
	for _, name := range priority {
		why, configured := detectors[name]()
		if configured {
			return Route{Provider: name, Reason: why, Skipped: skipped}, nil
		}
		skipped = append(skipped, name+": "+why)
	}
	return Route{Skipped: skipped}, adapter.ConfigError("no model is named and no provider is configured ("+strings.Join(skipped, "; ")+")",
		"Set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY in the environment or in a .env file, or name a model such as local/small.")
}

func anySet(variables ...string) (string, bool) {
	for _, variable := range variables {
		if strings.TrimSpace(os.Getenv(variable)) != "" {
			return variable + " is set", true
		}
	}
	return variables[0] + " is not set", false
}

func detectGemini() (string, bool) {
	if vertex, _ := strconv.ParseBool(cmp.Or(os.Getenv("GOOGLE_GENAI_USE_ENTERPRISE"), os.Getenv("GOOGLE_GENAI_USE_VERTEXAI"))); vertex {
		if why, ok := anySet("GOOGLE_CLOUD_PROJECT"); ok {
			return why + " for Vertex AI", true
		}
	}
	return anySet("GOOGLE_API_KEY", "GEMINI_API_KEY")
}

// detectBedrock looks for a source of credentials without using it. An instance's
// own role leaves no trace in variables or files, so it does not count.
func detectBedrock() (string, bool) {
	env, err := awsconfig.NewEnvConfig()
	if err != nil {
		return "AWS's variables cannot be read: " + err.Error(), false
	}
	name := cmp.Or(env.SharedConfigProfile, awsconfig.DefaultSharedConfigProfile)
	// A profile that is missing or broken is one without credentials.
	profile, _ := awsconfig.LoadSharedConfigProfile(context.Background(), name, func(o *awsconfig.LoadSharedConfigOptions) {
		o.ConfigFiles = []string{cmp.Or(env.SharedConfigFile, awsconfig.DefaultSharedConfigFilename())}
		o.CredentialsFiles = []string{cmp.Or(env.SharedCredentialsFile, awsconfig.DefaultSharedCredentialsFilename())}
	})
	why, found := anySet("AWS_BEARER_TOKEN_BEDROCK", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI")
	switch {
	case found:
	case env.Credentials.HasKeys():
		why = "AWS_ACCESS_KEY_ID is set"
	case profile.Credentials.HasKeys() || cmp.Or(profile.RoleARN, profile.CredentialProcess, profile.SSOSessionName, profile.SSOStartURL, profile.LoginSession) != "":
		why = fmt.Sprintf("the AWS profile %q has credentials", name)
	default:
		return "there are no AWS credentials", false
	}
	if cmp.Or(env.Region, profile.Region) == "" {
		return why + ", but no AWS region is set", false
	}
	return why, true
}
