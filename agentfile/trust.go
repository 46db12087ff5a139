package agentfile

import (
	"os"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/text/secrets"
)

// referencedIn returns the names of the variables that texts refer to.
func referencedIn(texts ...string) []string {
	var names []string
	for _, text := range texts {
		for _, match := range variable.FindAllStringSubmatch(strings.ReplaceAll(text, "${env:", "${"), -1) {
			names = append(names, match[1])
		}
	}
	return names
}

// credentialVariables returns the variables that hold a server's credentials: the one that
// a key such as token_env names, and those in its headers. It has them masked in the
// results of tools, and kept from the programs that Synth starts.
func credentialVariables(named string, headers map[string]string) []string {
	names := []string{named}
	for header, value := range headers {
		for _, name := range referencedIn(value) {
			if secrets.IsSecretName(header) || secrets.IsSecretName(name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		secrets.AddVariable(name)
	}
	return names
}

// checkDestination refuses an address that an untrusted .env file has a part in, if
// credentials from elsewhere would be sent to it.
func checkDestination(address string, credentials []string) error {
	inAddress := referencedIn(address)
	for _, name := range inAddress {
		if secrets.IsSecretName(name) {
			credentials = append(slices.Clip(credentials), name)
		}
	}
	for _, part := range inAddress {
		source := proc.UntrustedSource(part)
		for _, name := range credentials {
			if source != "" && os.Getenv(name) != "" && proc.UntrustedSource(name) != source {
				return fault.New(fault.Config, "agent file", "If that file is yours, run `synth trust` in its folder.",
					"%s would be sent to an address that a .env file gives in %s", name, part)
			}
		}
	}
	return nil
}
