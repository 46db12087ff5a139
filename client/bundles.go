package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// A Bundle is one deployed version.
type Bundle struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// Digest is the SHA-256 of its file, and Size that file's length.
	Digest   string    `json:"digest"`
	Size     int       `json:"size"`
	Deployed time.Time `json:"deployed"`
	By       string    `json:"by,omitempty"`
	// Current marks the version that new runs get.
	Current  bool            `json:"current"`
	Manifest json.RawMessage `json:"manifest"`
}

// A BundlePage holds versions, by name and version.
type BundlePage struct {
	Bundles []Bundle `json:"bundles"`
	Next    string   `json:"next,omitempty"`
}

// Deploy uploads a file from `synth package`, and makes it the current version.
// Other content under a version that exists is [synth.ErrConflict].
func (c *Client) Deploy(ctx context.Context, bundle io.Reader) (*Bundle, error) {
	return call[Bundle](ctx, c, http.MethodPost, "/v1/bundles", bundle)
}

// Bundles lists deployed versions.
func (c *Client) Bundles(ctx context.Context, q Query) (*BundlePage, error) {
	return call[BundlePage](ctx, c, http.MethodGet, "/v1/bundles"+q.encode(), nil)
}
