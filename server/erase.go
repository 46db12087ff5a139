package server

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/synth/synth/client"
	"github.com/synth/synth/erase"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

func (s *Server) eraseRoutes() []route {
	return []route{
		{pattern: "DELETE /v1/runs/{id}", scope: Run, audience: users, summary: "Delete a run", response: erase.Report{}, handle: s.deleteRun},
		{pattern: "DELETE /v1/threads/{id}", scope: Run, audience: users, summary: "Delete a conversation with its runs and notes", response: erase.Report{}, handle: s.deleteThread},
		{pattern: "POST /v1/erase", scope: Erase, audience: users, summary: "Erase a person or, for an operator, a tenant", request: client.EraseRequest{}, response: client.Erased{}, handle: s.erase},
	}
}

// wholeTenant returns the view of the caller's tenant, even for an end user. What goes with a
// user's run, such as a webhook's delivery, is not in the user's own view.
func (s *Server) wholeTenant(ctx context.Context) journal.Store {
	return s.Store(asTenant(ctx, Caller(ctx).Tenant))
}

func (s *Server) deleteRun(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	if _, err := s.runHead(ctx, id); err != nil {
		return err
	}
	if err := mayDelete(Caller(ctx)); err != nil {
		return err
	}
	report, err := erase.Run(ctx, s.wholeTenant(ctx), id)
	if err == nil {
		writeJSON(w, http.StatusOK, report)
	}
	return err
}

func (s *Server) deleteThread(w http.ResponseWriter, r *http.Request) error {
	ctx, id := r.Context(), r.PathValue("id")
	if Caller(ctx).User != "" {
		if _, err := (memory.Threads{Store: s.Store(ctx)}).Get(ctx, id); err != nil {
			return err
		}
	}
	if err := mayDelete(Caller(ctx)); err != nil {
		return err
	}
	report, err := erase.Thread(ctx, s.wholeTenant(ctx), id)
	if err == nil {
		writeJSON(w, http.StatusOK, report)
	}
	return err
}

// mayDelete refuses an end user without the scope erase. A run is the record of what was
// paid or approved, and once it is gone its id would start the same work again.
func mayDelete(caller Identity) error {
	if caller.User == "" {
		return nil
	}
	return caller.Require(Erase)
}

func (s *Server) erase(w http.ResponseWriter, r *http.Request) error {
	var req client.EraseRequest
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	ctx, caller := r.Context(), Caller(r.Context())
	names := req.Label+req.Value != "" || len(req.Scopes) > 0
	var erased client.Erased
	var err error
	switch {
	case names == (req.Tenant != ""):
		return badRequest(`Send {"label": "user", "value": ID}, or {"tenant": NAME}. For a person of another tenant, set the header `+tenantHeader+".",
			"the request must name either a person or a tenant")
	case req.Tenant != "" && !caller.Operator:
		return refuse(http.StatusForbidden, "auth", "Call it with an operator's key.", "only an operator may erase a tenant")
	case req.Tenant != "":
		erased, err = s.eraseTenant(ctx, req.Tenant)
	case caller.User != "" && (req.Label != userLabel || req.Value != caller.User || len(req.Scopes) > 0):
		return refuse(http.StatusForbidden, "auth", `Send {"label": "user", "value": ID} with your own id.`, "an end user may erase only themselves")
	default:
		erased.Report, err = erase.Person(ctx, s.wholeTenant(ctx), req.Who)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, erased)
	}
	return err
}

func (s *Server) eraseTenant(ctx context.Context, tenant string) (erased client.Erased, err error) {
	if erased.Report, err = erase.Tenant(ctx, journal.Tenant(s.shared, tenant)); err != nil {
		return erased, err
	}
	s.versions.Clear()
	erased.Keys, err = RevokeTenant(ctx, s.shared, tenant)
	return erased, err
}

// applyRetention deletes what has expired, ten times in each period and at least hourly.
func (s *Server) applyRetention() {
	for {
		if err := s.expire(s.taking); err != nil && s.taking.Err() == nil {
			s.log.Warn("deleting what is past the retention period", "error", err)
		}
		if !sleep(s.taking, min(max(s.cfg.Retention/10, time.Second), time.Hour)) {
			return
		}
	}
}

// expire does nothing while another server is at it.
func (s *Server) expire(ctx context.Context) error {
	claim, err := s.shared.Claim(ctx, "retention/all", nil)
	if errors.Is(err, journal.ErrConflict) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = claim.Release(ctx) }() // a claim that cannot be released lapses
	var others []string
	if inventory := journal.AbilitiesOf(s.shared).Inventory; inventory != nil {
		others, err = inventory.Tenants(ctx)
	}
	for _, tenant := range append(others, "") {
		report, failure := erase.Expired(ctx, journal.Tenant(s.shared, tenant), time.Now().Add(-s.cfg.Retention))
		if report.Runs+report.Threads > 0 {
			s.log.Info("deleted what had expired", "tenant", tenant, "runs", report.Runs, "threads", report.Threads)
		}
		if failure != nil {
			err = failure // one tenant must not hold up the rest
		}
	}
	return err
}
