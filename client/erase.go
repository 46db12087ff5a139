package client

import (
	"context"
	"net/http"

	"github.com/synth/synth/erase"
)

// An EraseRequest says what [Client.Erase] erases. Who names a person in the caller's tenant.
// Tenant names a whole tenant, which only an operator may erase.
type EraseRequest struct {
	erase.Who
	Tenant string `json:"tenant,omitempty"`
}

// Erased counts what [Client.Erase] removed.
type Erased struct {
	erase.Report
	// Keys counts the API keys of an erased tenant, which are revoked.
	Keys int `json:"keys"`
}

// Erase erases a person or a tenant, and reports what was removed. If it is interrupted, call it
// again to remove the rest.
func (c *Client) Erase(ctx context.Context, req EraseRequest) (*Erased, error) {
	return call[Erased](ctx, c, http.MethodPost, "/v1/erase", req)
}

// DeleteRun deletes a run, as [erase.Run] does.
func (c *Client) DeleteRun(ctx context.Context, runID string) (*erase.Report, error) {
	return call[erase.Report](ctx, c, http.MethodDelete, runPath(runID), nil)
}

// DeleteThread deletes a conversation with its runs, as [erase.Thread] does.
func (c *Client) DeleteThread(ctx context.Context, id string) (*erase.Report, error) {
	return call[erase.Report](ctx, c, http.MethodDelete, "/v1/threads/"+segment(id), nil)
}
