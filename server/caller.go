package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server/internal/webhook"
)

// This file is how a handler knows who is calling, and reaches that caller's data and no
// other: [Caller] and [Server.Store]. Only code that works for all tenants uses Server.shared.

// userLabel is the label that says whose a run or a thread is.
const userLabel = "user"

// An Identity says who is calling: the holder of a key, or whoever [Config.SignIn] names.
type Identity struct {
	// Name is a key's name, or a member of staff's. Runs and answers record it.
	Name string `json:"name,omitempty"`
	// Tenant is whose data the caller works on. It is "" for the default tenant.
	Tenant string `json:"tenant"`
	// User, if set, makes the caller an end user, who has only the runs and threads whose
	// label "user" is this. Without it the caller has all of the tenant's.
	User string `json:"user,omitempty"`
	// Labels are put on every run that the caller starts. A request cannot change them.
	Labels map[string]string `json:"labels,omitempty"`
	Scopes []Scope           `json:"scopes"`
	// Operator lets a caller who is not an end user work on any tenant, which the header
	// Synth-Tenant names, and sum the usage of all.
	Operator bool `json:"operator"`
}

type callerKey struct{}

// Caller returns who is behind a request's context. Its Name is empty on a server without keys.
func Caller(ctx context.Context) Identity {
	caller, _ := ctx.Value(callerKey{}).(Identity)
	return caller
}

// WithCaller returns a context in which methods such as [Server.Enqueue] and [Server.Store]
// act for a caller. Without it they act for the default tenant.
func WithCaller(ctx context.Context, caller Identity) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// asTenant returns the context of the server's own work for a tenant.
func asTenant(ctx context.Context, tenant string) context.Context {
	return WithCaller(ctx, Identity{Tenant: tenant})
}

// Store returns the view of the store that the [Caller] of ctx has: the tenant's, and for an
// end user only that user's runs and threads. Key-value data is the tenant's in either case.
func (s *Server) Store(ctx context.Context) journal.Store {
	caller := Caller(ctx)
	store := s.defaultTenant
	if caller.Tenant != "" {
		store = journal.Tenant(s.shared, caller.Tenant)
	}
	if caller.User != "" {
		return viewOfUser(store, caller.User)
	}
	return store
}

// runKey returns the name by which the driver and the hub know one of the caller's runs.
func runKey(ctx context.Context, runID string) string {
	return journal.JoinID(Caller(ctx).Tenant, runID)
}

// inCase returns the id of the run that a tool means when it calls the server. Each case of an eval has ids of its own.
func inCase(ctx context.Context, runID string) string {
	return record.IDInCase(synth.Info(ctx).Labels, runID)
}

// Require returns an error for [WriteError] unless the caller has a scope.
func (c Identity) Require(scope Scope) error {
	if scope == anyScope || slices.Contains(c.Scopes, scope) {
		return nil
	}
	return refuse(http.StatusForbidden, "auth", "Use a key or a sign-in that has it.", "the caller %q lacks the scope %q", c.person(), scope)
}

// person returns the name that an answer records.
func (c Identity) person() string { return cmp.Or(c.Name, c.User) }

// answerer returns the name that an answer records, given the name that the request claims.
// Only the main key, which belongs to a program, may speak for a person. Any key may pass on an eval's answer.
func (c Identity) answerer(claimed string) string {
	name := c.person()
	switch {
	case name == "", name == mainKey.Name && claimed != "":
		return claimed
	case c.User == "" && record.SignedByEval(claimed):
		return claimed + " (" + name + ")"
	}
	return name
}

// withinTenant returns a name that no other caller of the tenant has.
func (c Identity) withinTenant() string {
	if c.User == "" {
		return c.Name
	}
	return c.Name + "\x00" + c.User
}

// An audience says which callers a route is open to, if they have its scope.
type audience int

const (
	// owners are operators, and the default tenant's callers other than end users. A route
	// is closed to everyone else unless it says otherwise.
	owners audience = iota
	// tenants adds every tenant's callers other than end users. The handler must take all its data from [Server.Store].
	tenants
	// users adds end users. The handler must show nothing of the tenant's but runs and threads from [Server.Store].
	users
)

func (c Identity) requireAudience(open audience) error {
	switch {
	case c.User != "" && open < users:
		return refuse(http.StatusForbidden, "auth", "Call it with a key.", "this route is closed to end users")
	case c.Tenant != "" && !c.Operator && open < tenants:
		return refuse(http.StatusForbidden, "auth", "Call it with an operator's key.", "this route is closed to tenants")
	}
	return nil
}

// mayKnow returns what the caller is told of an error. A store's names the database, which is the operator's business.
func (c Identity) mayKnow(err error) error {
	if errors.Is(err, journal.ErrStore) && c.requireAudience(owners) != nil {
		return refuse(http.StatusServiceUnavailable, journal.ErrStore, "Try again later.", "the server's store has failed")
	}
	return err
}

// labelsFor returns the labels of a new run: those that were asked for, and those that say who the caller is.
func (s *Server) labelsFor(ctx context.Context, e *entry, threadID string, asked map[string]string) (map[string]string, error) {
	caller := Caller(ctx)
	fixed := maps.Clone(caller.Labels)
	if user := cmp.Or(caller.User, s.userOfThread(ctx, threadID)); user != "" {
		fixed = withLabel(fixed, userLabel, user)
	}
	for key, value := range asked {
		own, isFixed := fixed[key]
		refused := isFixed && own != value
		if !isFixed && caller.User != "" {
			var err error
			if refused, err = s.isReserved(ctx, e, key); err != nil {
				return nil, err
			}
		}
		if refused {
			return nil, refuse(http.StatusForbidden, "auth", "Leave it out.", "the caller may not set the label %.40q", key)
		}
		fixed = withLabel(fixed, key, value)
	}
	return fixed, nil
}

func withLabel(labels map[string]string, key, value string) map[string]string {
	if labels == nil {
		labels = map[string]string{}
	}
	labels[key] = value
	return labels
}

// userOfThread returns the end user whose thread it is, so that a run which staff add to it is that user's too.
func (s *Server) userOfThread(ctx context.Context, threadID string) string {
	if threadID == "" || s.cfg.SignIn == nil || Caller(ctx).User != "" {
		return ""
	}
	head, _ := s.Store(ctx).Head(ctx, conversation.ThreadPrefix+threadID) // a new thread has none, and storing the run reports any other fault
	return head.Labels[userLabel]
}

// isReserved reports whether a label has a meaning to Synth, so that an end user may not choose its value.
func (s *Server) isReserved(ctx context.Context, e *entry, key string) (bool, error) {
	switch {
	case key == noRetryLabel:
		return false, nil
	case key == "thread", key == "tenant", key == webhook.ForLabel, strings.HasPrefix(key, "synth."):
		return true, nil
	case slices.ContainsFunc(e.report.Quotas, func(q synth.Quota) bool { return q.Label == key }):
		return true, nil
	}
	budgets, err := synth.Budgets(ctx, s.Store(ctx))
	return slices.ContainsFunc(budgets, func(b synth.Budget) bool { return b.Label == key }), err
}

func (s *Server) callerRoutes() []route {
	return []route{{
		pattern: "GET /v1/me", scope: anyScope, audience: users, summary: "Say who is calling", response: Identity{},
		handle: func(w http.ResponseWriter, r *http.Request) error {
			writeJSON(w, http.StatusOK, Caller(r.Context()))
			return nil
		},
	}}
}
