package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// A Bundle describes one deployed version of a packaged agent.
type Bundle struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Digest is the SHA-256 of the bundle's file, and Size is that file's length in bytes.
	Digest   string    `json:"digest"`
	Size     int       `json:"size"`
	Deployed time.Time `json:"deployed"`
	By       string    `json:"by,omitempty"`
	// Current marks the version that new runs get.
	Current  bool            `json:"current"`
	Manifest json.RawMessage `json:"manifest"`
}

// A BundlePage is one page of deployed bundles, sorted by name and version. Next is the cursor of
// the following page.
type BundlePage struct {
	Bundles []Bundle `json:"bundles"`
	Next    string   `json:"next,omitempty"`
}

// Deploy uploads a file that `synth package` made, and makes it the bundle's current version. If
// that version already exists with different content, the error is [synth.ErrConflict].
func (c *Client) Deploy(ctx context.Context, bundle io.Reader) (*Bundle, error) {
	return call[Bundle](ctx, c, http.MethodPost, "/v1/bundles", bundle)
}

// Bundles returns a page of the deployed versions of bundles.
func (c *Client) Bundles(ctx context.Context, q Query) (*BundlePage, error) {
	return call[BundlePage](ctx, c, http.MethodGet, "/v1/bundles"+q.encode(), nil)
}
