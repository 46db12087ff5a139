package server

import (
	"context"
	"time"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server/internal/webhook"
)

// recoverEvery is how often a server looks for webhooks that a dead process owed.
const recoverEvery = 15 * time.Second

func (s *Server) addWebhooks() error {
	if len(s.cfg.Webhooks) == 0 {
		return nil
	}
	sender, err := webhook.New(s.shared, s.cfg.Webhooks, s.cfg.WebhookSecret, func(ctx context.Context, key string) {
		tenant, runID := journal.SplitID(key)
		s.wake(asTenant(ctx, tenant), runID)
	})
	if err != nil {
		return err
	}
	s.webhooks, s.deliverer = sender, &entry{runner: sender.Runner()}
	return nil
}

// isAnnounced reports whether a run's stops are sent to webhooks. The server's own runs and an eval's are not.
func isAnnounced(head journal.Head) bool {
	return head.Name != webhook.Name && head.Name != verifierName && record.EvalOf(head.ID, head.Labels) == ""
}

// expectStop is called before anything that may stop a run. Call announce afterwards, to
// send the webhooks. If this process dies in between, another sends them.
func (s *Server) expectStop(ctx context.Context, head journal.Head) (announce func(), _ error) {
	if s.webhooks == nil || !isAnnounced(head) {
		return func() {}, nil
	}
	mark, err := s.webhooks.Mark(ctx, Caller(ctx).Tenant, head)
	if err != nil {
		return nil, err
	}
	return func() {
		if err := s.webhooks.Announce(s.running, mark); err != nil && s.running.Err() == nil {
			s.log.Warn("the run's webhooks will be sent later", "run", head.ID, "error", err)
		}
	}, nil
}

func (s *Server) recoverWebhooks() {
	for sleep(s.taking, recoverEvery) {
		if err := s.webhooks.Recover(s.taking); err != nil && s.taking.Err() == nil {
			s.log.Warn("looking for webhooks to send", "error", err)
		}
	}
}
