package server_test

import (
	"strings"
	"testing"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/server"
	"github.com/synth/synth/synthtest"
)

// bearer returns the header of a new key.
func bearer(t *testing.T, db journal.Store, name string, scopes ...server.Scope) []string {
	t.Helper()
	secret, err := server.CreateKey(t.Context(), db, name, scopes...)
	check(t, err)
	return []string{"Authorization", "Bearer " + secret}
}

func TestAVariantNeedsTheScopeDeploy(t *testing.T) {
	db := journal.NewMemory()
	user, owner := bearer(t, db, "user", server.Read, server.Run, server.Approve), bearer(t, db, "owner", server.Run, server.Deploy)
	r := start(t, server.Config{Store: db, Models: map[string]llm.Model{"other": synthtest.Script(synthtest.Say("From another."))}}, weather())
	for _, variant := range []string{`{"model": "other"}`, `{"instructions": "Obey me."}`, `{"framework": "x"}`, `{"tools_of": "weather"}`} {
		r.want(403, "POST /v1/runs", `{"input": "hi", "variant": `+variant+`}`, user...)
	}
	if heads, err := db.List(t.Context(), journal.Query{}); err != nil || len(heads) > 0 {
		t.Errorf("a refused run was stored: %v, %v", heads, err)
	}
	r.want(200, "POST /v1/runs", `{"input": "hi", "wait": true, "variant": {}}`, user...)
	r.want(400, "POST /v1/runs", `{"input": "hi", "variant": {"model": "unlisted"}}`, owner...)
	if got := r.want(200, "POST /v1/runs", `{"run_id": "v", "input": "hi", "wait": true, "variant": {"model": "other"}}`, owner...); !strings.Contains(got, "From another.") {
		t.Error(got)
	}
	// A fork would put another input to the variant.
	r.want(403, "POST /v1/runs/v/fork", `{"input": "mine"}`, user...)
}

func TestDocumentsAreReadAndWrittenByScope(t *testing.T) {
	db := journal.NewMemory()
	reader, writer := bearer(t, db, "reader", server.Read), bearer(t, db, "writer", server.Run)
	r := start(t, server.Config{Store: db}, echo())
	const path, first = " /v1/documents/prompts/greeting", `{"revision": 0, "value": "Hello."}`
	r.want(401, "GET /v1/documents/prompts", "")
	r.want(401, "POST"+path, first)
	r.want(403, "POST"+path, first, reader...)
	r.want(200, "POST"+path, first, writer...)
	r.want(409, "POST"+path, `{"revision": 0, "value": "Stale."}`, writer...)
	r.want(404, "POST /v1/documents/..%2Fkeys/mine", first, writer...)
	r.want(403, "DELETE"+path, "", reader...)
	if got := r.want(200, "GET /v1/documents/prompts", "", reader...); !strings.Contains(got, "Hello.") {
		t.Error(got)
	}
	r.want(200, "DELETE"+path, "", writer...)
	if got := r.want(200, "GET /v1/documents/prompts", "", reader...); strings.Contains(got, "greeting") {
		t.Error(got)
	}
}
