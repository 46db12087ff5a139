package server

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// This file holds back the runs that are queued behind others on their threads. The server that
// sees a run end wakes the next one. In case none does, each is looked at again after a tenth of
// its age, within these bounds.
const (
	soonestLook = time.Second
	latestLook  = 30 * time.Second
)

// heldRuns remembers when each run that is behind another is to be looked at again, by its key.
type heldRuns struct {
	mu    sync.Mutex
	until map[string]time.Time
	swept time.Time
}

func (h *heldRuns) hold(key string, until time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if now := time.Now(); now.Sub(h.swept) > latestLook {
		maps.DeleteFunc(h.until, func(_ string, until time.Time) bool { return until.Before(now) })
		h.swept = now
	}
	if h.until == nil {
		h.until = map[string]time.Time{}
	}
	h.until[key] = until
}

// holds reports whether a sweep can leave a run alone.
func (h *heldRuns) holds(head journal.Head) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return head.Labels[synth.BehindLabel] != "" && time.Now().Before(h.until[head.ID])
}

func threadOf(head journal.Head) string {
	var summary struct {
		ThreadID string `json:"thread_id"`
	}
	_ = json.Unmarshal(head.Summary, &summary) // a run without a summary has no thread
	return summary.ThreadID
}

// awaitTurn returns when to look at a run again if it is behind another, and otherwise zero.
func (s *Server) awaitTurn(ctx context.Context, head journal.Head) (time.Time, error) {
	if head.Labels[synth.BehindLabel] == "" {
		return time.Time{}, nil
	}
	turn, err := synth.AdvanceThread(ctx, s.Store(ctx), threadOf(head))
	if err != nil || !slices.Contains(turn.Queued, head.ID) {
		return time.Time{}, err
	}
	again := time.Now().Add(min(max(time.Since(head.Created)/10, soonestLook), latestLook))
	s.held.hold(runKey(ctx, head.ID), again)
	s.wakeLater(ctx, head.ID, again)
	return again, nil
}

// passTurn wakes the run that follows one that is over, if its thread has one.
func (s *Server) passTurn(ctx context.Context, over *synth.Result) {
	if over.ThreadID == "" {
		return
	}
	// After an error the next run finds out by itself.
	if turn, err := synth.AdvanceThread(ctx, s.Store(ctx), over.ThreadID); err == nil && turn.Status == journal.Queued {
		s.wake(ctx, turn.RunID)
	}
}

// isBehindAPause reports whether a run is queued behind one that may take days, so that its caller should not wait.
func (s *Server) isBehindAPause(ctx context.Context, res *synth.Result) bool {
	if res.Status != journal.Queued || res.ThreadID == "" {
		return false
	}
	turn, err := synth.AdvanceThread(ctx, s.Store(ctx), res.ThreadID)
	return err == nil && slices.Contains(turn.Queued, res.RunID) && (turn.Status == journal.Paused || turn.Status == journal.Waiting)
}
