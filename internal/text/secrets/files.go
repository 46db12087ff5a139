package secrets

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// secretFiles are patterns for the names of files and folders that hold credentials.
	secretFiles = []string{
		".env", ".env.*", ".env-*", ".env~", "*.env", ".envrc", ".dev.vars",
		".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".git-credentials", ".vault-token", ".htpasswd",
		".aws", ".azure", ".ssh", ".kube", ".gnupg",
		"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.p12", "*.pfx", "*.jks", "*.ppk", "*.tfstate", "*.tfstate.*",
		".credentials.json", "credentials.json", "credentials.toml", "application_default_credentials.json", "client_secret*.json",
		"secrets.json", "secrets.toml", "secrets.yaml", "secrets.yml", "master.key",
	}
	// secretPaths are the ends of paths at which programs keep credentials under a common name.
	secretPaths = []string{
		".docker/config.json", ".config/gcloud", ".config/gh", ".config/synth", "application support/synth", "appdata/roaming/synth",
		".cargo/credentials", ".gem/credentials", ".config/git/credentials", ".terraform.d/credentials.tfrc.json", ".cache/huggingface/token",
		".config/anthropic", ".local/share/keyrings", "library/keychains",
	}
	// publicWords, as a part of a name, mark a template or a public key.
	publicWords = []string{"example", "sample", "template", "tmpl", "dist", "pub"}

	privateKey = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[A-Za-z-]+: .*)+[A-Za-z0-9+/]{20}`)
)

// IsFile reports whether a path, with slashes, is or lies in a file or folder whose name
// says that it holds credentials. A template such as .env.example does not.
func IsFile(name string) bool {
	name = strings.ToLower(name)
	for _, known := range secretPaths {
		if strings.Contains("/"+name+"/", "/"+known+"/") {
			return true
		}
	}
	for element := range strings.SplitSeq(name, "/") {
		if isSecretElement(element) {
			return true
		}
	}
	return false
}

func isSecretElement(name string) bool {
	matches := slices.ContainsFunc(secretFiles, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		matched, _ := path.Match(pattern, name) // the patterns are valid
		return matched
	})
	if !matches {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' })
	return !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(publicWords, word) })
}

// HomePaths returns the paths, from a home folder and with slashes, of the credentials
// that [IsFile] knows by more than their last name.
func HomePaths() []string { return slices.Clone(secretPaths) }

// HasPrivateKey reports whether data holds a private key in PEM form.
func HasPrivateKey(data []byte) bool { return privateKey.Match(data) }
