package host

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// PreviewUndo is [synth.PreviewUndo] for a stored run, with the runner and the options that would resume it.
func (h *Host) PreviewUndo(ctx context.Context, runID string) ([]synth.PlannedUndo, error) {
	job, err := h.prepare(ctx, Request{RunID: runID}, nil)
	if err != nil {
		return nil, err
	}
	return synth.PreviewUndo(ctx, job.runner, h.Store, runID, job.options...)
}

// An UndoPreviewer is a [Remote] whose process can say what undoing a run would do.
type UndoPreviewer interface {
	PreviewUndo(ctx context.Context, store journal.Store, runID string) ([]synth.PlannedUndo, error)
}

// UndoPreviewPath is where a Go target serves [Host.ServeUndoPreview] to its host.
const UndoPreviewPath = "/v1/hosted/undo-preview"

// An UndoPreviewRequest is the body of a request to [UndoPreviewPath].
type UndoPreviewRequest struct {
	Tenant string `json:"tenant,omitempty"`
	RunID  string `json:"run_id"`
}

// An UndoPreviewReply is the body of its reply.
type UndoPreviewReply struct {
	Writes []synth.PlannedUndo `json:"writes"`
	Error  *synth.Error        `json:"error,omitempty"`
}

// ServeUndoPreview answers an [UndoPreviewRequest].
func (h *Host) ServeUndoPreview(w http.ResponseWriter, r *http.Request) {
	var req UndoPreviewRequest
	var reply UndoPreviewReply
	err := json.NewDecoder(r.Body).Decode(&req)
	if err == nil {
		ofTenant := *h
		if req.Tenant != "" {
			ofTenant.Store = journal.Tenant(h.Store, req.Tenant)
		}
		reply.Writes, err = ofTenant.PreviewUndo(r.Context(), req.RunID)
	}
	reply.Error = synth.AsError(err)
	_ = json.NewEncoder(w).Encode(reply) // the host has gone
}
