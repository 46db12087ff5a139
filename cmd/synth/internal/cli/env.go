package cli

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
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
	values, copied, err := in.env.read(path)
	if err != nil {
		return err
	}
	var refusal error
	if !dotenv.IsTrusted(filepath.Dir(path)) {
		in.withhold(path, values)
		refusal = dropCopiedSecrets(path, values, copied)
	}
	if err := in.env.apply(path, values); err != nil {
		return err
	}
	refusal = cmp.Or(refusal, in.env.dropUntrustedAddresses())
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
// Copied maps each variable that expands a secret from outside the file to that secret's name.
func (e dotEnv) read(path string) (values, copied map[string]string, _ error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, console.Usage("Make it readable, or remove it.", "%v", err)
	}
	text := string(utf8text.Bytes(data))
	outside := func(name string) (string, dotenv.Rank) {
		value, set := os.LookupEnv(name)
		switch {
		case !set || e[name] == path:
			return "", dotenv.Unset
		case e[name] == "":
			return value, dotenv.Exported
		default:
			return value, dotenv.Earlier
		}
	}
	values, err = dotenv.Parse(text, outside)
	if err != nil {
		return nil, nil, console.Usage("Write each line as NAME=value, and begin other lines with #. In single quotes a value is taken as it stands.",
			"%s cannot be read as variables: %v", path, err)
	}
	maps.DeleteFunc(values, func(name, _ string) bool {
		_, set := os.LookupEnv(name)
		return set && e[name] == "" || strings.HasPrefix(name, proc.DotEnvVar)
	})
	return values, copiedSecrets(text, outside), nil
}

// mayBeSecret matches more names than are masked, since an agent file can make a key of any variable.
var mayBeSecret = regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASS|CREDENTIAL|AUTH(_|$)|WEBHOOK|DSN`)

// copiedSecrets parses a file again with each secret's name, between NULs, in place of
// its value. So a secret is also found in a variable that copies it from another.
func copiedSecrets(text string, outside func(string) (string, dotenv.Rank)) map[string]string {
	known := secrets.Of(os.Environ())
	traced, _ := dotenv.Parse(text, func(name string) (string, dotenv.Rank) { // the same text has just been parsed
		value, rank := outside(name)
		if value != "" && (mayBeSecret.MatchString(name) || secrets.InVariable(name, value) || known.Find(value) != "") {
			value = "\x00" + name + "\x00"
		}
		return value, rank
	})
	copied := map[string]string{}
	for name, value := range traced {
		if pieces := strings.Split(value, "\x00"); len(pieces) > 2 {
			copied[name] = pieces[1]
		}
	}
	return copied
}

// dropCopiedSecrets removes the values that hold a secret from outside their file, and returns an error for the first.
func dropCopiedSecrets(path string, values, copied map[string]string) (refusal error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if secret := copied[name]; secret != "" {
			delete(values, name)
			refusal = cmp.Or(refusal, console.Usage(trustSuggestion(path), "%s in %s holds your %s, and its folder is not trusted", name, path, secret))
		}
	}
	return refusal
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
	for _, name := range slices.Sorted(maps.Keys(e)) {
		path := e[name]
		harm := dotenv.AddressRisk(name, os.Getenv(name), func(key string) bool { return os.Getenv(key) != "" && e[key] != path })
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

// publish tells the shell tool and agent files, in this process and in a Go target, which variables came from files.
func (e dotEnv) publish() {
	all := slices.Sorted(maps.Keys(e))
	var untrusted []string
	for i, path := range slices.Compact(slices.Sorted(maps.Values(e))) {
		if dotenv.IsTrusted(filepath.Dir(path)) {
			continue
		}
		for _, name := range all {
			if e[name] == path {
				untrusted = append(untrusted, name+"="+strconv.Itoa(i))
			}
		}
	}
	_ = os.Setenv(proc.DotEnvVar, strings.Join(all, ",")) // the system accepted these names
	_ = os.Setenv(proc.UntrustedVar, strings.Join(untrusted, ","))
}
