package adapter

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// sharedTransport keeps enough idle connections that thousands of concurrent
// runs do not dial again at every turn.
var sharedTransport = &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         dial,
	ForceAttemptHTTP2:   true,
	MaxIdleConnsPerHost: 16384,
	IdleConnTimeout:     90 * time.Second,
	TLSHandshakeTimeout: 10 * time.Second,
	// Half the default: each open stream holds one, and TLS has a buffer of its own beneath it.
	ReadBufferSize: 2048,
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: 30 * time.Second, KeepAlive: 30 * time.Second}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return wholeWriter{conn}, nil
}

// A wholeWriter sends a body that is in memory as it is, where net/http would copy it in pieces.
type wholeWriter struct{ net.Conn }

func (c wholeWriter) ReadFrom(r io.Reader) (int64, error) {
	if limited, ok := r.(*io.LimitedReader); ok {
		// The limit is the request's ContentLength, and net/http reports a body of another length.
		if body, ok := limited.R.(io.WriterTo); ok {
			return body.WriteTo(c.Conn)
		}
	}
	return io.Copy(c.Conn, r)
}

// A Doer sends an adapter's requests.
type Doer struct{ *http.Client }

// Client returns a copy of the user's client, or the default one. It follows no
// redirect, which would carry a key in a custom header to another host.
func Client(custom *http.Client) Doer {
	client := http.Client{Transport: sharedTransport}
	if custom != nil {
		client = *custom
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return Doer{&client}
}

// Do is [http.Client.Do] with less work.
func (d Doer) Do(req *http.Request) (*http.Response, error) {
	// This lets net/http take a new connection if the server had closed the idle one
	// that it chose, as llama.cpp does after every stream. The empty header is not sent.
	if _, set := req.Header["Idempotency-Key"]; !set {
		req.Header["Idempotency-Key"] = nil
	}
	if d.Transport != sharedTransport || req.URL.User != nil {
		return d.Client.Do(req)
	}
	return sharedTransport.RoundTrip(req)
}

// Post returns a Sender that posts below base with the given headers.
func Post(base *url.URL, header http.Header, do func(*http.Request) (*http.Response, error)) Sender {
	var last atomic.Pointer[requestTemplate] // a model posts to one path
	return func(ctx context.Context, path string, body []byte) (*http.Response, error) {
		template := last.Load()
		if template == nil || template.path != path {
			req, err := NewRequest(context.Background(), base, path, header, nil)
			if err != nil {
				return nil, err
			}
			template = &requestTemplate{path, req}
			last.Store(template)
		}
		return do(template.request(ctx, body))
	}
}

// A requestTemplate saves parsing the same address for each request.
type requestTemplate struct {
	path  string
	empty *http.Request
}

func (t *requestTemplate) request(ctx context.Context, body []byte) *http.Request {
	req := t.empty.WithContext(ctx)
	req.URL, req.Header = new(*req.URL), maps.Clone(req.Header)
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return req
}

// MergeHeaders returns the headers together. Where names repeat, the last wins.
func MergeHeaders(headers ...http.Header) http.Header {
	merged := http.Header{}
	for _, header := range headers {
		for name, values := range header {
			merged[http.CanonicalHeaderKey(name)] = slices.Clip(values)
		}
	}
	return merged
}

// KeyHeader returns the header that carries a key after a prefix such as "Bearer ", or nil if there is no key.
func KeyHeader(name, prefix, key string) http.Header {
	if key == "" {
		return nil
	}
	return http.Header{name: {prefix + key}}
}

// CustomHeaders reads a variable that holds one "Name: value" on each line, as vendors' SDKs do.
func CustomHeaders(variable string) http.Header {
	header := http.Header{}
	for line := range strings.Lines(os.Getenv(variable)) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	return header
}
