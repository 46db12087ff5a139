package dotenv

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// restricted are patterns for the variables that copy data to a further place, change
// how every connection is made, or make a program run code.
var restricted = []string{
	"SYNTH_TRACE_ENDPOINT", "OTEL_EXPORTER_*ENDPOINT", "OTEL_EXPORTER_*CERTIFICATE", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "SSL_CERT_*", "*_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "NODE_TLS_*",
	"PATH", "HOME", "XDG_*", "BASH_ENV", "BASH_FUNC_*", "SHELLOPTS", "ZDOTDIR", "LD_*", "DYLD_*", "BROWSER",
	"GIT_CONFIG*", "GIT_SSH*", "GIT_ASKPASS", "GIT_EXEC_PATH", "GIT_EXTERNAL_DIFF", "SSH_ASKPASS", "DOCKER_HOST", "CONTAINER_HOST",
	"NODE_OPTIONS", "NODE_PATH", "NPM_CONFIG_*", "PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP", "PIP_*INDEX*", "UV_*INDEX*",
	"PERL5OPT", "PERL5LIB", "RUBYOPT", "RUBYLIB", "JAVA_TOOL_OPTIONS",
	"GOFLAGS", "GOENV", "GOPROXY", "GOROOT", "GOTOOLCHAIN", "GOCACHEPROG", "CC", "CXX",
	"SYNTH_PYTHON", "VIRTUAL_ENV", "SYNTH_SOURCE", "SYNTH_AGENT_FILE", "SYNTH_HOST",
	"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_CONTAINER_*",
}

// NeedsTrust reports whether only a trusted file may set a variable, whatever its value.
func NeedsTrust(name string) bool {
	return slices.ContainsFunc(restricted, func(pattern string) bool { return matches(pattern, name) })
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, strings.ToUpper(name)) // the patterns are valid
	return matched
}

// A service is a server whose address a variable gives.
type service struct {
	// address is a pattern for that variable, and keys are those whose values are sent there.
	address string
	keys    []string
	// signsIn is set if credentials from outside the environment are sent there too.
	signsIn bool
}

var services = []service{
	{address: "ANTHROPIC_BASE_URL", keys: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "ANTHROPIC_FEDERATION_RULE_ID"}},
	{address: "OPENAI_BASE_URL", keys: []string{"OPENAI_API_KEY", "OPENAI_CUSTOM_HEADERS"}},
	{address: "AZURE_OPENAI_ENDPOINT", keys: []string{"AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN"}},
	{address: "GOOGLE_GEMINI_BASE_URL", keys: []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}},
	{address: "OLLAMA_BASE_URL", keys: []string{"OLLAMA_API_KEY"}},
	{address: "OLLAMA_HOST", keys: []string{"OLLAMA_API_KEY"}},
	{address: "VLLM_BASE_URL", keys: []string{"VLLM_API_KEY"}},
	{address: "HF_ENDPOINT", keys: []string{"HF_TOKEN"}},
	{address: "SYNTH_URL", keys: []string{"SYNTH_API_KEY"}},
	{address: "SYNTH_TEMPORAL", keys: []string{"TEMPORAL_API_KEY"}},
	{address: "PGHOST", keys: []string{"PGPASSWORD"}},
	{address: "GOOGLE_VERTEX_BASE_URL", signsIn: true},
	{address: "AWS_ENDPOINT_URL*", signsIn: true},
	{address: "AGENTCORE_MEMORY_ENDPOINT", signsIn: true},
}

// AddressRisk says why an untrusted file may not give a variable this value, or returns
// "". IsForeign reports whether a variable is set, and not by that file.
func AddressRisk(name, value string, isForeign func(name string) bool) string {
	if value == "" {
		return ""
	}
	if matches("SYNTH_STORE", name) && path.Clean(value) != ".synth/runs.db" {
		return "would move the store of your runs"
	}
	// These become a part of a host's name.
	if (matches("GOOGLE_CLOUD_LOCATION", name) || matches("*_REGION", name)) && strings.ContainsAny(value, "./:@#?") {
		return "is an address, not a region"
	}
	i := slices.IndexFunc(services, func(s service) bool { return matches(s.address, name) })
	if i < 0 {
		return ""
	}
	key := slices.IndexFunc(services[i].keys, isForeign)
	switch {
	case key >= 0:
		return "would receive your " + services[i].keys[key]
	case services[i].signsIn:
		return "would receive your cloud credentials"
	case !isLocal(value):
		return "would send your data to another machine"
	}
	return ""
}

// isLocal reports whether a URL, a HOST:PORT or the path of a socket is on this machine.
func isLocal(address string) bool {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || strings.Contains(parsed.Host, ",") || parsed.Query().Has("host") {
		return false
	}
	host := parsed.Hostname()
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return host == "" || strings.EqualFold(host, "localhost")
}
