//go:build unix

package temporal_test

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/deploy/temporal"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestScheduledRunsKeepToAQuotaUnderTemporal(t *testing.T) {
	t.Parallel()
	driver, err := temporal.Dial(t.Context(), testenv.Temporal(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	defer driver.Close()
	var working atomic.Int32
	together := make(chan int32, 100)
	agent := synth.Func("digest", func(ctx context.Context, _ string) (string, error) {
		return synth.Step(ctx, "send", func(context.Context) (string, error) {
			defer working.Add(-1)
			together <- working.Add(1)
			time.Sleep(1500 * time.Millisecond) // longer than the interval, so that ticks pile up
			return "sent", nil
		})
	})
	agent.Schedules = []synth.Schedule{{Name: "often", Every: time.Second, Input: "go", Overlap: true}}
	agent.Quotas = []synth.Quota{{Concurrent: 1}}
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{agent}, Driver: driver, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	for range 3 {
		if count := <-together; count != 1 {
			t.Errorf("%d runs worked at once", count)
		}
	}
}
