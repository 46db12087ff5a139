package program

import (
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestAGoTargetRunsUnderTheServersWorker(t *testing.T) {
	ctx, store := t.Context(), journal.NewMemory()
	p := &Program{Dir: "testdata/target", Store: store, Output: io.Discard}
	defer p.Close()
	if err := p.Start(ctx); err != nil {
		t.Fatal(err)
	}
	srv, err := server.New(server.Config{Store: store, Runners: p.Runners(), Drain: time.Hour, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	var res *synth.Result
	for ev := range srv.Stream(ctx, client.RunRequest{Agent: "napper", Input: "go"}) {
		res = ev.Result
	}
	if res == nil || res.Status != journal.Waiting {
		t.Errorf("the sleeper gave %+v", res)
	}
	for ev := range srv.Stream(ctx, client.RunRequest{Agent: "writer", Input: "go", RunID: "a"}) {
		if ev.Type == synth.EventStepEnd {
			break
		}
	}
	srv.Close() // which would take an hour if the program were not told
	res, err = synth.Load(ctx, store, "a")
	if err != nil || res.Status != journal.Interrupted {
		t.Fatalf("the writer gave %+v, %v", res, err)
	}
	// Only the program's own code can tell that its writes have no undo.
	plan, err := p.Runners()[1].(host.UndoPreviewer).PreviewUndo(ctx, store, "a")
	if err != nil || len(plan) == 0 || plan[0].Reason != "no_undo" {
		t.Errorf("the preview of an undo is %+v, %v", plan, err)
	}
}
