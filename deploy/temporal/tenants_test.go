//go:build unix

package temporal_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/deploy/temporal"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestTenantsShareARunIDUnderTemporal(t *testing.T) {
	t.Parallel()
	driver, err := temporal.Dial(t.Context(), testenv.Temporal(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	defer driver.Close()
	woken := make(chan string, 3)
	agent := synth.Func("sleeper", func(ctx context.Context, in string) (string, error) {
		if err := synth.Sleep(ctx, "nap", 300*time.Millisecond); err != nil {
			return "", err
		}
		woken <- synth.Info(ctx).Tenant + " has " + in
		return "", nil
	})
	srv, err := server.New(server.Config{Store: journal.NewMemory(), Runners: []synth.Runner{agent}, Driver: driver, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer srv.Close()
	want := map[string]bool{}
	for _, tenant := range []string{"", "a", "b"} {
		ctx := server.WithCaller(t.Context(), server.Identity{Tenant: tenant})
		if _, err := srv.Enqueue(ctx, client.RunRequest{RunID: "same", Input: "the input of " + tenant}); err != nil {
			t.Fatal(err)
		}
		want[tenant+" has the input of "+tenant] = true
	}
	for range 3 {
		got := <-woken
		if !want[got] {
			t.Errorf("unexpected: %q", got)
		}
		delete(want, got)
	}
}
