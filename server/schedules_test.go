package server_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestATickIsOneRunOnAnyNumberOfServers(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() journal.Store) {
		var mu sync.Mutex
		ran := map[string]int{}
		ticked := make(chan struct{}, 100)
		work := synth.Func("work", func(ctx context.Context, in struct{ Topic string }) (string, error) {
			return synth.Step(ctx, "send", func(ctx context.Context) (string, error) {
				mu.Lock()
				defer mu.Unlock()
				ran[synth.Info(ctx).Labels["synth.tick"]]++
				ticked <- struct{}{}
				return in.Topic, nil
			})
		})
		digest := flow.Scheduled(&flow.Pipeline{Name: "digest", Stages: []synth.Runner{work}},
			synth.Schedule{Name: "often", Every: time.Second, Input: map[string]string{"Topic": "news"}, Overlap: true})
		first := start(t, server.Config{Store: open()}, digest)
		second := start(t, server.Config{Store: open()}, digest)
		for range 3 {
			<-ticked
		}
		paused, err := first.PauseSchedule(t.Context(), "digest", "often")
		check(t, err)
		if res := first.await(paused.LastRun, journal.Done); res.Text != "news" {
			t.Errorf("the tick's run gave %q", res.Text)
		}
		all, err := second.Schedules(t.Context())
		check(t, err)
		if len(all) != 1 || !all[0].Paused || !all[0].Next.IsZero() {
			t.Errorf("the other server lists %+v", all)
		}
		mu.Lock()
		for tick, times := range ran {
			if times != 1 || tick == "" {
				t.Errorf("the tick %q ran %d times", tick, times)
			}
		}
		mu.Unlock()

		triggered, err := second.TriggerSchedule(t.Context(), "digest", "often")
		check(t, err)
		second.await(triggered.RunID, journal.Done)
		resumed, err := second.ResumeSchedule(t.Context(), "digest", "often")
		if err != nil || resumed.Paused || resumed.Next.IsZero() || resumed.LastRun != paused.LastRun {
			t.Errorf("resumed as %+v: %v", resumed, err)
		}
		first.want(http.StatusNotFound, "POST /v1/schedules/digest/never/pause", "")
	})
}

func TestABadScheduleOrQuotaStopsTheServerFromStarting(t *testing.T) {
	for _, runner := range []synth.Runner{
		flow.Scheduled(echo(), synth.Schedule{Name: "s", Cron: "soon", Input: "go"}),
		flow.Limited(echo(), synth.Quota{Rate: 3}),
		flow.Limited(echo(), synth.Quota{Concurrent: 3}, synth.Quota{Concurrent: 4, Rate: 1, Per: time.Second}),
	} {
		if _, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{runner}}); !errors.Is(err, synth.ErrConfig) {
			t.Errorf("%+v: %v", runner.Describe(), err)
		}
	}
}
