package server_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestScopes(t *testing.T) {
	db, keys := journal.NewMemory(), map[server.Scope]string{}
	for _, scope := range []server.Scope{server.Read, server.Run, server.Approve} {
		secret, err := server.CreateKey(t.Context(), db, "only-"+string(scope), scope)
		check(t, err)
		keys[scope] = secret
	}
	stored, err := db.Scan(t.Context(), "synth/keys", "", 0)
	if check(t, err); len(stored) != 3 || strings.Contains(fmt.Sprintf("%s", stored), keys[server.Run]) {
		t.Fatalf("%s", stored)
	}
	r := start(t, server.Config{Store: db}, asker(synth.Question{}))
	r.server.Handle("GET /app/", server.Public, http.NotFoundHandler())
	r.server.Handle("/extra", server.Run, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, server.Caller(r.Context()).Name) }))
	r.want(200, "GET /healthz", "")
	r.want(404, "GET /app/x", "")
	r.want(401, "GET /extra", "", "Authorization", "Bearer wrong")
	r.want(403, "GET /extra", "", "Authorization", "Bearer "+keys[server.Read])
	if got := r.want(200, "GET /extra", "", "X-AgentGuard-Key", keys[server.Run]); got != "only-run" {
		t.Error(got)
	}
	r.APIKey = keys[server.Run]
	res, _ := r.Run(t.Context(), client.RunRequest{Input: "hi"})
	answer := synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "Ada", By: "the boss"}
	if _, err := r.Resume(t.Context(), res.RunID, answer); !errors.Is(err, synth.ErrorKind("auth")) {
		t.Fatal(err)
	}
	r.APIKey = keys[server.Approve]
	res, err = r.Resume(t.Context(), res.RunID, answer)
	if check(t, err); res.Origin.Caller != "only-run" || !bytes.Contains(res.Steps[0].Output, []byte(`"by":"only-approve"`)) {
		t.Errorf("%+v %s", res.Origin, res.Steps[0].Output)
	}
	for scope := range keys {
		check(t, server.RevokeKey(t.Context(), db, "only-"+string(scope)))
	}
	time.Sleep(1100 * time.Millisecond)
	r.want(401, "GET /v1/runs", "", "Authorization", "Bearer "+keys[server.Read])

	start(t, server.Config{Store: db}, echo()).want(401, "GET /v1/runs", "")
	check(t, server.ResetKeys(t.Context(), db))
	start(t, server.Config{Store: db}, echo()).want(200, "GET /v1/runs", "")
}

func TestAWebPageCannotDriveALocalServer(t *testing.T) {
	r := start(t, server.Config{AllowOrigins: []string{"https://app.example"}}, echo())
	const body = `{"input": "x"}`
	r.want(403, "POST /v1/runs", body, "Origin", "https://other.example")
	r.want(403, "POST /v1/runs", body, "Origin", "null")
	r.want(403, "POST /v1/runs", body, "Origin", "http://127.0.0.1:1")
	r.want(403, "GET /v1/runs", "", "Host", "other.example")
	r.want(202, "POST /v1/runs", body, "Origin", r.URL)
	r.want(202, "POST /v1/runs", body, "Origin", "https://app.example")
	r.want(204, "OPTIONS /v1/runs", "", "Origin", "https://app.example")
	if _, err := r.server.Listen(t.Context(), ":0"); !errors.Is(err, synth.ErrConfig) {
		t.Errorf("listening everywhere without a key: %v", err)
	}
	w := httptest.NewRecorder() // its requests come from another machine
	if r.server.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "http://localhost/v1/runs", nil)); w.Code != 403 {
		t.Error(w.Code)
	}
}

func TestLimits(t *testing.T) {
	r := start(t, server.Config{Limits: server.Limits{MaxBody: 100, MaxRate: 1}}, echo())
	r.want(413, "POST /v1/runs", `{"input": "`+strings.Repeat("x", 100)+`"}`)
	for range 50 {
		if status, _ := r.raw("GET /v1/runs", ""); status == 429 {
			return
		}
	}
	t.Error("the rate is not limited")
}

// Each documented operation is served, and needs a key unless it says otherwise.
func TestOpenAPIMatchesTheRoutes(t *testing.T) {
	r := start(t, server.Config{APIKey: "secret"}, weather())
	key := []string{"Authorization", "Bearer secret"}
	text := r.want(200, "GET /v1/openapi.json", "", key...)
	var doc struct {
		Paths map[string]map[string]struct{ Security *[]any }
	}
	check(t, json.Unmarshal([]byte(text), &doc))
	for _, path := range []string{"/healthz", "/v1/runs", "/v1/runs/{id}", "/v1/runs/{id}/events", "/v1/runs/{id}/resume", "/v1/runs/{id}/cancel", "/v1/runs/{id}/fork"} {
		if doc.Paths[path] == nil {
			t.Errorf("%s is not documented", path)
		}
	}
	for path, operations := range doc.Paths {
		for _, method := range []string{"get", "post", "delete"} {
			line := strings.ToUpper(method) + " " + strings.NewReplacer("{", "", "}", "").Replace(path)
			op, documented := operations[method]
			if status, reply := r.raw(line, "", key...); documented == (status == 405 || strings.Contains(reply, "no route")) {
				t.Errorf("%s: documented is %t, and the status %d", line, documented, status)
			}
			if status, _ := r.raw(line, ""); documented && (status == 401) != (op.Security == nil) {
				t.Errorf("%s without a key: %d", line, status)
			}
		}
	}
	// Real replies fit their schemas.
	for _, call := range [][3]string{
		{"POST /v1/runs", "/v1/runs", `{"input": "x", "run_id": "a", "thread_id": "t", "wait": true}`},
		{"GET /v1/runs", "/v1/runs"}, {"GET /v1/agents", "/v1/agents"}, {"GET /v1/tools", "/v1/tools"}, {"GET /v1/threads/t", "/v1/threads/{id}"},
		{"POST /v1/chat/completions", "/v1/chat/completions", `{"model": "weather", "messages": [{"role": "user", "content": "x"}]}`},
	} {
		fits(t, text, call[1], strings.ToLower(strings.Fields(call[0])[0]), r.want(200, call[0], call[2], key...))
	}
}

func fits(t *testing.T, document, path, method, reply string) {
	t.Helper()
	var doc struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct{ Schema *jsonschema.Schema }
			}
		}
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	check(t, json.Unmarshal([]byte(strings.ReplaceAll(document, "#/components/schemas/", "#/$defs/")), &doc))
	schema := doc.Paths[path][method].Responses["2XX"].Content["application/json"].Schema
	schema.Defs = doc.Components.Schemas
	resolved, err := schema.Resolve(nil)
	check(t, err)
	var value any
	check(t, json.Unmarshal([]byte(reply), &value))
	if err := resolved.Validate(value); err != nil {
		t.Errorf("%s %s: %v", method, path, err)
	}
}
