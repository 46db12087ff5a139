package proc

import (
	"os"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/secrets"
)

// DotEnvVar lists, with commas, the variables that the synth command took from .env
// files. It is a variable itself so that a Go target, which is a child process, knows them too.
const DotEnvVar = "SYNTH_DOTENV"

// Environ returns the environment for a program that the user chose: this process's,
// without the keys that Synth reads.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return secrets.IsOwnKey(name) || strings.EqualFold(name, "SYNTH_STORE") || name == DotEnvVar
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
