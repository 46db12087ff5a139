package proc

import (
	"os"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/secrets"
)

// DotEnvVar lists, with commas, the variables that the synth command took from .env files,
// and UntrustedVar those whose folder the user has not trusted, as NAME=SOURCE. The lists
// are variables themselves so that a Go target, which is a child process, has them too.
const (
	DotEnvVar    = "SYNTH_DOTENV"
	UntrustedVar = "SYNTH_DOTENV_UNTRUSTED"
)

// UntrustedSource returns a number for the .env file that set a variable, if the user has
// not trusted that file, and otherwise "".
func UntrustedSource(name string) string {
	for entry := range strings.SplitSeq(os.Getenv(UntrustedVar), ",") {
		if source, found := strings.CutPrefix(entry, name+"="); found {
			return source
		}
	}
	return ""
}

// Environ returns the environment for a program that the user chose: this process's,
// without the keys that Synth reads.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return secrets.IsOwnKey(name) || strings.EqualFold(name, "SYNTH_STORE") || strings.HasPrefix(name, DotEnvVar)
	})
}

// ModelEnviron returns the environment for a command that a model chose: [Environ]
// without any secret, and without anything from a .env file.
func ModelEnviron() []string {
	fromFile := strings.Split(os.Getenv(DotEnvVar), ",")
	return slices.DeleteFunc(Environ(), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return secrets.InVariable(name, value) || slices.Contains(fromFile, name)
	})
}
