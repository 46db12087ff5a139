package server

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host/quota"
	"github.com/synth/synth/journal"
)

// enterQuotas admits a run under its runner's quotas. If leave is nil the run is over one,
// and is to be driven again at retry.
func (s *Server) enterQuotas(ctx context.Context, head journal.Head) (leave func(), retry time.Time, err error) {
	e, err := s.entryOfHead(ctx, head)
	if err != nil {
		return nil, retry, err
	}
	quotas := e.report.Quotas
	if len(quotas) == 0 {
		return func() {}, retry, nil
	}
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
	leave, retry, err = s.quotas.Enter(ctx, run, quotas)
	if leave == nil && err == nil {
		// A run asks less often the longer it has waited. A place that comes free here wakes it sooner.
		soonest := time.Now().Add(min(max(time.Since(head.Updated)/10, 250*time.Millisecond), 30*time.Second))
		if retry.Before(soonest) {
			retry = soonest
		}
		s.wakeLater(head.ID, retry)
	}
	return leave, retry, err
}

func (s *Server) hasNoStep(ctx context.Context, id string) (bool, error) {
	const page = 16
	for from := int64(1); ; from += page {
		records, err := s.store.Read(ctx, id, from, page)
		if err != nil || slices.ContainsFunc(records, func(r journal.Record) bool { return r.Step != "" }) {
			return false, err
		}
		if len(records) < page {
			return true, nil
		}
	}
}
