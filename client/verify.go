package client

import (
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth/verify"
)

// Score implements [verify.Backend]. The server checks each case, and stores it as a run.
func (c *Client) Score(ctx context.Context, cases []verify.Case) ([][]verify.Finding, error) {
	findings := make([][]verify.Finding, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, one := range cases {
		group.Go(func() error {
			reply, err := call[struct{ Findings []verify.Finding }](ctx, c, http.MethodPost, "/v1/verify", map[string]any{"agent_id": one.Name, "case": one})
			if err == nil {
				findings[i] = reply.Findings
			}
			return err
		})
	}
	return findings, group.Wait()
}
