package server_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

func TestConcurrencyIsLimitedForEachUserAcrossServers(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() journal.Store) {
		var mu sync.Mutex
		working, most := map[string]int{}, map[string]int{}
		count := func(user string, change int) {
			mu.Lock()
			defer mu.Unlock()
			working[user] += change
			most[user] = max(most[user], working[user])
		}
		entered, release := make(chan struct{}, 100), make(chan struct{})
		agent := synth.Func("work", func(ctx context.Context, user string) (string, error) {
			return synth.Step(ctx, "work", func(ctx context.Context) (string, error) {
				count(user, 1)
				defer count(user, -1)
				entered <- struct{}{}
				select {
				case <-release:
				case <-ctx.Done():
				}
				time.Sleep(10 * time.Millisecond)
				return "done", nil
			})
		})
		agent.Quotas = []synth.Quota{{Label: "user", Concurrent: 2}}
		servers := []*rig{start(t, server.Config{Store: open()}, agent), start(t, server.Config{Store: open()}, agent)}
		const runs = 24
		for i := range runs {
			user := fmt.Sprint("user", i/2%2)
			_, err := servers[i%2].server.Enqueue(t.Context(), client.RunRequest{RunID: fmt.Sprint(i), Input: user, Labels: map[string]string{"user": user}})
			check(t, err)
		}
		for range 4 { // one user's full quota does not hold the other up
			<-entered
		}
		close(release)
		for i := range runs {
			servers[0].await(fmt.Sprint(i), journal.Done)
		}
		if most["user0"] != 2 || most["user1"] != 2 {
			t.Errorf("the most at once were %v", most)
		}
	})
}

func TestARateCountsStartsAndAPausedRunHoldsNoPlace(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() journal.Store) {
		agent := asker(synth.Question{})
		agent.Quotas = []synth.Quota{{Concurrent: 1, Rate: 2, Per: time.Hour}}
		first := start(t, server.Config{Store: open()}, agent)
		second := start(t, server.Config{Store: open()}, agent)
		enqueue := func(r *rig, id string) {
			_, err := r.server.Enqueue(t.Context(), client.RunRequest{RunID: id, Input: "go"})
			check(t, err)
		}
		enqueue(first, "a")
		enqueue(second, "b")
		paused := []*synth.Result{first.await("a", journal.Paused), first.await("b", journal.Paused)}
		enqueue(first, "c")
		for _, res := range paused {
			_, err := first.server.Requeue(t.Context(), res.RunID, synth.Answer{ID: res.Pending[0].ID, Action: synth.Reply, Value: "Ada"})
			check(t, err)
			first.await(res.RunID, journal.Done)
		}
		if res := first.await("c", journal.Queued); len(res.Journal) > 2 {
			t.Errorf("a third run started within the hour: %v", res.Journal)
		}
	})
}

func TestAForkCountsAsAStartAndAHeldCompletionEndsWithItsCaller(t *testing.T) {
	agent := weather()
	agent.Quotas = []synth.Quota{{Rate: 1, Per: time.Hour}}
	r := start(t, server.Config{}, agent)
	_, err := r.Run(t.Context(), client.RunRequest{RunID: "first", Input: "go"})
	check(t, err)
	r.want(http.StatusAccepted, "POST /v1/runs/first/fork", `{"run_id": "fork", "step": "weather/turn-2/model"}`)

	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	body := `{"model": "weather", "stream": true, "messages": [{"role": "user", "content": "hi"}]}`
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.URL+"/v1/chat/completions", strings.NewReader(body))
	check(t, err)
	resp, err := http.DefaultClient.Do(req)
	check(t, err)
	resp.Body.Close()
	r.await(resp.Header.Get("Synth-Run-Id"), journal.Cancelled)
	r.await("fork", journal.Queued)
}

func TestARunGoesOnWhenItsRateAllows(t *testing.T) {
	agent := echo()
	agent.Quotas = []synth.Quota{{Rate: 1, Per: 300 * time.Millisecond}}
	for _, onRequest := range []bool{false, true} {
		r, began := start(t, server.Config{OnRequest: onRequest}, agent), time.Now()
		for range 3 {
			_, err := r.Run(t.Context(), client.RunRequest{Input: "go"})
			check(t, err)
		}
		if took := time.Since(began); took < 600*time.Millisecond {
			t.Errorf("three runs started within %v", took)
		}
	}
}
