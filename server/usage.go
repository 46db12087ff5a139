package server

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
)

// maxUsageGroups bounds the groups of one answer.
const maxUsageGroups = 10_000

var usageParameters = []string{"group_by", "from", "to", "agent", "label", "thread_id", "all_tenants", "limit"}

func (s *Server) usageRoutes() []route {
	return []route{
		{pattern: "GET /v1/usage", scope: Read, audience: users, summary: "Sum runs, tokens, cost and verdicts", query: usageParameters, response: client.Usage{}, handle: s.getUsage},
		{pattern: "GET /v1/budgets", scope: Read, audience: tenants, summary: "List the tenant's budgets", response: client.Budgets{}, handle: s.getBudgets},
		{pattern: "POST /v1/budgets", scope: Deploy, summary: "Replace a tenant's budgets", request: client.Budgets{}, response: client.Budgets{}, handle: s.setBudgets},
	}
}

func (s *Server) getUsage(w http.ResponseWriter, r *http.Request) error {
	ctx, caller, values := r.Context(), Caller(r.Context()), r.URL.Query()
	if err := checkParameters(values, usageParameters); err != nil {
		return err
	}
	limit, err := strconv.Atoi(cmp.Or(values.Get("limit"), strconv.Itoa(maxUsageGroups)))
	if err != nil || limit < 1 || limit > maxUsageGroups {
		return badRequest("Narrow the time to see the rest.", "limit must be a number from 1 to %d", maxUsageGroups)
	}
	values.Del("limit")
	filters, err := parseQuery(values)
	if err != nil {
		return err
	}
	q := synth.UsageQuery{From: filters.since, To: filters.Before, GroupBy: listOf(values["group_by"]), Agent: filters.Name, Labels: filters.Labels}
	if q.AllTenants, err = wantsAllTenants(r, q); err != nil {
		return err
	}
	if caller.User != "" {
		if err := narrowToUser(&q, caller.User); err != nil {
			return err
		}
	}
	store := s.wholeTenant(ctx) // an end user's view has no ledger
	if q.AllTenants {
		store = s.shared
	}
	report, err := synth.SumUsage(ctx, store, q)
	if err != nil {
		return err
	}
	usage := client.Usage{UsageReport: *report, More: len(report.Groups) > limit}
	usage.Groups = report.Groups[:min(len(report.Groups), limit)]
	writeJSON(w, http.StatusOK, usage)
	return nil
}

// wantsAllTenants reports whether an operator asks about every tenant. Grouping by tenant
// does, unless the request names one.
func wantsAllTenants(r *http.Request, q synth.UsageQuery) (bool, error) {
	caller := Caller(r.Context())
	asked := r.URL.Query().Get("all_tenants")
	if asked == "" {
		return caller.Operator && caller.Tenant == "" && slices.Contains(q.GroupBy, "tenant"), nil
	}
	all, err := strconv.ParseBool(asked)
	if err != nil {
		return false, badRequest("Use true or false.", "all_tenants is %.40q", asked)
	}
	if all && !caller.Operator {
		return false, refuse(http.StatusForbidden, "auth", "Leave out all_tenants.", "only an operator may sum the usage of all tenants")
	}
	return all, nil
}

// narrowToUser keeps a query to one end user's runs. It may name no other label, since that
// would have the ledger read every account of the tenant.
func narrowToUser(q *synth.UsageQuery, user string) error {
	own := map[string]string{userLabel: user}
	byLabel := func(group string) bool {
		return group == "thread" || strings.HasPrefix(group, "label:") && group != "label:"+userLabel
	}
	if len(q.Labels) > 0 && !maps.Equal(q.Labels, own) || slices.ContainsFunc(q.GroupBy, byLabel) {
		return refuse(http.StatusForbidden, "auth", "Group by agent, model or day.", "an end user's usage cannot be divided by thread or label")
	}
	q.Labels = own
	return nil
}

func (s *Server) getBudgets(w http.ResponseWriter, r *http.Request) error {
	budgets, err := synth.Budgets(r.Context(), s.Store(r.Context()))
	if err == nil {
		writeJSON(w, http.StatusOK, client.Budgets{Budgets: append([]synth.Budget{}, budgets...)})
	}
	return err
}

func (s *Server) setBudgets(w http.ResponseWriter, r *http.Request) error {
	var req client.Budgets
	if err := readJSON(w, r, &req, false); err != nil {
		return err
	}
	if req.Budgets == nil {
		return badRequest(`Send {"budgets": […]}, with an empty list to remove them all.`, "the request has no budgets")
	}
	if err := synth.SetBudgets(r.Context(), s.Store(r.Context()), req.Budgets...); err != nil {
		return err
	}
	return s.getBudgets(w, r)
}

// upgradeStore indexes the runs of an earlier release, so that no request has to wait for that.
func (s *Server) upgradeStore() {
	if err := synth.Upgrade(s.taking, journal.Tenant(s.shared, "")); err != nil && s.taking.Err() == nil {
		s.log.Warn("the runs of an earlier release will be indexed when they are first searched or summed", "error", err)
	}
}
