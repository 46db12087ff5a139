package adapter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/synth/synth/llm"
)

// A Sender makes one request, and returns a response of any status.
type Sender func(ctx context.Context, path string, body []byte) (*http.Response, error)

// An Endpoint is a provider's server and the means to reach it.
type Endpoint struct {
	Provider string
	// URL is the base URL. It is nil until [Endpoint.SetURL] succeeds.
	URL  *url.URL
	Send Sender
	// Secrets are removed from errors.
	Secrets []string
	// Advice replaces the general suggestion for a kind of error.
	Advice map[llm.ErrorKind]string
	// Fault is the first fault of the configuration, which every call returns.
	Fault error
}

// Ready returns the fault of the configuration, if there is one.
func (e *Endpoint) Ready() error {
	if e.Fault == nil {
		return nil
	}
	return e.explain(context.Background(), e.Fault)
}

// Fail records a fault of the configuration, unless there is an earlier one.
func (e *Endpoint) Fail(message, suggestion string) {
	if e.Fault == nil {
		e.Fault = ConfigError(message, suggestion)
	}
}

// SetURL sets the base URL, and reports whether it is usable.
func (e *Endpoint) SetURL(base string) bool {
	u, err := url.Parse(strings.TrimSpace(base))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		// The text is not repeated, as it may hold a password.
		e.Fail("the base URL is not an http or https address", "Write it in full, such as http://127.0.0.1:8000/v1.")
		return false
	}
	if password, ok := u.User.Password(); ok {
		e.Secrets = append(e.Secrets, password)
	}
	e.URL = u
	return true
}

// Protect keeps a key and the values of headers out of errors, and off plain HTTP
// beyond this machine.
func (e *Endpoint) Protect(key string, header http.Header, allowHTTP bool) {
	if key != "" {
		e.Secrets = append(e.Secrets, key)
	}
	for name, values := range header {
		if containsAny(strings.ToLower(name), "auth", "key", "token", "secret", "cookie") {
			for _, value := range values {
				e.Secrets = append(e.Secrets, strings.TrimPrefix(value, "Bearer "))
			}
		}
	}
	if len(e.Secrets) > 0 {
		e.RequireTLS(allowHTTP)
	}
}

// RequireTLS refuses an endpoint that credentials would reach unencrypted over a network.
func (e *Endpoint) RequireTLS(allowHTTP bool) {
	if e.URL.Scheme == "http" && !allowHTTP && !e.Loopback() {
		e.Fail("a key would travel unencrypted to "+e.URL.Host,
			"Use an https address or, on a network that you trust, set allow_http (AllowHTTP in Go).")
	}
}

// Loopback reports whether the endpoint is on this machine.
func (e *Endpoint) Loopback() bool {
	host := e.URL.Hostname()
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

// At reports whether the endpoint is on the host and port of base.
func (e *Endpoint) At(base string) bool {
	u, err := url.Parse(strings.TrimSpace(base))
	return err == nil && strings.EqualFold(u.Host, e.URL.Host)
}

// NewRequest returns a POST of a JSON body to path, which is already escaped, below base.
func NewRequest(ctx context.Context, base *url.URL, path string, header http.Header, body []byte) (*http.Request, error) {
	root := *base
	root.RawQuery, root.Fragment = "", ""
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(root.String(), "/")+"/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.URL.RawQuery = strings.Trim(req.URL.RawQuery+"&"+base.RawQuery, "&")
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Synth")
	for name, values := range header {
		req.Header[http.CanonicalHeaderKey(name)] = values
	}
	return req, nil
}

// post returns a successful response, or the error that another stands for.
func (e *Endpoint) post(ctx context.Context, path string, body []byte) (*http.Response, error) {
	resp, err := e.Send(ctx, path, body)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusMultipleChoices {
		return resp, nil
	}
	return nil, Classify(resp.StatusCode, resp.Header, Peek(resp))
}

// explain completes an error for the user: it names the provider, adds a
// suggestion and removes secrets.
func (e *Endpoint) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var out llm.Error
	if known, ok := errors.AsType[*llm.Error](err); ok {
		out = *known
	} else {
		out = e.connectionError(err)
	}
	out.Provider = e.Provider
	if out.Suggestion == "" {
		out.Suggestion = e.Advice[out.Kind]
	}
	if out.Suggestion == "" {
		out.Suggestion = suggestions[out.Kind]
	}
	for _, secret := range e.Secrets {
		if len(secret) >= shortestSecret {
			out.Message = strings.ReplaceAll(out.Message, secret, "[redacted]")
		}
	}
	// Cut only now, or part of a secret could stay.
	if len(out.Message) > longestMessage {
		out.Message = out.Message[:longestMessage] + "…"
	}
	out.Message = strings.ToValidUTF8(out.Message, "")
	return &out
}

const (
	shortestSecret = 4 // removing a placeholder such as "x" would garble the message
	longestMessage = 2000
)

func (e *Endpoint) connectionError(err error) llm.Error {
	// A url.Error repeats the address, whose query may hold a key.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	server := "the server"
	if e.URL != nil {
		server = e.URL.Host
	}
	return llm.Error{Kind: llm.ErrConnection, Message: fmt.Sprintf("the connection to %s failed: %v", server, err), Retry: true}
}

// Redact removes from an error response a secret that was not known in advance.
func Redact(resp *http.Response, secret string) {
	if text := Peek(resp); secret != "" {
		resp.Body = io.NopCloser(strings.NewReader(strings.ReplaceAll(text, secret, "[redacted]")))
	}
}

// Peek returns the text of an error response, and leaves it to be read again.
func Peek(resp *http.Response) string {
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20)) // the status alone will do
	_ = resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(text))
	return string(text)
}
