package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/journal"
)

const (
	versionSpace = "synth/bundles"        // NAME@VERSION: a client.Bundle
	currentSpace = "synth/bundle-current" // NAME: its version
	contentSpace = "synth/bundle-content" // DIGEST/N: a piece of the file
	pieceBytes   = 8 << 20

	// bundleTarget, with NAME@VERSION after it, is the target that a bundle's runs record.
	bundleTarget = "bundle:"
)

func (s *Server) bundleRoutes() []route {
	return []route{
		{pattern: "POST /v1/bundles", scope: Deploy, audience: tenants, summary: "Deploy a bundle", request: mediaType("application/gzip"), response: client.Bundle{}, handle: s.deploy, maxBody: s.cfg.Limits.MaxBundle},
		listing("GET /v1/bundles", tenants, "List deployed versions", s.listBundles, "agent"),
	}
}

func (s *Server) deploy(w http.ResponseWriter, r *http.Request) error {
	if s.cfg.Containers == nil {
		return refuse(http.StatusForbidden, synth.ErrConfig, "Set server.Config.Containers.", "this server runs no bundles")
	}
	data, err := readBody(w, r)
	if err != nil {
		return err
	}
	m, err := bundle.Read(data)
	if err != nil {
		return err
	}
	if s.own(m.Name) != nil {
		return refuse(http.StatusConflict, synth.ErrConflict, "Give the bundle another name.", "the server has an agent of its own named %q", m.Name)
	}
	b := client.Bundle{
		Name: m.Name, Version: m.Version, Digest: fmt.Sprintf("%x", sha256.Sum256(data)), Size: len(data),
		Deployed: time.Now().UTC(), By: Caller(r.Context()).Name, Manifest: strictjson.Must(m),
	}
	stored, err := s.addVersion(r.Context(), b, data)
	if err != nil {
		return err
	}
	if stored.Digest != b.Digest {
		return refuse(http.StatusConflict, synth.ErrConflict, "Deploy it as a new version.", "%s %s is already deployed with other content, and versions never change", b.Name, b.Version)
	}
	if err := s.Store(r.Context()).Put(r.Context(), currentSpace, b.Name, []byte(b.Version)); err != nil {
		return err
	}
	if err := s.noteSchedules(r.Context()); err != nil {
		return err
	}
	s.log.Info("deployed", "bundle", b.Name, "version", b.Version, "key", b.By)
	stored.Current = true
	writeJSON(w, http.StatusOK, stored)
	return nil
}

// addVersion stores a version unless there is one of its name, and returns the one that stands.
func (s *Server) addVersion(ctx context.Context, b client.Bundle, data []byte) (stored client.Bundle, _ error) {
	id := b.Name + "@" + b.Version
	if _, err := s.Store(ctx).Get(ctx, versionSpace, id); errors.Is(err, journal.ErrNotFound) {
		for i, piece := range slices.Collect(slices.Chunk(data, pieceBytes)) {
			if err := s.Store(ctx).Put(ctx, contentSpace, fmt.Sprint(b.Digest, "/", i), piece); err != nil {
				return stored, err
			}
		}
		if err := s.Store(ctx).Add(ctx, versionSpace, id, strictjson.Must(b)); err != nil && !errors.Is(err, journal.ErrConflict) {
			return stored, err
		}
	}
	value, err := s.Store(ctx).Get(ctx, versionSpace, id)
	if err == nil {
		err = json.Unmarshal(value, &stored)
	}
	return stored, err
}

func (s *Server) listBundles(r *http.Request, q listQuery) (client.BundlePage, error) {
	page, prefix := client.BundlePage{Bundles: []client.Bundle{}}, ""
	if q.Name != "" {
		prefix = q.Name + "@"
	}
	entries, err := s.Store(r.Context()).Scan(r.Context(), versionSpace, max(q.BeforeID, prefix), q.Limit+1)
	for i, e := range entries {
		if !strings.HasPrefix(e.Key, prefix) {
			break
		}
		if i == q.Limit {
			page.Next = cursorAt(time.Unix(0, 0), entries[i-1].Key)
			break
		}
		var b client.Bundle
		if err := json.Unmarshal(e.Value, &b); err != nil {
			return page, err
		}
		current, err := s.Store(r.Context()).Get(r.Context(), currentSpace, b.Name)
		if err != nil && !errors.Is(err, journal.ErrNotFound) {
			return page, err
		}
		b.Current = string(current) == b.Version
		page.Bundles = append(page.Bundles, b)
	}
	return page, err
}

// A version is a deployed bundle. It never changes, so it is read once.
type version struct {
	client.Bundle
	manifest bundle.Manifest
}

func (s *Server) version(ctx context.Context, id string) (*version, error) {
	qualified := journal.JoinID(Caller(ctx).Tenant, id)
	if v, ok := s.versions.Load(qualified); ok {
		return v.(*version), nil
	}
	v := new(version)
	value, err := s.Store(ctx).Get(ctx, versionSpace, id)
	if err == nil {
		err = json.Unmarshal(value, &v.Bundle)
	}
	if err == nil {
		err = json.Unmarshal(v.Manifest, &v.manifest)
	}
	if err != nil {
		return nil, err
	}
	s.versions.Store(qualified, v)
	return v, nil
}

func (s *Server) content(ctx context.Context, v *version) ([]byte, error) {
	var pieces [][]byte
	for i := 0; i*pieceBytes < v.Size; i++ {
		piece, err := s.Store(ctx).Get(ctx, contentSpace, fmt.Sprint(v.Digest, "/", i))
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece)
	}
	return bytes.Join(pieces, nil), nil
}

// bundled returns the entry for BUNDLE[@VERSION][/ENTRYPOINT], or nil.
func (s *Server) bundled(ctx context.Context, name string) (*entry, error) {
	if s.cfg.Containers == nil || name == "" {
		return nil, nil
	}
	id, entrypoint, _ := strings.Cut(name, "/")
	var err error
	if !strings.Contains(id, "@") {
		var current []byte
		current, err = s.Store(ctx).Get(ctx, currentSpace, id)
		id += "@" + string(current)
	}
	var v *version
	if err == nil {
		v, err = s.version(ctx, id)
	}
	if errors.Is(err, journal.ErrNotFound) || errors.Is(err, journal.ErrLimit) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, report := range v.manifest.Entrypoints {
		if entrypoint == "" || entrypoint == report.Name {
			return &entry{runner: &contained{s, v, report}, report: report, origin: synth.Origin{Target: bundleTarget + id}}, nil
		}
	}
	return nil, nil
}

// bundledAgents describes the current versions' entrypoints, under the names that run them.
func (s *Server) bundledAgents(ctx context.Context) (reports []*flow.Report, _ error) {
	if s.cfg.Containers == nil {
		return nil, nil
	}
	current, err := s.Store(ctx).Scan(ctx, currentSpace, "", 0)
	for _, e := range current {
		v, err := s.version(ctx, e.Key+"@"+string(e.Value))
		if err != nil {
			return nil, err
		}
		for i, report := range v.manifest.Entrypoints {
			renamed := *report
			renamed.Name = e.Key
			if i > 0 {
				renamed.Name += "/" + report.Name
			}
			reports = append(reports, &renamed)
		}
	}
	return reports, err
}
