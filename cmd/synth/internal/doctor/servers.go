package doctor

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"strings"
	"time"
)

// A server is something that should be listening, if it is wanted.
type server struct {
	name, address string
	// port is for an address with neither a scheme nor a port.
	port   string
	wanted bool
	cure   string
}

func firstSet(variables ...string) string {
	for _, name := range variables {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			return value
		}
	}
	return ""
}

func ollama(ctx context.Context) []Finding {
	address := firstSet("OLLAMA_BASE_URL", "OLLAMA_HOST")
	return server{"Ollama", cmp.Or(address, "127.0.0.1"), "11434", address+firstSet("OLLAMA_MODEL") != "",
		"Start it with `ollama serve`, or set OLLAMA_BASE_URL to its address."}.check(ctx)
}

func vllm(ctx context.Context) []Finding {
	address := firstSet("VLLM_BASE_URL")
	return server{"vLLM", cmp.Or(address, "127.0.0.1"), "8000", address+firstSet("VLLM_MODEL") != "",
		"Start it with `vllm serve MODEL`, or set VLLM_BASE_URL to its address."}.check(ctx)
}

// compatible checks the servers that stand in for a hosted provider.
func compatible(ctx context.Context) (findings []Finding) {
	for _, variable := range []string{"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"} {
		if address := firstSet(variable); address != "" {
			findings = append(findings, server{"Base URL", address, "443", true, "Start that server, or correct " + variable + "."}.check(ctx)...)
		}
	}
	return findings
}

func traceEndpoint(ctx context.Context) []Finding {
	address := firstSet("SYNTH_TRACE_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT")
	if address == "" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return []Finding{{Name: "Traces", Status: Absent, Detail: "not exported; SYNTH_TRACE_ENDPOINT would name a collector"}}
	}
	return server{"Traces", address, "4318", true, "Start the collector, or correct SYNTH_TRACE_ENDPOINT or OTEL_EXPORTER_OTLP_ENDPOINT."}.check(ctx)
}

// check opens a connection and sends nothing. It shows only the host and port,
// since the rest of an address may hold a secret.
func (s server) check(ctx context.Context) []Finding {
	if !strings.Contains(s.address, "://") {
		s.address = "//" + s.address
	}
	parsed, err := url.Parse(s.address)
	if err != nil {
		return []Finding{{s.name, Fault, "its address is not a URL", s.cure}}
	}
	host := net.JoinHostPort(cmp.Or(parsed.Hostname(), "127.0.0.1"), cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme], s.port))
	conn, err := (&net.Dialer{Timeout: 2 * time.Second}).DialContext(ctx, "tcp", host)
	switch {
	case err == nil:
		conn.Close()
		return []Finding{{Name: s.name, Status: OK, Detail: "a server is listening at " + host}}
	case s.wanted:
		return []Finding{{s.name, Fault, host + " cannot be reached: " + cmp.Or(errors.Unwrap(err), err).Error(), s.cure}}
	}
	return []Finding{{Name: s.name, Status: Absent, Detail: "not running at " + host}}
}
