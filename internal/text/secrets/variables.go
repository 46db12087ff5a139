package secrets

import (
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
)

// ownNames are the secrets that Synth reads itself, besides those that end in _API_KEY.
var ownNames = []string{
	"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK",
	"AWS_CONTAINER_AUTHORIZATION_TOKEN", "AZURE_OPENAI_AD_TOKEN", "ANTHROPIC_AUTH_TOKEN",
	"OPENAI_ADMIN_KEY", "OPENAI_CUSTOM_HEADERS", "HF_TOKEN", "SYNTH_HOST_TOKEN", "SYNTH_WEBHOOK_SECRET", "SYNTH_STORE_KEY",
}

// secretEndings end the names of variables that hold secrets, as in GITHUB_TOKEN and PGPASSWORD.
var secretEndings = []string{
	"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "APIKEY", "AUTHORIZATION", "COOKIE",
	"_KEY", "_PASS", "_PWD", "_PAT", "_AUTH", "_KEY_BASE", "_CONNECTION_STRING",
}

// dataKeys are the words before _KEY in the names of keys that find data, and unlock nothing.
var dataKeys = []string{
	"PARTITION", "SORT", "RANGE", "SHARD", "SHARDING", "ROW", "FOREIGN", "UNIQUE", "INDEX", "LOOKUP", "CACHE", "ROUTING", "BINDING",
	"IDEMPOTENCY", "DEDUP", "DEDUPLICATION", "ORDERING", "GROUP", "OBJECT", "STATE", "LOCK", "QUEUE", "PROJECT", "ISSUE", "FLAG", "FEATURE",
}

// addedNames holds the names given to AddVariable. The slice is replaced, never changed.
var addedNames atomic.Pointer[[]string]

// AddVariable makes a variable count as one of Synth's own keys for the rest of the
// process. It is for a name that a setting such as api_key_env gives.
func AddVariable(name string) {
	for name != "" {
		old := addedNames.Load()
		var names []string
		if old != nil {
			names = *old
		}
		if slices.Contains(names, name) {
			return
		}
		names = append(slices.Clip(names), name)
		if addedNames.CompareAndSwap(old, &names) {
			return
		}
	}
}

// IsOwnKey reports whether a variable holds a key that Synth itself reads.
func IsOwnKey(name string) bool {
	if added := addedNames.Load(); added != nil && slices.Contains(*added, name) {
		return true
	}
	name = strings.ToUpper(name)
	return strings.HasSuffix(name, "_API_KEY") || slices.Contains(ownNames, name) ||
		strings.HasPrefix(name, "OTEL_") && strings.HasSuffix(name, "_HEADERS")
}

// IsSecretName reports whether the name of a variable, a header or a field says that it holds a secret.
func IsSecretName(name string) bool {
	if IsOwnKey(name) {
		return true
	}
	name = strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	if strings.Contains(name, "PUBLIC") || strings.Contains(name, "PUBLISHABLE") || strings.HasPrefix(name, "GIT_CONFIG_") {
		return false
	}
	if stem, isKey := strings.CutSuffix(name, "_KEY"); isKey && slices.Contains(dataKeys, stem[strings.LastIndexByte(stem, '_')+1:]) {
		return false
	}
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// InVariable reports whether a variable holds a secret: its name says so, or its value
// is an address with a password.
func InVariable(name, value string) bool { return len(secretParts(name, value)) > 0 }

// secretParts returns the pieces of a variable's value that are secret.
func secretParts(name, value string) []string {
	if !IsSecretName(name) {
		return passwordsIn(value)
	}
	parts := []string{value}
	if !strings.HasSuffix(strings.ToUpper(name), "_HEADERS") {
		return parts
	}
	// Headers are "name=value,name=value" with escapes, or a "Name: value" on each line.
	for header := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == '\n' }) {
		content := header[strings.IndexAny(header, "=:")+1:]
		if unescaped, err := url.PathUnescape(content); err == nil {
			content = unescaped
		}
		if words := strings.Fields(content); len(words) > 0 {
			parts = append(parts, words[len(words)-1]) // without a scheme such as Bearer
		}
	}
	return parts
}

// passwordsIn returns the password of an address as it is written there, and unescaped.
func passwordsIn(address string) []string {
	if !strings.Contains(address, "://") {
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	if password, _ := parsed.User.Password(); password != "" {
		_, escaped, _ := strings.Cut(parsed.User.String(), ":")
		return []string{password, escaped}
	}
	if password := parsed.Query().Get("password"); password != "" {
		return []string{password, url.QueryEscape(password)}
	}
	return nil
}
