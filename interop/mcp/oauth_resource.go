package mcp

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// This file serves authorization servers that refuse the parameter "resource" of RFC 8707.
// It is never left out unasked: a token that names no server may be good for others too,
// and a hostile server could then use it there.

// withoutResource returns a transport that takes the parameter out of the forms that it posts.
func withoutResource(next http.RoundTripper) http.RoundTripper {
	next = cmp.Or(next, http.DefaultTransport)
	return roundTripFunc(func(req *http.Request) (*http.Response, error) {
		if req.Body == nil || req.Header.Get("Content-Type") != "application/x-www-form-urlencoded" {
			return next.RoundTrip(req)
		}
		defer req.Body.Close()
		req = req.Clone(req.Context())
		if err := req.ParseForm(); err != nil {
			return nil, err
		}
		req.PostForm.Del("resource")
		form := req.PostForm.Encode()
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(form)), nil }
		req.Body, req.ContentLength = io.NopCloser(strings.NewReader(form)), int64(len(form))
		return next.RoundTrip(req)
	})
}

// signInAddress returns where the person is sent.
func (s *signIn) signInAddress(start url.URL) string {
	if s.OmitResource {
		query := start.Query()
		query.Del("resource")
		start.RawQuery = query.Encode()
	}
	return start.String()
}

// explain adds the cure to an error that may be a refusal of the parameter.
func (s *signIn) explain(err error) error {
	said := strings.ToLower(err.Error())
	if !s.OmitResource && (strings.Contains(said, "invalid_target") || strings.Contains(said, "resource") && strings.Contains(said, "parameter")) {
		return fmt.Errorf(`%w (if the server does not take the parameter "resource", set omit_resource, or OAuth.OmitResource in Go)`, err)
	}
	return err
}
