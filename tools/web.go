package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/synth/synth"
)

// Web says where http_request and web_fetch may go. The zero value allows HTTPS
// to public addresses.
type Web struct {
	// AllowHTTP allows addresses without TLS.
	AllowHTTP bool
	// AllowPrivate allows loopback, private and link-local addresses. Only then
	// are HTTP_PROXY and HTTPS_PROXY used, since a proxy hides where a name leads.
	AllowPrivate bool

	network *network
}

const (
	maxDownload  = 5 << 20
	maxRedirects = 10
	webTimeout   = time.Minute
)

type webClient struct {
	Web
	client *http.Client
}

func newWebClient(w Web) webClient {
	n := *cmp.Or(w.network, new(systemNetwork()))
	transport := &http.Transport{DialContext: n.dialPublic, ForceAttemptHTTP2: true, DisableKeepAlives: true}
	if w.AllowPrivate {
		transport.DialContext, transport.Proxy = n.dial, http.ProxyFromEnvironment
	}
	return webClient{w, &http.Client{
		Transport: transport,
		Timeout:   webTimeout,
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return errors.New("too many redirects")
			}
			// Any header that the model set may be a credential for the first host.
			if req.URL.Host != via[0].URL.Host {
				maps.DeleteFunc(req.Header, func(name string, _ []string) bool {
					return name != "User-Agent" && name != "Accept" && name != "Content-Type"
				})
			}
			return w.checkScheme(req.URL)
		},
	}}
}

func (w Web) checkScheme(u *url.URL) error {
	if u.Scheme == "https" || u.Scheme == "http" && w.AllowHTTP {
		return nil
	}
	return fmt.Errorf("%s is not allowed; give an address that starts with https://", u.Redacted())
}

type requestArgs struct {
	URL     string   `json:"url" jsonschema:"the address"`
	Method  string   `json:"method,omitempty" jsonschema:"the method" enum:"GET,HEAD,POST,PUT,PATCH,DELETE,OPTIONS" default:"GET"`
	Headers []string `json:"headers,omitempty" jsonschema:"headers, each as Name: value"`
	Body    string   `json:"body,omitempty" jsonschema:"the request's body"`
}

// A download is a response that has been read.
type download struct {
	*http.Response
	data []byte
	cut  bool
	// unfollowed says why the response is a redirect that the permissions stopped.
	unfollowed string
}

func (c webClient) do(ctx context.Context, g *gate, a requestArgs) (*download, error) {
	req, err := http.NewRequestWithContext(ctx, a.Method, strings.TrimSpace(a.URL), strings.NewReader(a.Body))
	if err != nil {
		return nil, err
	}
	if err := c.checkScheme(req.URL); err != nil {
		return nil, err
	}
	for _, header := range a.Headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			return nil, errors.New("a header has no colon; write each as Name: value")
		}
		req.Header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	req.Header.Set("User-Agent", cmp.Or(req.UserAgent(), "Synth"))
	var unfollowed string
	client := *c.client
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		unfollowed = g.redirect(via[0].URL, next.URL)
		if unfollowed != "" {
			return http.ErrUseLastResponse
		}
		return c.client.CheckRedirect(next, via)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxDownload+1))
	if err != nil {
		return nil, fmt.Errorf("the response (%s) broke off: %w", resp.Status, err)
	}
	end := min(len(data), maxDownload)
	for end < len(data) && end > maxDownload-utf8.UTFMax && !utf8.RuneStart(data[end]) {
		end-- // cut between characters
	}
	return &download{resp, data[:end], len(data) > maxDownload, unfollowed}, nil
}

// text returns the body as UTF-8, or a note if it is not text.
func (d *download) text() (text string, ok bool) {
	contentType := d.Header.Get("Content-Type")
	if !strings.HasPrefix(http.DetectContentType(d.data), "text/") {
		return fmt.Sprintf("[binary content: %s, %d bytes]", cmp.Or(contentType, "unknown type"), len(d.data)), false
	}
	encoding, _, declared := charset.DetermineEncoding(d.data, contentType)
	// The library reads only the first kilobyte, so it takes UTF-8 that begins as ASCII for Windows-1252.
	if !declared && utf8.Valid(d.data) {
		return string(d.data), true
	}
	decoded, _ := encoding.NewDecoder().Bytes(d.data) // decoders replace bad input, and do not fail
	return strings.ToValidUTF8(string(decoded), "\uFFFD"), true
}

const cutNote = "\n[Only the first 5 MB were downloaded.]"

func httpRequestTool(k Kit) synth.Tool {
	return synth.NewTool("http_request", "Send an HTTP request, and show the response's status, headers and body.",
		newWebClient(k.Web).request, synth.Write)
}

func (c webClient) request(ctx context.Context, a requestArgs) (string, error) {
	var sent atomic.Bool
	g := workspace{}.newGate(ctx, "http_request", a)
	d, err := c.do(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }}), g, a)
	if err != nil {
		if sent.Load() && !slices.Contains([]string{"", "GET", "HEAD", "OPTIONS"}, a.Method) {
			return "", fmt.Errorf("%w: %w", synth.ErrInDoubt, err)
		}
		return "", err
	}
	var out strings.Builder
	fmt.Fprintln(&out, "HTTP", d.Status)
	for _, name := range slices.Sorted(maps.Keys(d.Header)) {
		if name != "Set-Cookie" { // a credential, which would be stored in the journal
			fmt.Fprintf(&out, "%s: %s\n", name, strings.Join(d.Header[name], ", "))
		}
	}
	body, _ := d.text()
	out.WriteString("\n" + body)
	if d.cut {
		out.WriteString(cutNote)
	}
	if d.unfollowed != "" {
		out.WriteString("\n[" + d.unfollowed + "]")
	}
	return out.String(), nil
}
