// Package httpauth holds what talking to other people's programs takes: where
// credentials may go, how they stay out of errors, and which names are legal.
package httpauth

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// A Peer is an HTTP server, with the credentials that are for it alone.
type Peer struct {
	URL    string
	Header http.Header
	Token  string
	// Base is [http.DefaultTransport] if nil.
	Base http.RoundTripper
}

// Check reports an unusable address, or one that would expose credentials.
func (p Peer) Check(allowHTTP, signsIn bool) error {
	u, err := url.Parse(p.URL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("its URL must begin with https:// or http://")
	}
	addr, _ := netip.ParseAddr(u.Hostname())
	local := addr.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	if u.Scheme == "http" && !local && !allowHTTP && (signsIn || p.Token != "" || len(p.Header) > 0 || u.User != nil) {
		return errors.New("its credentials would travel unencrypted: use https, or allow HTTP")
	}
	return nil
}

// Owns reports whether a request goes to the peer, and not to a host that it named.
func (p Peer) Owns(req *http.Request) bool {
	u, err := url.Parse(p.URL)
	return err == nil && strings.EqualFold(u.Host, req.URL.Host) && (u.Scheme == req.URL.Scheme || req.URL.Scheme == "https")
}

// RoundTrip adds the credentials to requests that the peer owns.
func (p Peer) RoundTrip(req *http.Request) (*http.Response, error) {
	if p.Owns(req) {
		req = req.Clone(req.Context())
		for name, values := range p.Header {
			req.Header[http.CanonicalHeaderKey(name)] = values
		}
		if p.Token != "" {
			req.Header.Set("Authorization", "Bearer "+p.Token)
		}
	}
	if p.Base == nil {
		return deliver(http.DefaultTransport, req)
	}
	return deliver(p.Base, req)
}

// Redact removes the peer's credentials, and any further secrets, from text.
func (p Peer) Redact(text string, secrets ...string) string {
	secrets = append(secrets, p.Token)
	if u, err := url.Parse(p.URL); err == nil {
		password, _ := u.User.Password()
		secrets = append(secrets, u.RawQuery, password)
	}
	for _, values := range p.Header {
		for _, value := range values {
			secrets = append(secrets, value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	for _, secret := range secrets {
		if len(secret) >= 8 { // a shorter one is no key, and would garble the text
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}
