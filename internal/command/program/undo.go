package program

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
)

// PreviewUndo implements [host.UndoPreviewer].
func (r *remote) PreviewUndo(ctx context.Context, store journal.Store, runID string) ([]synth.PlannedUndo, error) {
	c, err := r.program.running(ctx)
	if err != nil {
		return nil, err
	}
	req := host.UndoPreviewRequest{Tenant: journal.TenantOf(store), RunID: runID}
	body, err := c.send(ctx, http.MethodPost, host.UndoPreviewPath, strictjson.Must(req))
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var reply host.UndoPreviewReply
	if err := json.NewDecoder(body).Decode(&reply); err != nil || reply.Error == nil {
		return reply.Writes, err
	}
	return nil, reply.Error
}
