package server_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestWebhooksFollowRunsAndOutliveTheirServer(t *testing.T) {
	t.Parallel()
	type received struct{ id, about string }
	var down atomic.Bool
	requests := make(chan received, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event struct {
			Type string
			Data struct {
				RunID string `json:"run_id"`
			}
		}
		if err := json.NewDecoder(r.Body).Decode(&event); err != nil || !strings.HasPrefix(r.Header.Get("Webhook-Signature"), "v1,") {
			t.Errorf("%v: %v", r.Header, err)
		}
		if down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		requests <- received{r.Header.Get("Webhook-Id"), event.Type + " " + event.Data.RunID}
	}))
	defer receiver.Close()
	expect := func(about string) string {
		t.Helper()
		got := <-requests
		if got.about != about {
			t.Errorf("got %q, want %q", got.about, about)
		}
		return got.id
	}
	cfg := server.Config{Store: journal.NewMemory(), Webhooks: []string{receiver.URL}, WebhookSecret: strings.Repeat("A", 32)}
	ctx, r := t.Context(), start(t, cfg, asker(synth.Question{}))

	_, _ = r.Run(ctx, client.RunRequest{Input: "go", RunID: "a"})
	r.await(expect("run.paused a"), journal.Done)
	_, err := r.Cancel(ctx, "a")
	check(t, err)
	expect("run.cancelled a")
	res, _ := r.Run(ctx, client.RunRequest{Input: "go", RunID: "b"})
	expect("run.paused b")

	down.Store(true)
	_, err = r.Resume(ctx, "b", synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "Ada"})
	check(t, err)
	id := expect("run.done b")
	r.await(id, journal.Waiting)
	r.want(http.StatusBadRequest, "POST /v1/runs/"+id+"/fork", "")
	check(t, r.server.Close())
	down.Store(false)
	start(t, cfg, asker(synth.Question{})).await(id, journal.Done)
	if again := expect("run.done b"); again != id || len(requests) > 0 {
		t.Errorf("the retry had the id %s, want %s, and %d more came", again, id, len(requests))
	}
}
