package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/synth/synth"
)

// Usage is a report of what runs have used.
type Usage struct {
	synth.UsageReport
	// More is set if there were too many groups, so that the last ones were left out. Total still
	// includes them.
	More bool `json:"more,omitempty"`
}

// Budgets is the body of the route /v1/budgets. It holds the budgets of one tenant.
type Budgets struct {
	Budgets []synth.Budget `json:"budgets"`
}

// SumUsage sums what the caller's runs have used. Only an operator may set AllTenants.
func (c *Client) SumUsage(ctx context.Context, q synth.UsageQuery) (*Usage, error) {
	values := Query{Agent: q.Agent, Labels: q.Labels, From: q.From, To: q.To}.values()
	if len(q.GroupBy) > 0 {
		values.Set("group_by", strings.Join(q.GroupBy, ","))
	}
	if q.AllTenants {
		values.Set("all_tenants", "true")
	}
	return call[Usage](ctx, c, http.MethodGet, "/v1/usage?"+values.Encode(), nil)
}

// Budgets returns the budgets of the client's tenant.
func (c *Client) Budgets(ctx context.Context) ([]synth.Budget, error) {
	list, err := call[Budgets](ctx, c, http.MethodGet, "/v1/budgets", nil)
	if err != nil {
		return nil, err
	}
	return list.Budgets, nil
}

// SetBudgets replaces the budgets of the client's tenant. The server refuses this from a tenant's
// own key, so use an operator's key and set [Client.Tenant].
func (c *Client) SetBudgets(ctx context.Context, budgets ...synth.Budget) error {
	_, err := call[Budgets](ctx, c, http.MethodPost, "/v1/budgets", Budgets{append([]synth.Budget{}, budgets...)})
	return err
}

func setTime(values url.Values, name string, t time.Time) {
	if !t.IsZero() {
		values.Set(name, t.UTC().Format(time.RFC3339Nano))
	}
}
