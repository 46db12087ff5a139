package server

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host/quota"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// enterQuotas admits a run under its runner's quotas. If leave is nil the run is over one,
// and is to be driven again at retry.
func (s *Server) enterQuotas(ctx context.Context, head journal.Head) (leave func(), retry time.Time, err error) {
	e, err := s.entryOfHead(ctx, head)
	if err != nil {
		return nil, retry, err
	}
	if e.report == nil || len(e.report.Quotas) == 0 { // the server's own runners have no report
		return func() {}, retry, nil
	}
	quotas := e.report.Quotas
	run := quota.Run{ID: head.ID, Agent: head.Name, Labels: head.Labels}
	if id, bundled := strings.CutPrefix(e.origin.Target, bundleTarget); bundled {
		bundle, _, _ := strings.Cut(id, "@") // its versions share a quota
		run.Agent = bundle + "/" + head.Name
	}
	if head.Status == journal.Queued && slices.ContainsFunc(quotas, func(q synth.Quota) bool { return q.Rate > 0 }) {
		if run.Starting, err = s.hasNoStep(ctx, head.ID); err != nil {
			return nil, retry, err
		}
	}
	leave, retry, err = s.gateOf(Caller(ctx).Tenant).Enter(ctx, run, quotas)
	if leave == nil && err == nil {
		// A run asks less often the longer it has waited. A place that comes free here wakes it sooner.
		soonest := time.Now().Add(min(max(time.Since(head.Updated)/10, 250*time.Millisecond), 30*time.Second))
		if retry.Before(soonest) {
			retry = soonest
		}
		s.wakeLater(ctx, head.ID, retry)
	}
	return leave, retry, err
}

// gateOf returns the gate of a tenant's quotas.
func (s *Server) gateOf(tenant string) *quota.Gate {
	gate, ok := s.quotas.Load(tenant)
	if !ok {
		ctx := asTenant(s.taking, tenant)
		gate, _ = s.quotas.LoadOrStore(tenant, quota.NewGate(s.Store(ctx), func(runID string) { s.wake(ctx, runID) }))
	}
	return gate.(*quota.Gate)
}

// hasNoStep reports whether a run has yet to take a step. Those that a fork has copied do not count.
func (s *Server) hasNoStep(ctx context.Context, id string) (bool, error) {
	first, err := s.Store(ctx).Read(ctx, id, 1, 1)
	if err != nil {
		return false, err
	}
	header, err := record.HeaderOf(id, first)
	if err != nil {
		return false, err
	}
	const page = 16
	for from := header.Inherited + 1; ; from += page {
		records, err := s.Store(ctx).Read(ctx, id, from, page)
		if err != nil || slices.ContainsFunc(records, func(r journal.Record) bool { return r.Step != "" }) {
			return false, err
		}
		if len(records) < page {
			return true, nil
		}
	}
}
