package server_test

import (
	"encoding/json"
	"net/http"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestAListReportsADamagedRunAndGoesOn(t *testing.T) {
	ctx, db, runner := t.Context(), journal.NewMemory(), asker(synth.Question{})
	for _, id := range []string{"sound", "damaged"} {
		_, _ = runner.Run(ctx, "go", synth.WithStore(db), synth.WithRunID(id))
	}
	w, err := db.Claim(ctx, "damaged", nil)
	check(t, err)
	check(t, w.Append(ctx, journal.Batch{Records: []journal.Record{{Seq: w.Seq() + 1, Time: time.Now(), Kind: "start", Data: []byte("[]")}}}))
	check(t, w.Release(ctx))

	var page client.PendingPage
	check(t, json.Unmarshal([]byte(start(t, server.Config{Store: db}, runner).want(http.StatusOK, "GET /v1/pending", "")), &page))
	if len(page.Pending) != 1 || page.Pending[0].RunID != "sound" || len(page.Unreadable) != 1 || page.Unreadable[0].RunID != "damaged" {
		t.Errorf("got %+v", page)
	}
}
