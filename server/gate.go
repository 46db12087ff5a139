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

	"github.com/synth/synth/journal"
)

// A gate holds the keys, read afresh each second, and their rates.
type gate struct {
	mu   sync.Mutex
	read time.Time
	// keys maps hashes to keys. It is replaced, never changed.
	keys map[string]Key
	// locked stays set, so that revoking the last key does not open the server.
	locked bool
	rates  map[[3]string]*rate.Limiter
}

var mainKey = Key{Name: "api-key", Scopes: allScopes, Operator: true}

// localCaller is anyone who reaches a server that needs no key.
var localCaller = Identity{Scopes: allScopes, Operator: true}

// tenantHeader names the tenant that an operator works on.
const tenantHeader = "Synth-Tenant"

// maxRates bounds how many callers' rates are remembered.
const maxRates = 100_000

func (s *Server) keys(ctx context.Context) (_ map[string]Key, locked bool, _ error) {
	g := &s.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.read) > time.Second {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		entries, err := s.shared.Scan(ctx, keySpace, "", 0)
		if err != nil {
			return nil, true, err
		}
		if len(entries) == 0 && !g.locked {
			marks, err := s.shared.Scan(ctx, keyStateSpace, "", 1)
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
		g.locked = g.locked || len(g.keys) > 0 || s.cfg.SignIn != nil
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

// identify says who made a request: the holder of its key, or else whoever Config.SignIn names.
func (s *Server) identify(r *http.Request) (Identity, error) {
	keys, locked, err := s.keys(r.Context())
	key, known := keys[hashKey(secretOf(r))]
	switch {
	case err != nil:
		return Identity{}, err
	case !locked:
		return localCaller, nil
	case known:
		return Identity{Name: key.Name, Tenant: key.Tenant, Scopes: key.Scopes, Operator: key.Operator}, nil
	case s.cfg.SignIn != nil:
		return s.signIn(r)
	case len(keys) == 0:
		return Identity{}, refuse(http.StatusUnauthorized, "auth", "Make one with `synth keys create`. To do without keys, run `synth keys reset` and restart the server.",
			"every API key has been revoked")
	}
	return Identity{}, refuse(http.StatusUnauthorized, "auth", "Send it as Authorization: Bearer KEY.", "the request has no valid API key")
}

// signIn keeps the text of Config.SignIn's error for the log, since it is written for the operator.
func (s *Server) signIn(r *http.Request) (Identity, error) {
	caller, err := s.cfg.SignIn(r)
	if err != nil || caller.person() == "" || len(caller.Scopes) == 0 {
		s.log.Debug("a sign-in was refused", "error", err)
		return Identity{}, refuse(http.StatusUnauthorized, "auth", "Sign in, or send an API key.", "the request is not signed in")
	}
	caller.Operator = caller.Operator && caller.User == ""
	return caller, nil
}

// admit identifies a request's caller, and checks their rate and that the route is open to them.
func (s *Server) admit(r *http.Request, scope Scope, open audience) (Identity, error) {
	if scope == Public {
		return Identity{}, nil
	}
	caller, err := s.identify(r)
	if err != nil {
		return caller, err
	}
	if !s.gate.allow(caller, s.cfg.Limits.MaxRate) {
		return caller, refuse(http.StatusTooManyRequests, "rate_limit", "Slow down, or raise the server's limit.", "a caller may make %d requests a second", s.cfg.Limits.MaxRate)
	}
	if asked := r.Header.Get(tenantHeader); asked != "" && asked != caller.Tenant {
		if !caller.Operator {
			return caller, refuse(http.StatusForbidden, "auth", "Leave out the header "+tenantHeader+".", "only an operator may name another tenant")
		}
		caller.Tenant = asked
	}
	return caller, cmp.Or(journal.CheckTenant(caller.Tenant), caller.requireAudience(open), caller.Require(scope))
}

func (g *gate) allow(caller Identity, perSecond int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	who := [3]string{caller.Tenant, caller.Name, caller.User}
	if g.rates[who] == nil {
		if g.rates == nil || len(g.rates) >= maxRates {
			g.rates = map[[3]string]*rate.Limiter{}
		}
		g.rates[who] = rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)
	}
	return g.rates[who].Allow()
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
		if s.cfg.SignIn != nil { // a sign-in may be a cookie
			w.Header().Set("Access-Control-Allow-Credentials", "true")
		}
	} else if page, err := url.Parse(origin); origin != "" && (err != nil || !strings.EqualFold(page.Host, r.Host)) {
		return refuse(http.StatusForbidden, "auth", "Allow it with --allow-origin.", "pages from %.100q may not call this server", origin)
	}
	return nil
}
