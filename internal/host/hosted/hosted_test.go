package hosted

import (
	"context"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
	"github.com/synth/synth/llm"
)

func connect(t *testing.T, h *Host) (address, token string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { h.Close() })
	return "http://" + listener.Addr().String(), h.Start(listener)
}

// ownHost ends its host with it, as a guest's exit does.
type ownHost struct {
	*Guest
	host *Host
}

func (o ownHost) Close() error { return o.host.Close() }

func TestAGuestIsAStore(t *testing.T) {
	storetest.Suite{Create: func(t *testing.T) func() journal.Store {
		db := journal.NewMemory()
		return func() journal.Store {
			h := &Host{Store: db}
			address, token := connect(t, h)
			g, err := Dial(t.Context(), address, token)
			if err != nil {
				t.Fatal(err)
			}
			return journal.WithAbilities(ownHost{g, h}, journal.AbilitiesOf(g.Store()))
		}
	}}.Run(t)
}

func TestAGuestKnowsTheFilesOfItsHostsStore(t *testing.T) {
	db := journal.WithAbilities(journal.NewMemory(), journal.Abilities{Files: []string{"/data/runs.db"}})
	address, token := connect(t, &Host{Store: journal.Checked(db)})
	g, err := Dial(t.Context(), address, token)
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	if files := journal.AbilitiesOf(g.Store()).Files; len(files) != 1 || files[0] != "/data/runs.db" {
		t.Errorf("got %q", files)
	}
}

func TestOnlyTheTokenIsGood(t *testing.T) {
	address, _ := connect(t, &Host{Store: journal.NewMemory()})
	if _, err := Dial(t.Context(), address, "guess"); err == nil {
		t.Error("a wrong token was accepted")
	}
}

func TestARunsTokenReachesOnlyThatRun(t *testing.T) {
	ctx, db := t.Context(), journal.NewMemory()
	for _, id := range []string{"mine", "other"} {
		if _, err := synth.Enqueue(ctx, &synth.Agent{}, "hello", synth.WithStore(db), synth.WithRunID(id), synth.WithThread(id)); err != nil {
			t.Fatal(err)
		}
	}
	scope, err := ClaimRun(ctx, db, "mine", "mine", "bundle/a/")
	if err != nil {
		t.Fatal(err)
	}
	h := &Host{Store: scope}
	address, token := connect(t, h)
	g, err := Dial(ctx, address, token)
	if err != nil {
		t.Fatal(err)
	}
	for id, shown := range map[string]bool{"mine": true, "thread/mine": true, "other": false, "thread/other": false} {
		_, readErr := g.Read(ctx, id, 1, 0)
		_, claimErr := g.Claim(ctx, id, nil)
		if (readErr == nil) != shown || (claimErr == nil) != shown || g.Delete(ctx, id) == nil {
			t.Errorf("%s: %v, %v", id, readErr, claimErr)
		}
	}
	if _, err := g.List(ctx, journal.Query{}); err == nil {
		t.Error("it lists runs")
	}
	if err := g.Put(ctx, "synth/keys", "k", []byte("v")); err != nil {
		t.Fatal(err)
	}
	if _, err := db.Get(ctx, "synth/keys", "k"); err == nil {
		t.Error("it wrote outside its own spaces")
	}
	h.Close()
	if _, err := db.Claim(ctx, "mine", nil); err != nil {
		t.Errorf("the claim outlived the host: %v", err)
	}
}

func TestAGuestHasItsWorkersSettings(t *testing.T) {
	overloaded := func(context.Context, string) (string, error) {
		return "", &llm.Error{Kind: llm.ErrOverloaded, Retry: true}
	}
	writeForEver := func(ctx context.Context, _ string) (string, error) {
		for i := 0; ; i++ {
			if _, err := synth.Step(ctx, fmt.Sprint(i), func(context.Context) (int, error) { return i, nil }); err != nil {
				return "", err
			}
		}
	}
	draining := make(chan struct{})
	close(draining)
	for want, c := range map[journal.Status]struct {
		code     func(context.Context, string) (string, error)
		retryFor time.Duration
		draining chan struct{}
	}{
		journal.Waiting:     {code: overloaded},
		journal.Failed:      {code: overloaded, retryFor: -1},
		journal.Interrupted: {code: writeForEver, draining: draining},
	} {
		ctx, db, agent := t.Context(), journal.NewMemory(), synth.Func("agent", c.code)
		if _, err := synth.Enqueue(ctx, agent, "go", synth.WithStore(db), synth.WithRunID("a")); err != nil {
			t.Fatal(err)
		}
		address, token := connect(t, &Host{Store: db, Brief: Brief{RunID: "a", Worker: &Worker{RetryFor: c.retryFor}}, Draining: c.draining})
		g, err := Dial(ctx, address, token)
		if err == nil {
			err = g.Drive(ctx, []synth.Runner{agent})
		}
		if head, _ := db.Head(ctx, "a"); err != nil || head.Status != want {
			t.Errorf("the run is %s, want %s: %v", head.Status, want, err)
		}
	}
}
