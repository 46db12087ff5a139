package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/internal/text/timespan"
	"github.com/synth/synth/journal"
)

const maxPage = 1000

func (s *Server) listRoutes() []route {
	return []route{
		listing("GET /v1/runs", users, "List or search runs, newest first", s.listRunsOfModel, "q", "from", "to", "verdict", "agent", "model", "status", "label", "thread_id"),
		listing("GET /v1/pending", users, "List what runs need from a person", s.listPending, "agent", "label", "thread_id", "kind"),
		listing("GET /v1/pending/count", users, "Count the runs that need a person, up to the limit", s.countPending, "agent", "label", "thread_id"),
		listing("GET /v1/agents", users, "Describe the entrypoints", s.listAgents, "agent", "kind"),
		listing("GET /v1/tools", users, "List the entrypoints' tools", s.listTools, "agent"),
	}
}

// A listQuery is a request's filters and page.
type listQuery struct {
	journal.Query
	kind, words, verdict string
	since                time.Time
}

// listing makes the route of a paged list. A filter that it does not know is an
// error, since ignoring it would give a wrong list.
func listing[Page any](pattern string, open audience, summary string, list func(*http.Request, listQuery) (Page, error), filters ...string) route {
	filters = append(filters, "limit", "cursor")
	return route{pattern: pattern, scope: Read, audience: open, summary: summary, query: filters, response: *new(Page), handle: func(w http.ResponseWriter, r *http.Request) error {
		values := r.URL.Query()
		if err := checkParameters(values, filters); err != nil {
			return err
		}
		q, err := parseQuery(values)
		if err != nil {
			return err
		}
		page, err := list(r, q)
		if err == nil {
			writeJSON(w, http.StatusOK, page)
		}
		return err
	}}
}

func checkParameters(values url.Values, known []string) error {
	for name := range values {
		if !slices.Contains(known, name) {
			return badRequest(fmt.Sprintf("Use any of %v.", known), "this list has no parameter %.40q", name)
		}
	}
	return nil
}

// listOf returns the words of a parameter that may be repeated, or have commas.
func listOf(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
}

var statuses = journal.Statuses()

func parseQuery(values url.Values) (q listQuery, err error) {
	q.Name, q.kind, q.Labels = values.Get("agent"), values.Get("kind"), map[string]string{}
	if q.Limit, err = strconv.Atoi(cmp.Or(values.Get("limit"), "100")); err != nil || q.Limit < 1 || q.Limit > maxPage {
		return q, badRequest(`Page with "cursor" for more.`, "limit must be a number from 1 to %d", maxPage)
	}
	for _, word := range listOf(values["status"]) {
		status := journal.Status(strings.ToLower(word))
		if !slices.Contains(statuses, status) {
			return q, badRequest(fmt.Sprintf("Use any of %v.", statuses), "there is no status %.40q", word)
		}
		q.Status = append(q.Status, status)
	}
	for _, label := range values["label"] {
		key, value, ok := strings.Cut(label, "=")
		if !ok {
			return q, badRequest("Write it as label=KEY=VALUE.", "the label %.40q has no value", label)
		}
		q.Labels[key] = value
	}
	if thread := values.Get("thread_id"); thread != "" {
		q.Labels["thread"] = thread
	}
	q.words, q.verdict = values.Get("q"), strings.ToLower(values.Get("verdict"))
	if q.since, q.Before, err = timespan.Parse(values.Get("from"), values.Get("to")); err != nil {
		return q, err
	}
	err = seek(&q.Query, values.Get("cursor"))
	return q, err
}

// seek makes q begin after a cursor, if there is one.
func seek(q *journal.Query, cursor string) error {
	if cursor == "" {
		return nil
	}
	decoded, decodeErr := base64.RawURLEncoding.DecodeString(cursor)
	at, id, _ := strings.Cut(string(decoded), " ")
	micros, err := strconv.ParseInt(at, 10, 64)
	if err != nil || decodeErr != nil {
		return badRequest(`Pass the "next" of the page before.`, "that is not a cursor")
	}
	q.Before, q.BeforeID = time.UnixMicro(micros), id
	return nil
}

func cursorAt(created time.Time, id string) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %s", created.UnixMicro(), id))
}

func (s *Server) listRuns(r *http.Request, q listQuery) (client.RunPage, error) {
	ctx := r.Context()
	if Caller(ctx).User != "" && q.words+q.verdict != "" { // an end user's view cannot do it
		if err := synth.Upgrade(ctx, s.wholeTenant(ctx)); err != nil {
			return client.RunPage{}, err
		}
	}
	found, err := synth.Search(ctx, s.Store(ctx), synth.SearchQuery{Query: q.Query, Words: q.words, Since: q.since, Verdict: q.verdict})
	if err != nil {
		return client.RunPage{}, err
	}
	page := client.RunPage{Runs: found.Runs, Scanned: found.Scanned}
	if next := found.Next; next != nil {
		page.Next = cursorAt(next.Before, next.BeforeID)
		if found.Scanned > 0 {
			page.ScannedBackTo = next.Before
		}
	}
	return page, nil
}

// loadListed loads a run that a list has named. One run must not fail the whole list,
// so the error is the store's only. The Result is nil if the run has been deleted since,
// or if it is unreadable.
func (s *Server) loadListed(ctx context.Context, id string) (*synth.Result, []client.UnreadableRun, error) {
	res, err := synth.Load(ctx, s.Store(ctx), id)
	if err == nil || errors.Is(err, synth.ErrNotFound) {
		return res, nil, nil
	}
	if _, err := s.Store(ctx).Head(ctx, id); err != nil {
		return nil, nil, err
	}
	s.log.Warn("a run cannot be read", "run", id, "error", err)
	return nil, []client.UnreadableRun{{RunID: id, Error: synth.AsError(err)}}, nil
}

// pageOf pages a list that is held whole. Its cursor holds a position.
func pageOf[T any](all []T, q listQuery) (_ []T, next string) {
	from, _ := strconv.Atoi(q.BeforeID)
	from = min(max(from, 0), len(all))
	to := min(from+q.Limit, len(all))
	if to < len(all) {
		next = cursorAt(time.Unix(0, 0), strconv.Itoa(to))
	}
	return append([]T{}, all[from:to]...), next
}

func (s *Server) matchingAgents(r *http.Request, q listQuery) ([]*flow.Report, error) {
	reports, err := s.Agents(r.Context())
	return slices.DeleteFunc(reports, func(r *flow.Report) bool {
		return q.Name != "" && r.Name != q.Name || q.kind != "" && r.Kind != q.kind
	}), err
}

func (s *Server) listAgents(r *http.Request, q listQuery) (page client.AgentPage, _ error) {
	reports, err := s.matchingAgents(r, q)
	page.Agents, page.Next = pageOf(reports, q)
	return page, err
}

func (s *Server) listTools(r *http.Request, q listQuery) (page client.ToolPage, _ error) {
	var tools []client.Tool
	var gather func(agent string, report *flow.Report)
	gather = func(agent string, report *flow.Report) {
		for _, t := range report.Tools {
			tools = append(tools, client.Tool{Agent: agent, Name: t.Name, Description: t.Description, Schema: t.Schema, Effect: cmp.Or(t.Effect, synth.Write)})
		}
		for _, member := range report.Members {
			gather(agent, member)
		}
	}
	reports, err := s.matchingAgents(r, q)
	for _, report := range reports {
		gather(report.Name, report)
	}
	page.Tools, page.Next = pageOf(tools, q)
	return page, err
}
