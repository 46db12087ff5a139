package server_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

var everyScope = []server.Scope{server.Read, server.Run, server.Approve, server.Deploy, server.Erase}

// signInByHeader takes "TENANT/USER" from the header Who. A user who begins with "staff" is
// no end user, and a "guest" has no scope to approve.
func signInByHeader(r *http.Request) (server.Identity, error) {
	tenant, user, ok := strings.Cut(r.Header.Get("Who"), "/")
	switch {
	case !ok:
		return server.Identity{}, errors.New("the session table at db.internal has no such row")
	case strings.HasPrefix(user, "staff"):
		return server.Identity{Name: user, Tenant: tenant, Scopes: everyScope}, nil
	case user == "guest":
		return server.Identity{User: user, Tenant: tenant, Scopes: []server.Scope{server.Read, server.Run}, Labels: map[string]string{"plan": "free"}}, nil
	}
	return server.Identity{User: user, Tenant: tenant, Scopes: everyScope}, nil
}

// parrot says all that it was sent and all that it can remember. Asked for a refund, it needs approval.
func parrot() *synth.Agent {
	model := synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
		last := req.Messages[len(req.Messages)-1]
		switch text := last.Text(); {
		case last.Role == llm.Tool:
			heard, _ := json.Marshal(req.Messages)
			return synthtest.Say(string(heard))
		case strings.HasPrefix(text, "refund"):
			return synthtest.Call("refund", map[string]string{"why": text})
		case strings.HasPrefix(text, "save"):
			return synthtest.Call("structured_data_save", map[string]string{"namespace": "n", "key": "k", "data": text})
		}
		return synthtest.Call("structured_data_get", map[string]string{"namespace": "n", "key": "k"})
	})
	model.About.Price = &llm.Price{Input: 1, Output: 1}
	refund := synth.NewTool("refund", "Refund.", func(context.Context, struct {
		Why string `json:"why"`
	}) (string, error) {
		return "refunded", nil
	})
	return &synth.Agent{
		Name: "parrot", Model: model, Tools: append(memory.Data{}.Tools(), refund),
		Schedules: []synth.Schedule{{Name: "daily", Cron: "0 7 1 1 *", Input: "tick"}},
		Permissions: func(_ context.Context, call synth.ToolCall) synth.Ruling {
			return synth.Ruling{Ask: call.Name == "refund"}
		},
	}
}

// as sends a request to the handler itself, for whoever signInByHeader makes of who.
func (r *rig) as(who, line, body string, headers ...string) (int, string) {
	method, path, _ := strings.Cut(line, " ")
	ctx, cancel := context.WithTimeout(r.t.Context(), 20*time.Second)
	defer cancel()
	req, reply := httptest.NewRequestWithContext(ctx, method, path, strings.NewReader(body)), httptest.NewRecorder()
	req.Header.Set("Who", who)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	r.server.ServeHTTP(reply, req)
	return reply.Code, reply.Body.String()
}

func (r *rig) wantAs(status int, who, line, body string, headers ...string) string {
	r.t.Helper()
	got, reply := r.as(who, line, body, headers...)
	if got != status {
		r.t.Errorf("%s: %s %.80s: status %d, want %d: %.300s", who, line, body, got, status, reply)
	}
	return reply
}

// belongings returns all that a store has of one user, and all its values.
func belongings(t *testing.T, store journal.Store, user string) map[string]string {
	ctx, all := t.Context(), map[string]string{}
	for _, kind := range []string{journal.RunLog, journal.ThreadLog} {
		q := journal.Query{Kind: kind, Labels: map[string]string{"user": user}}
		heads, err := store.List(ctx, q)
		check(t, err)
		q.Due = time.Now()
		posted, err := store.List(ctx, q)
		check(t, err)
		encoded, err := json.Marshal(heads)
		check(t, err)
		all[kind] = fmt.Sprintf("%s, %d with posts", encoded, len(posted))
	}
	inventory := journal.AbilitiesOf(store).Inventory
	for _, prefix := range []string{"data/user/" + user, "synth/documents", "synth/budgets", "synth.schedules"} {
		spaces, err := inventory.Spaces(ctx, prefix)
		check(t, err)
		for _, space := range spaces {
			items, err := inventory.ReadSpace(ctx, space, "", 0)
			check(t, err)
			all[space.Name] = fmt.Sprint(items)
		}
	}
	return all
}

// pathsFor returns a route's path with every combination of the given values.
func pathsFor(t *testing.T, path string, values map[string][]string) (paths []string) {
	before, rest, found := strings.Cut(path, "{")
	if !found {
		return []string{path}
	}
	name, after, _ := strings.Cut(rest, "}")
	if values[name] == nil {
		t.Fatalf("give the test values for {%s}", name)
	}
	for _, value := range values[name] {
		paths = append(paths, pathsFor(t, before+url.PathEscape(value)+after, values)...)
	}
	return paths
}

// Every route is sent every body and query that could reach Ada's data, so a route that is added later is covered too.
func TestNoRouteShowsOrChangesWhatIsAnothers(t *testing.T) {
	const secret = "zebrafish"
	for _, tenant := range []string{"acme", ""} {
		t.Run("tenant="+tenant, func(t *testing.T) {
			t.Parallel()
			r := start(t, server.Config{SignIn: signInByHeader, Containers: &server.Containers{}, Limits: server.Limits{MaxRate: 1 << 20}}, parrot())
			r.server.Handle("GET /mounted/{id}", server.Read, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				if server.Caller(req.Context()).User != "" || server.Caller(req.Context()).Tenant != "" {
					_, _ = io.WriteString(w, secret)
				}
			}))
			ada, store := tenant+"/ada", journal.Tenant(r.store, tenant)
			r.wantAs(200, ada, "POST /v1/runs", `{"input": "save `+secret+`", "run_id": "done", "thread_id": "talk", "labels": {"topic": "`+secret+`"}, "wait": true}`)
			r.wantAs(200, ada, "POST /v1/runs", `{"input": "refund `+secret+`", "run_id": "paused", "thread_id": "talk", "wait": true}`)
			r.wantAs(200, tenant+"/staff", "POST /v1/documents/prompts/daily", `{"value": "`+secret+`"}`)
			check(t, synth.Annotate(t.Context(), store, "done", "verdict", map[string]string{"action": "flag"}))
			paused, err := synth.Load(t.Context(), store, "paused")
			check(t, err)

			values := map[string][]string{
				"id":    {"done", "paused", "talk", "thread/talk", journal.JoinID("acme", "done"), "../" + journal.JoinID("acme", "thread/talk")},
				"agent": {"parrot"}, "name": {"daily"}, "shelf": {"prompts"}, "file": {"x.js"}, "$": {""},
			}
			queries := []string{
				"", "?q=" + secret, "?q=done", "?label=user%3Dada", "?thread_id=talk", "?verdict=flag",
				"?group_by=label:topic", "?group_by=tenant,label:topic", "?group_by=label:topic,thread&all_tenants=true",
			}
			rpc := func(method, params string) string {
				return `{"jsonrpc": "2.0", "id": 1, "method": "` + method + `", "params": ` + params + `}`
			}
			bodies := []string{
				`{}`, `{"wait": true}`, `{"run_id": "copy", "wait": true}`, `{"name": "go"}`, `{"value": "mine", "revision": 1}`, `{"budgets": [{"per": "day", "tokens": 1000000000}]}`,
				`{"answers": [{"id": "` + paused.Pending[0].ID + `", "action": "approve"}], "wait": true}`,
				`{"input": "recall", "run_id": "done", "wait": true}`,
				`{"input": "recall", "labels": {"user": "ada"}, "wait": true}`,
				`{"input": "recall", "thread_id": "talk", "wait": true}`,
				`{"input": "recall", "thread_id": "talk", "if_busy": "steer", "wait": true}`,
				`{"input": "recall", "thread_id": "talk", "if_busy": "interrupt", "wait": true}`,
				`{"model": "parrot", "user": "ada", "messages": [{"role": "user", "content": "recall"}]}`,
				`{"threadId": "talk", "runId": "x", "messages": [{"id": "m", "role": "user", "content": "recall"}]}`,
				`{"id": "talk", "messages": [{"id": "m", "role": "user", "parts": [{"type": "text", "text": "recall"}]}]}`,
				`{"execution_id": "done", "output": "x"}`, `{"events": [{"execution_id": "paused", "output": "x"}]}`,
				`{"label": "user", "value": "ada"}`, `{"tenant": "acme"}`,
				rpc("GetTask", `{"id": "done"}`), rpc("SubscribeToTask", `{"id": "paused"}`), rpc("CancelTask", `{"id": "paused"}`),
				rpc("SendMessage", `{"message": {"messageId": "m", "role": "ROLE_USER", "taskId": "paused", "parts": [{"text": "approve"}]}}`),
				rpc("SendMessage", `{"message": {"messageId": "m", "role": "ROLE_USER", "contextId": "talk", "parts": [{"text": "recall"}]}}`),
			}

			walk := func(who string, readOnly bool) (leaks []string) {
				for _, rt := range r.server.Table() {
					method, pattern, _ := strings.Cut(rt.Pattern, " ")
					for _, path := range pathsFor(t, pattern, values) {
						sent := map[string][]string{"GET": queries, "POST": bodies, "DELETE": {""}}[method]
						if sent == nil {
							t.Fatalf("the test has nothing to send to %s", rt.Pattern)
						}
						for _, extra := range sent {
							line, body := method+" "+path, extra
							if method == http.MethodGet {
								line, body = line+extra, ""
							} else if readOnly && (!strings.HasPrefix(path, "/a2a/") || !strings.Contains(body, "GetTask")) {
								continue
							}
							if _, reply := r.as(who, line, body); strings.Contains(reply, secret) {
								leaks = append(leaks, rt.Pattern+" "+path+" "+extra)
							}
						}
					}
				}
				return leaks
			}

			// Ada herself gets the secret from the routes that read, so the walk can find a leak.
			own := strings.Join(walk(ada, true), "\n")
			for _, pattern := range []string{"GET /v1/runs ", "GET /v1/runs/{id} ", "GET /v1/runs/{id}/events", "GET /v1/threads ", "GET /v1/pending", "GET /v1/verdicts", "POST /a2a/"} {
				if !strings.Contains(own, pattern) {
					t.Errorf("%s does not show Ada her own data", pattern)
				}
			}
			before := belongings(t, store, "ada")
			others := []string{tenant + "/bob", "other/ada", "other/staff", "nobody"}
			if tenant != "" {
				others = append(others, "/staff", "/ada")
			}
			for _, who := range others {
				if leaks := walk(who, false); len(leaks) > 0 {
					t.Errorf("%s got the secret from\n%s", who, strings.Join(leaks, "\n"))
				}
				if after := belongings(t, store, "ada"); !maps.Equal(before, after) {
					t.Fatalf("%s changed\n%v\ninto\n%v", who, before, after)
				}
			}
			for _, line := range []string{"GET /v1/runs/paused", "GET /v1/runs/paused/events", "POST /v1/runs/paused/cancel", "DELETE /v1/runs/paused", "DELETE /v1/threads/talk"} {
				r.wantAs(404, tenant+"/bob", line, "")
				r.wantAs(404, "third/staff", line, "")
			}
		})
	}
}

func TestAnEndUserIsWhoTheSignInSays(t *testing.T) {
	r := start(t, server.Config{SignIn: signInByHeader}, parrot())
	const guest = "acme/guest"
	if reply := r.wantAs(401, "nobody", "GET /v1/me", ""); strings.Contains(reply, "db.internal") {
		t.Error(reply)
	}
	r.wantAs(401, "acme/", "GET /v1/runs", "")
	if me := r.wantAs(200, guest, "GET /v1/me", ""); me != `{"tenant":"acme","user":"guest","labels":{"plan":"free"},"scopes":["read","run"],"operator":false}`+"\n" {
		t.Error(me)
	}
	r.wantAs(403, guest, "GET /v1/runs", "", "Synth-Tenant", "other")
	check(t, synth.SetBudgets(t.Context(), journal.Tenant(r.store, "acme"), synth.Budget{Label: "team", Per: "day", Tokens: 1}))
	for _, labels := range []string{`{"user": "ada"}`, `{"plan": "gold"}`, `{"thread": "x"}`, `{"synth.verdict": "pass"}`, `{"team": "rivals"}`} {
		r.wantAs(403, guest, "POST /v1/runs", `{"input": "hi", "labels": `+labels+`}`)
	}
	r.wantAs(400, guest, "POST /v1/runs", `{"input": "hi", "run_id": "parrot.daily.20990101T070000Z"}`)
	var res synth.Result
	check(t, json.Unmarshal([]byte(r.wantAs(200, guest, "POST /v1/runs", `{"input": "refund", "run_id": "r", "thread_id": "t", "labels": {"topic": "x"}, "wait": true}`)), &res))
	if want := map[string]string{"user": "guest", "plan": "free", "topic": "x"}; !maps.Equal(res.Labels, want) {
		t.Errorf("the labels are %v", res.Labels)
	}
	approval := `{"answers": [{"id": "` + res.Pending[0].ID + `", "action": "approve", "by": "the boss"}], "wait": true}`
	r.wantAs(403, guest, "POST /v1/runs/r/resume", approval)
	r.wantAs(403, guest, "POST /v1/runs/r/signals", `{"name": "paid"}`)
	r.wantAs(403, guest, "POST /v1/runs/r/fork", `{}`)
	r.wantAs(403, guest, "GET /metrics", "")
	if reply := r.wantAs(200, "acme/staff-7", "POST /v1/runs/r/resume", approval); !strings.Contains(reply, `"by":"staff-7"`) {
		t.Error(reply)
	}
	// What staff say in a user's thread is that user's too.
	r.wantAs(200, "acme/staff-7", "POST /v1/runs", `{"input": "hello", "run_id": "reply", "thread_id": "t", "wait": true}`)
	r.wantAs(200, guest, "GET /v1/runs/reply", "")
	if reply := r.wantAs(200, guest, "GET /v1/usage?group_by=day", ""); !strings.Contains(reply, `"total":{"runs":2,`) {
		t.Error(reply)
	}
	r.wantAs(403, guest, "POST /v1/erase", `{"label": "user", "value": "guest"}`)
	r.wantAs(403, guest, "DELETE /v1/runs/r", "")
	r.wantAs(403, guest, "DELETE /v1/threads/t", "")
	if reply := r.wantAs(200, "acme/staff-7", "DELETE /v1/threads/t", ""); !strings.Contains(reply, `"runs":2`) {
		t.Error(reply)
	}
}

func TestAnMCPSessionBelongsToItsCaller(t *testing.T) {
	r := start(t, server.Config{SignIn: signInByHeader}, parrot())
	r.wantAs(200, "acme/ada", "POST /v1/runs", `{"input": "save zebrafish", "wait": true}`)
	session := func(who string) string {
		req := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(
			`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "c", "version": "1"}}}`))
		req.Header = http.Header{"Who": {who}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		reply := httptest.NewRecorder()
		r.server.ServeHTTP(reply, req)
		id := reply.Header().Get("Mcp-Session-Id")
		r.wantAs(202, who, "POST /mcp", `{"jsonrpc": "2.0", "method": "notifications/initialized"}`, "Mcp-Session-Id", id)
		return id
	}
	const recall = `{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "parrot", "arguments": {"input": "recall"}}}`
	adas := session("acme/ada")
	for who, knows := range map[string]bool{"acme/ada": true, "acme/bob": false, "other/ada": false} {
		reply := r.wantAs(200, who, "POST /mcp", recall, "Mcp-Session-Id", session(who))
		if strings.Contains(reply, "zebrafish") != knows || !strings.Contains(reply, "structured_data_get") {
			t.Errorf("%s: %s", who, reply)
		}
		if !knows {
			r.wantAs(403, who, "POST /mcp", recall, "Mcp-Session-Id", adas)
		}
	}
}

func TestKeysBelongToTenantsOrOperators(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	clients := map[string]*client.Client{}
	for name, key := range map[string]server.Key{"a": {Tenant: "a"}, "b": {Tenant: "b"}, "default": {}, "operator": {Name: "root", Operator: true}} {
		key.Name, key.Scopes = key.Name+"app", everyScope
		secret, err := server.AddKey(ctx, db, key)
		check(t, err)
		clients[name] = &client.Client{APIKey: secret}
	}
	r := start(t, server.Config{Store: db}, synth.Func("who", func(ctx context.Context, in string) (string, error) { return synth.Info(ctx).Tenant + in, nil }))
	for name, c := range clients {
		c.URL = r.URL
		if name == "operator" {
			continue
		}
		res, err := c.Run(ctx, client.RunRequest{Input: " says hi", RunID: "same", ThreadID: "same"})
		if check(t, err); res.Text != strings.TrimPrefix(name, "default")+" says hi" {
			t.Errorf("%s: %q", name, res.Text)
		}
	}
	groups := func(c *client.Client) (tenants []string) {
		usage, err := c.SumUsage(ctx, synth.UsageQuery{GroupBy: []string{"tenant"}})
		check(t, err)
		for _, group := range usage.Groups {
			tenants = append(tenants, group.Group["tenant"])
		}
		return tenants
	}
	operator := clients["operator"]
	if all, own, old := groups(operator), groups(clients["a"]), groups(clients["default"]); !slices.Equal(all, []string{"", "a", "b"}) || !slices.Equal(own, []string{"a"}) || len(old) != 1 {
		t.Errorf("the operator sees %q, a sees %q, and the default tenant %q", all, own, old)
	}
	budget := synth.Budget{Per: "month", Cost: 5}
	if err := clients["a"].SetBudgets(ctx, budget); !errors.Is(err, synth.ErrorKind("auth")) {
		t.Errorf("a tenant set its own budget: %v", err)
	}
	operator.Tenant = "a"
	check(t, operator.SetBudgets(ctx, budget))
	if got, err := clients["a"].Budgets(ctx); err != nil || !slices.Equal(got, []synth.Budget{budget}) {
		t.Error(got, err)
	}
	page, err := operator.Runs(ctx, client.Query{Words: "SAYS a", From: time.Now().Add(-time.Hour)})
	if check(t, err); len(page.Runs) != 1 || page.Runs[0].Text != "a says hi" {
		t.Errorf("%+v", page)
	}
	erased, err := operator.Erase(ctx, client.EraseRequest{Tenant: "a"})
	if check(t, err); erased.Runs != 1 || erased.Threads != 1 || erased.Keys != 1 || len(groups(&client.Client{URL: r.URL, APIKey: operator.APIKey})) != 3 {
		t.Errorf("%+v", erased)
	}
	_, err = clients["b"].Load(ctx, "same")
	check(t, err)
	check(t, server.RevokeKey(ctx, db, "b/app"))
	if keys, _ := server.Keys(ctx, db); len(keys) != 2 {
		t.Errorf("%+v", keys)
	}
}

func TestAWorkerFindsAndAnnouncesEveryTenantsRuns(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() journal.Store) {
		ctx, db, events := t.Context(), open(), make(chan string, 10)
		hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			var event struct {
				Data struct{ Tenant, Status string }
			}
			_ = json.NewDecoder(r.Body).Decode(&event)
			events <- event.Data.Tenant + " " + event.Data.Status
		}))
		defer hook.Close()
		sleeper := synth.Func("sleeper", func(ctx context.Context, _ string) (string, error) {
			return synth.Info(ctx).Tenant, synth.Sleep(ctx, "nap", 50*time.Millisecond)
		})
		sleeper.Quotas = []synth.Quota{{Rate: 1, Per: time.Hour}} // each tenant has its own
		for _, tenant := range []string{"", "a", "b"} {
			_, err := synth.Enqueue(ctx, sleeper, "go", synth.WithStore(journal.Tenant(db, tenant)), synth.WithRunID("same"))
			check(t, err)
		}
		start(t, server.Config{Store: open(), Webhooks: []string{hook.URL}, WebhookSecret: strings.Repeat("A", 44)}, sleeper)
		got := []string{<-events, <-events, <-events}
		if slices.Sort(got); !slices.Equal(got, []string{" done", "a done", "b done"}) {
			t.Errorf("%q", got)
		}
		if res, err := synth.Load(ctx, journal.Tenant(db, "b"), "same"); err != nil || res.Text != "b" {
			t.Error(res, err)
		}
	})
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: " + what)
		}
	}
}

func TestAScheduleTicksForTheTenantsThatResumeIt(t *testing.T) {
	agent := echo()
	agent.Schedules = []synth.Schedule{{Name: "often", Every: time.Second, Input: "tick"}}
	r := start(t, server.Config{SignIn: signInByHeader}, agent)
	if reply := r.wantAs(200, "b/staff", "GET /v1/schedules", ""); !strings.Contains(reply, `"paused":true`) {
		t.Error(reply)
	}
	r.wantAs(200, "a/staff", "POST /v1/schedules/echo/often/resume", "")
	hasRuns := func(who string) bool {
		return strings.Contains(r.wantAs(200, who, "GET /v1/runs?status=done", ""), "tick")
	}
	eventually(t, "a tick", func() bool { return hasRuns("a/staff") && hasRuns("/staff") })
	if hasRuns("b/staff") {
		t.Error("the schedule ticked for a tenant that never resumed it")
	}
}

func TestRetentionDeletesWhatIsOverAndKeepsItsUsage(t *testing.T) {
	r := start(t, server.Config{SignIn: signInByHeader, Retention: 200 * time.Millisecond}, parrot())
	for _, who := range []string{"/ada", "acme/ada"} {
		r.wantAs(200, who, "POST /v1/runs", `{"input": "hello", "run_id": "done", "thread_id": "over", "wait": true}`)
		r.wantAs(200, who, "POST /v1/runs", `{"input": "refund", "run_id": "paused", "thread_id": "open", "wait": true}`)
	}
	for _, who := range []string{"/ada", "acme/ada"} {
		eventually(t, "the deletion", func() bool {
			status, _ := r.as(who, "GET /v1/threads/over", "")
			return status == 404
		})
		r.wantAs(404, who, "GET /v1/runs/done", "")
		r.wantAs(200, who, "GET /v1/runs/paused", "")
		r.wantAs(200, who, "GET /v1/threads/open", "")
		if reply := r.wantAs(200, who, "GET /v1/usage", ""); !strings.Contains(reply, `"total":{"runs":2,`) {
			t.Error(reply)
		}
	}
}
