package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A gate holds the keys, read afresh each second, and their rates.
type gate struct {
	mu   sync.Mutex
	read time.Time
	// keys maps hashes to keys. It is replaced, never changed.
	keys map[string]Key
	// locked stays set, so that revoking the last key does not open the server.
	locked bool
	rates  sync.Map
}

var mainKey = Key{Name: "api-key", Scopes: allScopes}

type callerKey struct{}

// Caller returns the key behind a request's context. Its Name is empty on a server without keys.
func Caller(ctx context.Context) Key {
	key, _ := ctx.Value(callerKey{}).(Key)
	return key
}

// Require returns an error for [WriteError] unless the key has a scope.
func (k Key) Require(scope Scope) error {
	if scope == anyScope || slices.Contains(k.Scopes, scope) {
		return nil
	}
	return refuse(http.StatusForbidden, "auth", "Use a key that has it.", "the key %q lacks the scope %q", k.Name, scope)
}

func (s *Server) keys(ctx context.Context) (_ map[string]Key, locked bool, _ error) {
	g := &s.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.read) > time.Second {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		entries, err := s.store.Scan(ctx, keySpace, "", 0)
		if err != nil {
			return nil, true, err
		}
		if len(entries) == 0 && !g.locked {
			marks, err := s.store.Scan(ctx, keyStateSpace, "", 1)
			if err != nil {
				return nil, true, err
			}
			g.locked = len(marks) > 0
		}
		g.keys, g.read = map[string]Key{}, time.Now()
		for _, e := range entries {
			var key Key
			_ = json.Unmarshal(e.Value, &key) // a damaged key has no scopes
			g.keys[e.Key] = key
		}
		if s.cfg.APIKey != "" {
			g.keys[hashKey(s.cfg.APIKey)] = mainKey
		}
		g.locked = g.locked || len(g.keys) > 0
	}
	return g.keys, g.locked, nil
}

func (s *Server) locked(ctx context.Context) (bool, error) {
	_, locked, err := s.keys(ctx)
	return locked, err
}

func secretOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return cmp.Or(r.Header.Get("X-AgentGuard-Key"), r.Header.Get("X-Api-Key"))
}

// admit checks a request's key, scope and rate.
func (s *Server) admit(r *http.Request, scope Scope) (Key, error) {
	if scope == Public {
		return Key{}, nil
	}
	keys, locked, err := s.keys(r.Context())
	if err != nil {
		return Key{}, err
	}
	key, known := keys[hashKey(secretOf(r))]
	if !locked {
		key = Key{Scopes: allScopes}
	} else if len(keys) == 0 {
		return key, refuse(http.StatusUnauthorized, "auth", "Make one with `synth keys create`. To do without keys, run `synth keys reset` and restart the server.",
			"every API key has been revoked")
	} else if !known {
		return key, refuse(http.StatusUnauthorized, "auth", "Send it as Authorization: Bearer KEY.", "the request has no valid API key")
	}
	limiter, ok := s.gate.rates.Load(key.Name)
	if !ok {
		limiter, _ = s.gate.rates.LoadOrStore(key.Name, rate.NewLimiter(rate.Limit(s.cfg.Limits.MaxRate), 2*s.cfg.Limits.MaxRate))
	}
	if !limiter.(*rate.Limiter).Allow() {
		return key, refuse(http.StatusTooManyRequests, "rate_limit", "Slow down, or raise the server's limit.", "a key may make %d requests a second", s.cfg.Limits.MaxRate)
	}
	return key, key.Require(scope)
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

func withoutPort(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		return host
	}
	return hostPort
}

// checkSource keeps a web page from driving the server, directly or by pointing its
// own name at this machine.
func (s *Server) checkSource(w http.ResponseWriter, r *http.Request) error {
	if r.URL.Path == "/healthz" {
		return nil
	}
	locked, err := s.locked(r.Context())
	if err != nil {
		return err
	}
	protected, host := locked || s.cfg.Trusted, withoutPort(r.Host)
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); !protected && err == nil && !peer.Addr().IsLoopback() {
		return refuse(http.StatusForbidden, "auth", "Give the server a key.", "without a key the server answers only its own machine")
	}
	listed := slices.ContainsFunc(s.cfg.AllowHosts, func(h string) bool { return strings.EqualFold(withoutPort(h), host) })
	if !listed && !isLoopback(host) && (!protected || len(s.cfg.AllowHosts) > 0) {
		return refuse(http.StatusForbidden, "auth", "Allow it with --allow-host.", "the server does not answer to the name %.100q", host)
	}
	origin := r.Header.Get("Origin")
	if slices.Contains(s.cfg.AllowOrigins, origin) && origin != "" {
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Expose-Headers", runIDHeader)
		w.Header().Add("Vary", "Origin")
	} else if page, err := url.Parse(origin); origin != "" && (err != nil || !strings.EqualFold(page.Host, r.Host)) {
		return refuse(http.StatusForbidden, "auth", "Allow it with --allow-origin.", "pages from %.100q may not call this server", origin)
	}
	return nil
}
