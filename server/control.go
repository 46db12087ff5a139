package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
)

// This file holds signals, undo, and the resuming of many failed runs.

func (s *Server) controlRoutes() []route {
	return []route{
		{pattern: "POST /v1/runs/{id}/signals", scope: Run, audience: users, summary: "Send a run a signal", request: client.SignalRequest{}, response: synth.Result{}, handle: s.signalRun},
		{pattern: "GET /v1/runs/{id}/undo", scope: Read, audience: users, summary: "Say what undoing a run would do", response: undoPreview{}, handle: s.previewUndo},
		{pattern: "POST /v1/runs/{id}/undo", scope: Approve, audience: users, summary: "Take back a run's writes", request: client.Reply{}, response: synth.Result{}, handle: s.undoRun},
		{pattern: "POST /v1/failed/resume", scope: Run, audience: users, summary: "Resume a page of the failed runs that match a filter", request: client.FailedRuns{}, response: client.Resumed{}, handle: s.resumeFailed},
	}
}

// SendSignal gives a signal to a stored run, as [synth.SendSignal] does, and has the run driven.
func (s *Server) SendSignal(ctx context.Context, runID string, signal synth.Signal) (*synth.Result, error) {
	return s.submit(ctx, s.signalling(ctx, inCase(ctx, runID), signal))
}

// QueueUndo has a worker take back the writes of a run that has stopped. It does not wait for that.
func (s *Server) QueueUndo(ctx context.Context, runID string) (*synth.Result, error) {
	return s.submit(ctx, s.undoing(ctx, inCase(ctx, runID)))
}

func (s *Server) signalling(ctx context.Context, id string, signal synth.Signal) submission {
	return submission{id: id, store: func() (*synth.Result, error) {
		if err := s.checkServed(ctx, id); err != nil {
			return nil, err
		}
		res, err := synth.SendSignal(ctx, s.Store(ctx), id, signal)
		if err == nil && (res.Status == journal.Waiting || res.Status == journal.Paused) {
			s.wake(ctx, id) // the signal is in the inbox if someone held the claim
		}
		return res, err
	}}
}

func (s *Server) undoing(ctx context.Context, id string) submission {
	return submission{id: id, store: func() (*synth.Result, error) {
		head, err := s.runHead(ctx, id)
		if err != nil {
			return nil, err
		}
		if _, err := s.entryOfHead(ctx, head); err != nil {
			return nil, err
		}
		if s.taking.Err() != nil {
			return nil, draining()
		}
		return synth.QueueUndo(ctx, s.Store(ctx), id)
	}}
}

func (s *Server) signalRun(w http.ResponseWriter, r *http.Request) error {
	var value json.RawMessage // kept as it was written
	req := client.SignalRequest{Signal: synth.Signal{Value: &value}}
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	// A signal often stands for a fact that its subject must not be able to assert, such as a payment.
	if caller := Caller(r.Context()); caller.User != "" {
		if err := caller.Require(Approve); err != nil {
			return err
		}
	}
	return s.answer(w, r, s.signalling(r.Context(), r.PathValue("id"), req.Signal), req.Reply)
}

func (s *Server) undoRun(w http.ResponseWriter, r *http.Request) error {
	var reply client.Reply
	if err := readJSON(w, r, &reply, false); err != nil {
		return err
	}
	return s.answer(w, r, s.undoing(r.Context(), r.PathValue("id")), reply)
}

type undoPreview struct {
	Writes []synth.PlannedUndo `json:"writes"`
}

func (s *Server) previewUndo(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	head, err := s.runHead(ctx, r.PathValue("id"))
	if err != nil {
		return err
	}
	e, err := s.entryOfHead(ctx, head)
	if err != nil {
		return err
	}
	var writes []synth.PlannedUndo
	switch runner := e.runner.(type) {
	case host.UndoPreviewer:
		writes, err = runner.PreviewUndo(ctx, s.Store(ctx), head.ID)
	case host.Remote: // a bundle's container is started only to drive a run
		writes, err = synth.PreviewUndo(ctx, nil, s.Store(ctx), head.ID)
	default:
		local := host.Host{Runners: []synth.Runner{runner}, Store: s.Store(ctx), Choices: s.choices(), Options: s.serving().options}
		writes, err = local.PreviewUndo(ctx, head.ID)
	}
	if err == nil {
		writeJSON(w, http.StatusOK, undoPreview{writes})
	}
	return err
}

// resumeFailed pages by the time that runs began, so a run that fails again is not met twice.
func (s *Server) resumeFailed(w http.ResponseWriter, r *http.Request) error {
	var req client.FailedRuns
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	ctx := r.Context()
	q := journal.Query{Name: req.Agent, Labels: req.Labels, Status: []journal.Status{journal.Failed}, Limit: maxPage}
	if err := seek(&q, req.Cursor); err != nil {
		return err
	}
	runs, err := synth.List(ctx, s.Store(ctx), q)
	if err != nil {
		return err
	}
	page := client.Resumed{RunIDs: []string{}}
	for i, run := range runs {
		if req.ErrorKind != "" && cmp.Or(run.Error, new(synth.Error)).Kind != req.ErrorKind {
			continue
		}
		arrived, err := s.reserve(ctx)
		if err != nil && len(page.RunIDs) == 0 {
			return err
		}
		if err != nil { // the queue is full, so the page ends here
			page.Next = cursorAt(runs[i-1].Started, runs[i-1].RunID)
			break
		}
		_, err = s.Requeue(ctx, run.RunID)
		arrived()
		if err != nil {
			page.Skipped = append(page.Skipped, client.SkippedRun{RunID: run.RunID, Error: synth.AsError(err)})
		} else {
			page.RunIDs = append(page.RunIDs, run.RunID)
		}
	}
	if page.Next == "" && len(runs) == maxPage {
		page.Next = cursorAt(runs[maxPage-1].Started, runs[maxPage-1].RunID)
	}
	writeJSON(w, http.StatusOK, page)
	return nil
}
