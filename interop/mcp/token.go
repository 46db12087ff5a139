package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/oauth2"

	"github.com/synth/synth/internal/codec/strictjson"
)

// A keptToken is a token source that writes each new token to a file, with what it takes to refresh it.
type keptToken struct {
	Resource string         `json:"resource"`
	Config   *oauth2.Config `json:"config"`
	Current  *oauth2.Token  `json:"token"`

	path, saved string
	source      oauth2.TokenSource
}

func keepToken(ctx context.Context, path string, kept *keptToken) oauth2.TokenSource {
	kept.path, kept.source = path, kept.Config.TokenSource(ctx, kept.Current)
	return kept
}

// loadToken returns nil unless the file holds a token for this server.
func loadToken(ctx context.Context, path, resource string) oauth2.TokenSource {
	var kept keptToken
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &kept) != nil || kept.Resource != resource || kept.Config == nil || kept.Current == nil {
		return nil
	}
	kept.saved = kept.Current.AccessToken
	return keepToken(ctx, path, &kept)
}

func (k *keptToken) Token() (*oauth2.Token, error) {
	token, err := k.source.Token()
	if err != nil || k.path == "" || token.AccessToken == k.saved {
		return token, err
	}
	k.Current = token
	if err = k.save(); err == nil {
		k.saved = token.AccessToken
	}
	return token, err
}

func (k *keptToken) save() error {
	if err := os.MkdirAll(filepath.Dir(k.path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(k.path), "token-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(strictjson.Must(k))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), k.path)
}
