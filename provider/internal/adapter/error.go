package adapter

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
)

var suggestions = map[llm.ErrorKind]string{
	llm.ErrAuth:            "Check the API key, and that it may use this model.",
	llm.ErrRateLimit:       "Wait and try again, send fewer requests at once, or add a fallback model.",
	llm.ErrOverloaded:      "Try again shortly, or add a fallback model.",
	llm.ErrContextOverflow: "Shorten the input, lower the context limit so that history is compacted, or choose a model with a larger window.",
	llm.ErrNotFound:        "Check the model's name and the base URL.",
	llm.ErrBadRequest:      "Check the settings, tools and files against what this model supports.",
	llm.ErrServer:          "Try again shortly, or add a fallback model.",
	llm.ErrConnection:      "Check that the server is running and that the base URL is right.",
}

// UseResponses is the suggestion for a request that OpenAI's Chat Completions API does not take.
const UseResponses = "Write openai/ in place of openai-chat/ to use the Responses API (Model in place of Chat in Go), or set the effort to none if the model allows it."

// ConfigError returns a fault that was found before any request.
func ConfigError(message, suggestion string) error {
	return &llm.Error{Kind: llm.ErrConfig, Message: message, Suggestion: suggestion}
}

// CutOff returns the error of a stream that ended before its reply did.
func CutOff() error {
	return &llm.Error{Kind: llm.ErrConnection, Message: "the stream ended before the reply was complete", Retry: true,
		Suggestion: "Try again. If it keeps happening, look for a proxy that closes long responses."}
}

// BadGeneration returns the error of a reply that the provider itself found malformed.
func BadGeneration(detail string) error {
	return &llm.Error{Kind: llm.ErrServer, Message: "the model wrote a malformed reply: " + strings.TrimSpace(detail), Retry: true,
		Suggestion: "Try again. If it keeps happening, simplify the tools' schemas or choose another model."}
}

// Unreadable returns the error of a successful response that is not in the API's format.
func Unreadable(text string) error {
	return &llm.Error{Kind: llm.ErrServer, Message: "the response is not in this API's format: " + text,
		Suggestion: "Check that the base URL is that of the API, and that the provider's name matches the server."}
}

// Unsupported returns the error for a file that an API cannot take.
func Unsupported(file llm.Part) error {
	what := cmp.Or(file.MediaType, string(file.Kind))
	if file.URL != "" {
		what += " by URL"
	}
	return &llm.Error{Kind: llm.ErrBadRequest, Message: strings.TrimSpace("this API cannot take " + what + " " + file.Name),
		Suggestion: "Send the file's bytes in a format that the model reads, or choose another provider."}
}

// statusOfCode gives a status to errors that come inside a stream, and overrules
// the status where the code says more.
var statusOfCode = map[string]int{
	"authentication_error": 401, "invalid_api_key": 401, "api_key_invalid": 401, "permission_error": 403,
	"accessdeniedexception": 403, "not_found_error": 404, "model_not_found": 404, "resourcenotfoundexception": 404,
	"rate_limit_error": 429, "rate_limit_exceeded": 429, "insufficient_quota": 429, "throttlingexception": 429,
	"billing_error": 402, "overloaded_error": 529, "server_is_overloaded": 529, "serviceunavailableexception": 503,
	"modelnotreadyexception": 503, "modelstreamerrorexception": 500, "validationexception": 400, "invalid_prompt": 400,
}

var overflowWording = []string{
	"context_length_exceeded", "exceed_context_size", "maximum context length", "context window", "context length",
	"context size", "prompt is too long", "prompt too long", "input is too long", "input tokens exceeded",
	"exceeds the maximum number of tokens", "too many input tokens", "maximum prompt length", "exceed context limit",
	"too much media",
}

// spentWording marks an account that has no credit or quota left, which no prompt retry cures.
var spentWording = []string{
	"insufficient_quota", "billing_hard_limit_reached", "credit_balance_exhausted", "spend_limit", "usage_limit_exceeded",
	"usage_limit_reached", "credit balance is too low", "api usage limits", "too many tokens per day",
}

// Classify turns an error response into an error. A status of 0 stands for an
// error inside a stream. The envelopes of the providers are alike enough, and
// are passed on by enough gateways, that one reader serves them all.
func Classify(status int, header http.Header, body string) *llm.Error {
	detail, message := envelope(body)
	awsType, _, _ := strings.Cut(header.Get("X-Amzn-Errortype"), ":")
	codes := []string{detail.Get("code").String(), detail.Get("details.#(reason).reason").Str, awsType, detail.Get("type").Str,
		detail.Get("details.error_code").Str}
	meant := cmp.Or(status, int(detail.Get("status_code").Int()), int(detail.Get("code").Int()))
	for _, code := range codes {
		if known, ok := statusOfCode[strings.ToLower(code)]; ok {
			meant = known
			break
		}
	}
	said := strings.ToLower(message + " " + strings.Join(codes, " "))
	if meant == 0 && strings.Contains(said, "invalid_request") {
		meant = http.StatusBadRequest
	}

	err := &llm.Error{Status: status, Message: cmp.Or(message, http.StatusText(status), "the provider reported an error")}
	if field := detail.Get("param").Str; !strings.Contains(message, field) {
		err.Message += " (field " + field + ")"
	}
	if status != 0 {
		err.Message += fmt.Sprintf(" (HTTP %d)", status)
	}
	err.Kind, err.Retry = kindOf(meant)
	switch {
	case meant == http.StatusPaymentRequired || containsAny(said, spentWording...):
		err.Kind, err.Retry, err.Suggestion = llm.ErrRateLimit, false, "The account has no credit or quota left: check its plan, billing and spend limits."
	case strings.Contains(detail.Get("details.#.violations.#.quotaId").Raw, "PerDay"):
		err.Kind, err.Retry, err.Suggestion = llm.ErrRateLimit, false, "The daily quota is spent: wait until it is renewed, raise it, or add a fallback model."
	case err.Kind == llm.ErrRateLimit || err.Kind == llm.ErrAuth:
	case containsAny(said, overflowWording...) || meant == http.StatusRequestEntityTooLarge:
		err.Kind, err.Retry = llm.ErrContextOverflow, false
	case strings.Contains(said, "--jinja"):
		err.Kind, err.Retry, err.Suggestion = llm.ErrBadRequest, false, "Start llama-server with --jinja to use tools."
	case strings.Contains(said, "tool_use_failed"):
		err.Retry = true // a bad generation, not a bad request
	case strings.Contains(said, "model identifier is invalid"):
		err.Kind = llm.ErrNotFound
	case strings.Contains(said, "inference profile"):
		err.Suggestion = "Put an inference profile's prefix before the model's id, such as us., eu. or global."
	case strings.Contains(said, "/v1/responses"):
		err.Suggestion = UseResponses
	case err.Kind == llm.ErrBadRequest && containsAny(said, "temperature", "effort"):
		err.Suggestion = "Remove that setting, or name the model's family (family; Family in Go) so that settings are fitted to it."
	case status >= 300 && status < 400:
		err.Suggestion = "The server redirects, and a key is not sent on. Set the base URL to the final address."
	}
	if header.Get("X-Should-Retry") == "false" {
		err.Retry = false
	}
	if err.Retry {
		err.RetryAfter = retryAfter(header, detail)
	}
	return err
}

// envelope finds the object that describes an error, and its message.
func envelope(body string) (detail gjson.Result, message string) {
	if !gjson.Valid(body) {
		return detail, strings.Join(strings.Fields(body), " ")
	}
	detail = gjson.Parse(body)
	if detail.IsArray() {
		detail = detail.Get("0")
	}
	if inner := detail.Get("error"); inner.IsObject() {
		detail = inner
	}
	for _, key := range []string{"message", "Message", "error", "detail"} {
		if message = detail.Get(key).String(); message != "" {
			break
		}
	}
	if upstream := detail.Get("metadata.raw").Str; upstream != "" {
		message += ": " + upstream
	}
	return detail, cmp.Or(message, strings.TrimSpace(body))
}

func kindOf(status int) (kind llm.ErrorKind, retry bool) {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return llm.ErrAuth, false
	case http.StatusNotFound:
		return llm.ErrNotFound, false
	case http.StatusTooManyRequests:
		return llm.ErrRateLimit, true
	case http.StatusServiceUnavailable, 529:
		return llm.ErrOverloaded, true
	case http.StatusRequestTimeout, http.StatusConflict:
		return llm.ErrServer, true
	}
	if status >= 300 && status < 500 {
		return llm.ErrBadRequest, false
	}
	return llm.ErrServer, status != http.StatusNotImplemented
}

func retryAfter(header http.Header, detail gjson.Result) time.Duration {
	const longest = 365 * 24 * time.Hour // keeps an absurd number from overflowing
	number := func(text string, unit time.Duration) time.Duration {
		if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 {
			return time.Duration(min(n*float64(unit), float64(longest)))
		}
		return 0
	}
	if when, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(when))
	}
	return cmp.Or(
		number(header.Get("Retry-After-Ms"), time.Millisecond),
		number(header.Get("Retry-After"), time.Second),
		number(strings.TrimSuffix(detail.Get("details.#(retryDelay).retryDelay").Str, "s"), time.Second))
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}
