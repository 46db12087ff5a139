package settings

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/internal/text/pii"
)

// The runtime's variables. Deployed runtimes have them, so their names and forms are fixed.
const (
	AddrVar           = "AGENTCORE_ADDR"
	MemoryVar         = "AGENTCORE_MEMORY_ID"
	MemoryEndpointVar = "AGENTCORE_MEMORY_ENDPOINT"
	ModelVar          = "AGENTCORE_MODEL_ID"
	DiscoveryVar      = "AGENTCORE_DISCOVERY_URL"
	ClientsVar        = "AGENTCORE_ALLOWED_CLIENTS"
	AudienceVar       = "AGENTCORE_ALLOWED_AUDIENCE"
	SecretsVar        = "AGENTCORE_SECRETS"
	ServicesVar       = "AGENTCORE_SERVICES"
	GatewayVar        = "AGENTCORE_GATEWAY"
	// SpansVar holds the runtime's ARN if its spans go to CloudWatch.
	SpansVar = "AGENTCORE_SPANS_OF"
)

// FromVariables returns what a running container knows of its settings.
func FromVariables() *Settings {
	list := func(name string) []string {
		return strings.FieldsFunc(os.Getenv(name), func(r rune) bool { return r == ',' || r == ' ' })
	}
	return &Settings{
		ModelID: os.Getenv(ModelVar), Services: list(ServicesVar), Gateway: os.Getenv(GatewayVar),
		Auth: Auth{os.Getenv(DiscoveryVar), list(ClientsVar), list(AudienceVar)},
	}
}

// Variables returns the runtime's environment, and the names that were withheld from it.
func (s *Settings) Variables(region string) (env map[string]string, withheld []string) {
	env = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.Environment)) {
		if LooksSecret(name) {
			withheld = append(withheld, name)
		} else {
			env[name] = s.Environment[name]
		}
	}
	own := map[string]string{
		"AWS_REGION": cmp.Or(env["AWS_REGION"], region), MemoryVar: s.MemoryID, ModelVar: s.Model(region),
		DiscoveryVar: s.Auth.DiscoveryURL, ClientsVar: strings.Join(s.Auth.Clients, ","), AudienceVar: strings.Join(s.Auth.Audience, ","),
		ServicesVar: strings.Join(s.Services, ","), GatewayVar: s.Gateway,
	}
	if len(s.Secrets) > 0 {
		own[SecretsVar] = string(strictjson.Must(s.Secrets))
	}
	maps.DeleteFunc(own, func(_, value string) bool { return value == "" })
	maps.Copy(env, own)
	return env, withheld
}

func (s *Settings) checkVariables() error {
	const most, longest = 49, 5000 // AWS takes 50, and the deploy may add SpansVar
	legal := regexp.MustCompile(`^[A-Za-z_]\w{0,99}$`)
	for key, values := range map[string]map[string]string{"environment": s.Environment, "secrets": s.Secrets} {
		for name := range values {
			if !legal.MatchString(name) {
				return errorAt(s.At, key, "Use letters, digits and underscores.", "%.80q cannot be a variable's name", name)
			}
		}
	}
	env, _ := s.Variables(DefaultRegion)
	for name, value := range env {
		if len(value) > longest {
			return errorAt(s.At, "environment", "Put it in a file of the project.", "%s has more than %d characters", name, longest)
		}
	}
	if len(env) > most {
		return errorAt(s.At, "environment", "Put some in a file of the project.", "the runtime would have %d variables, and can have %d", len(env), most)
	}
	return nil
}

// LooksSecret reports whether a variable's name suggests a secret.
func LooksSecret(name string) bool {
	secret, _ := regexp.MatchString(`(?i)secret|passw|passphrase|credential|api_?key|(^|_)(key|pass|pwd)(_|$)|(key|token)$`, name)
	return secret
}

// The places where a secret is kept.
const (
	InSSM            = "ssm"
	InSecretsManager = "secretsmanager"
)

// SplitSecret reads ssm:NAME, secretsmanager:NAME, or the ARN of either.
func SplitSecret(reference string) (place, name string, ok bool) {
	place, name, _ = strings.Cut(strings.TrimSpace(reference), ":")
	if parts := strings.Split(reference, ":"); place == "arn" && len(parts) > 5 {
		place, name = parts[2], reference
	}
	place, name = yamlkeys.Fold(place), strings.TrimSpace(name)
	return place, name, name != "" && (place == InSSM || place == InSecretsManager)
}

// refuseCredentials looks at the text, comments too, before any message could quote it.
func refuseCredentials(text string) error {
	at := regexp.MustCompile(`(?i)(access.?key.?id|secret.?access.?key|session.?token)["']?[ \t]*[:=][ \t]*["']?[\w+/=]{8,}(["',}\s]|$)|://[^/\s:@]*:[^/\s@]+@`).FindStringIndex(text)
	for _, found := range pii.Find(text) {
		if at == nil && found.Kind == pii.Secret {
			at = []int{found.Start}
		}
	}
	if at == nil {
		return nil
	}
	return &yamlkeys.Error{
		Line: 1 + strings.Count(text[:at[0]], "\n"), Message: "this line holds a credential",
		Suggestion: "Remove it, and replace it if it was ever committed. Sign in through aws_profile, and name the agent's keys under secrets:.",
	}
}
