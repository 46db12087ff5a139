package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

const maxBatch = 10_000

// deliveredLabel marks the verification of an answer that has already gone out, and so cannot be blocked.
const deliveredLabel = "synth.delivered"

func (s *Server) verifyRoutes() []route {
	return []route{
		{pattern: "POST /v1/verify", scope: Run, audience: tenants, summary: "Verify an answer now, and store it as a run", request: execution{}, response: ruling{}, handle: s.verifyNow},
		{pattern: "POST /v1/ingest/batch", scope: Run, audience: tenants, summary: "Store answers as runs, to be verified in the background", request: batch[execution]{}, response: receipt{}, handle: s.ingest},
	}
}

type batch[T any] struct {
	Events []T `json:"events"`
}

type receipt struct {
	Accepted int         `json:"accepted"`
	Rejected []rejection `json:"rejected"`
}

type rejection struct {
	Index int          `json:"index"`
	Error *synth.Error `json:"error"`
}

// verification returns the options of the run that verifies an execution. The run's
// input is the event as it came, with the fields that no check reads.
func (s *Server) verification(ctx context.Context, event json.RawMessage, delivered bool) ([]synth.Option, error) {
	var e execution
	if err := json.Unmarshal(event, &e); err != nil {
		return nil, badRequest("/v1/openapi.json describes it.", "the event cannot be read: %v", err)
	}
	if e.Output == nil && e.Case == nil {
		return nil, badRequest(`Give the answer as "output".`, "the event has nothing to verify")
	}
	if err := cmp.Or(checkNewID("run", e.ID), s.verifierFor(&e).Validate()); err != nil {
		return nil, err
	}
	labels := map[string]string{}
	for key, value := range map[string]string{"agent_id": e.AgentID, "session_id": e.SessionID} {
		if value != "" {
			labels[key] = value
		}
	}
	if delivered {
		labels[deliveredLabel] = "true"
	}
	maps.Copy(labels, Caller(ctx).Labels)
	return []synth.Option{synth.WithStore(s.Store(ctx)), synth.WithRunID(e.ID), synth.WithLabels(labels), synth.WithOrigin(synth.Origin{Caller: Caller(ctx).Name})}, nil
}

func (s *Server) verifyNow(w http.ResponseWriter, r *http.Request) error {
	var event json.RawMessage
	if err := readJSON(w, r, &event, true); err != nil {
		return err
	}
	options, err := s.verification(r.Context(), event, false)
	if err != nil {
		return err
	}
	// The caller is holding an answer back, so this does not queue.
	res, err := synth.Run(context.WithoutCancel(r.Context()), s.verifier.runner, synth.Value{JSON: event}, options...)
	if err == nil {
		writeJSON(w, http.StatusOK, res.Output)
	}
	return err
}

// ingest reports a bad event in its receipt, because a client sends a refused batch
// again for ever. An event's id makes it harmless to repeat.
func (s *Server) ingest(w http.ResponseWriter, r *http.Request) error {
	var body batch[json.RawMessage]
	if err := readJSON(w, r, &body, true); err != nil {
		return err
	}
	arrived, err := s.reserve(r.Context()) // a batch is let in whole, or not at all
	if err != nil {
		return err
	}
	defer arrived()
	if body.Events == nil {
		return badRequest(`Send {"events": […]}.`, "the batch has no events")
	}
	if len(body.Events) > maxBatch {
		return refuse(http.StatusRequestEntityTooLarge, synth.ErrLimit, "Split it.", "a batch holds at most %d events", maxBatch)
	}
	faults := make([]error, len(body.Events))
	group, ctx := errgroup.WithContext(r.Context())
	group.SetLimit(32) // they share the store's commits
	for i, event := range body.Events {
		group.Go(func() error {
			var res *synth.Result
			options, err := s.verification(ctx, event, true)
			if err == nil {
				res, err = synth.Enqueue(ctx, s.verifier.runner, synth.Value{JSON: event}, options...)
			}
			if faults[i] = err; errors.Is(err, journal.ErrStore) {
				return err
			} else if err == nil && !stopped(res.Status) {
				s.wake(ctx, res.RunID)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	out := receipt{Rejected: []rejection{}}
	for i, err := range faults {
		if err == nil {
			out.Accepted++
		} else {
			out.Rejected = append(out.Rejected, rejection{i, synth.AsError(err)})
			s.log.Warn("an event was rejected", "error", err)
		}
	}
	writeJSON(w, http.StatusAccepted, out)
	return nil
}
