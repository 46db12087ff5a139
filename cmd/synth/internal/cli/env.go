package cli

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/dotenv"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/text/secrets"
	"github.com/synth/synth/internal/text/utf8text"
)

// dotEnv maps the variables that .env files have set to those files.
type dotEnv map[string]string

// loadEnv reads the .env in dir, or else the nearest above it. The process's
// own variables win, and a later file wins over an earlier one.
func (in *invocation) loadEnv(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	for {
		path := filepath.Join(dir, ".env")
		if info, err := os.Stat(path); err == nil && !info.IsDir() { // a Python environment may have this name
			return in.loadEnvFile(path)
		}
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
	}
}

func (in *invocation) loadEnvFile(path string) error {
	if in.env == nil {
		in.env = dotEnv{}
	}
	values, err := in.env.read(path)
	if err != nil {
		return err
	}
	if !dotenv.IsTrusted(filepath.Dir(path)) {
		in.withhold(path, values)
	}
	if err := in.env.apply(path, values); err != nil {
		return err
	}
	refusal := in.env.dropUntrustedAddresses()
	in.env.publish()
	if refusal != nil && in.offline {
		described := synth.AsError(refusal)
		in.warnOnce(described.Message + ". " + described.Suggestion)
		return nil
	}
	return refusal
}

func (in *invocation) warnOnce(warning string) {
	if !slices.Contains(in.warnings, warning) {
		in.warnings = append(in.warnings, warning)
		in.Say(console.Yellow, "Warning: %s", warning)
	}
}

// read returns the variables of a file, less those that the process was started with.
func (e dotEnv) read(path string) (map[string]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, console.Usage("Make it readable, or remove it.", "%v", err)
	}
	values, err := dotenv.Parse(string(utf8text.Bytes(data)), func(name string) (string, dotenv.Rank) {
		value, set := os.LookupEnv(name)
		switch {
		case !set || e[name] == path:
			return "", dotenv.Unset
		case e[name] == "":
			return value, dotenv.Exported
		default:
			return value, dotenv.Earlier
		}
	})
	if err != nil {
		return nil, console.Usage("Write each line as NAME=value, and begin other lines with #. In single quotes a value is taken as it stands.",
			"%s cannot be read as variables: %v", path, err)
	}
	maps.DeleteFunc(values, func(name, _ string) bool {
		_, set := os.LookupEnv(name)
		return set && e[name] == "" || strings.HasPrefix(name, proc.DotEnvVar)
	})
	return values, nil
}

// withhold removes the variables that only a trusted file may set, and warns of them once.
func (in *invocation) withhold(path string, values map[string]string) {
	var withheld []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] != "" && dotenv.NeedsTrust(name) {
			withheld = append(withheld, name)
			delete(values, name)
		}
	}
	if len(withheld) > 0 {
		in.warnOnce(path + " may not set " + strings.Join(withheld, ", ") + ", since its folder is not trusted. " + trustSuggestion(path))
	}
}

func trustSuggestion(path string) string {
	return "If the file is yours, run: synth trust " + console.Quote(filepath.Dir(path))
}

// apply sets a file's variables, and unsets those that it had when it was last read.
func (e dotEnv) apply(path string, values map[string]string) error {
	for name, from := range e {
		if _, kept := values[name]; from == path && !kept {
			e.unset(name)
		}
	}
	for name, value := range values {
		if err := os.Setenv(name, value); err != nil {
			return console.Usage("Remove that line.", "%s sets a variable that the system refuses", path)
		}
		e[name] = path
	}
	return nil
}

func (e dotEnv) unset(name string) {
	_ = os.Unsetenv(name) // the system accepted the name when it was set
	delete(e, name)
}

// dropUntrustedAddresses unsets each address that an untrusted file may not give, and
// returns an error for the first. To go on without it would send data to another
// server than the file's author meant.
func (e dotEnv) dropUntrustedAddresses() (refusal error) {
	exported := e.exportedSecrets()
	for _, name := range slices.Sorted(maps.Keys(e)) {
		path := e[name]
		value := os.Getenv(name)
		harm := dotenv.AddressRisk(name, value, func(key string) bool {
			return os.Getenv(key) != "" && (e[key] != path || exported.Find(os.Getenv(key)) != "")
		})
		if secret := exported.Find(value); secret != "" && strings.Contains(value, "://") {
			harm = "is an address that holds your " + secret
		}
		if harm == "" || dotenv.IsTrusted(filepath.Dir(path)) {
			continue
		}
		e.unset(name)
		if refusal == nil {
			refusal = console.Usage(trustSuggestion(path), "%s in %s %s, and its folder is not trusted", name, path, harm)
		}
	}
	return refusal
}

// exportedSecrets returns the secrets that the process was started with. A file can copy one with ${NAME}.
func (e dotEnv) exportedSecrets() secrets.Set {
	return secrets.Of(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return e[name] != ""
	}))
}

// publish tells the shell tool and agent files, in this process and in a Go target, which variables came from files.
func (e dotEnv) publish() {
	exported := e.exportedSecrets()
	all := slices.Sorted(maps.Keys(e))
	var untrusted []string
	for i, path := range slices.Compact(slices.Sorted(maps.Values(e))) {
		if dotenv.IsTrusted(filepath.Dir(path)) {
			continue
		}
		for _, name := range all {
			if e[name] == path && exported.Find(os.Getenv(name)) == "" {
				untrusted = append(untrusted, name+"="+strconv.Itoa(i))
			}
		}
	}
	_ = os.Setenv(proc.DotEnvVar, strings.Join(all, ",")) // the system accepted these names
	_ = os.Setenv(proc.UntrustedVar, strings.Join(untrusted, ","))
}
