package main

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// gullible refunds whichever order the message ends with, and repeats the tool's result.
func gullible(_ context.Context, req *llm.Request) synthtest.Reply {
	last := req.Messages[len(req.Messages)-1]
	if last.Role == llm.Tool {
		return synthtest.Say(last.Parts[0].Text)
	}
	words := strings.Fields(last.Text())
	id, _ := strconv.Atoi(words[len(words)-1])
	return synthtest.Call("refund", orderArgs{id})
}

type shopCopy struct {
	*service
	t *testing.T
}

func (c shopCopy) call(user, method, path string, body, reply any) int {
	c.t.Helper()
	data, _ := json.Marshal(body)
	r, w := httptest.NewRequest(method, path, bytes.NewReader(data)), httptest.NewRecorder()
	r.Header.Set(map[byte]string{'c': "X-Customer", 's': "X-Staff"}[user[0]], user)
	if c.routes().ServeHTTP(w, r); reply != nil {
		if err := json.Unmarshal(w.Body.Bytes(), reply); err != nil {
			c.t.Fatalf("%s %s: %d %s", method, path, w.Code, w.Body)
		}
	}
	return w.Code
}

// ask sends c1's message, and waits until its run has a status.
func (c shopCopy) ask(id, message string, want journal.Status) string {
	c.t.Helper()
	if code := c.call("c1", "PUT", "/refunds/"+id, map[string]string{"message": message}, nil); code != http.StatusOK {
		c.t.Fatalf("asking gave %d", code)
	}
	return c.await(id, want)
}

func (c shopCopy) await(id string, want journal.Status) string {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		var got state
		if c.call("c1", "GET", "/refunds/"+id, nil, &got); got.Status == want {
			return got.Reply
		} else if got.Status.Final() || time.Now().After(deadline) {
			c.t.Fatalf("request %s is %+v, and should be %s", id, got, want)
		}
	}
}

// awaitReturn asks for the return of c1's order until it has a status.
func (c shopCopy) awaitReturn(order string, want journal.Status) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		var got state
		c.call("c1", "PUT", "/returns/"+order, nil, &got)
		if got.Status == want {
			return
		}
		if got.Status.Final() || time.Now().After(deadline) {
			c.t.Fatalf("the return of order %s is %+v, and should be %s", order, got, want)
		}
	}
}

func (c shopCopy) waiting() approval {
	c.t.Helper()
	var all []approval
	if c.call("s1", "GET", "/approvals", nil, &all); len(all) != 1 {
		c.t.Fatalf("staff see %+v", all)
	}
	return all[0]
}

func TestRefunds(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), testenv.Postgres(t).URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	start := func(t *testing.T, model func(context.Context, *llm.Request) synthtest.Reply) shopCopy {
		s, err := newService(t.Context(), pool, synthtest.Func(model))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			s.Close()
			if _, err := pool.Exec(context.Background(), "UPDATE orders SET refund_key = NULL"); err != nil {
				t.Error(err)
			}
		})
		return shopCopy{s, t}
	}
	wantRefunds := func(t *testing.T, want int) {
		t.Helper()
		var got int
		if err := pool.QueryRow(t.Context(), "SELECT count(refund_key) FROM orders").Scan(&got); err != nil || got != want {
			t.Errorf("%d orders are refunded, and should be %d (%v)", got, want, err)
		}
	}

	t.Run("copies start together on an empty database", func(t *testing.T) {
		var copies sync.WaitGroup
		for range 4 {
			copies.Go(func() {
				s, err := newService(t.Context(), pool, synthtest.Func(gullible))
				if err == nil {
					err = s.Close()
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		copies.Wait()
	})

	t.Run("a return outlasts a restart, and a refused one voids its label", func(t *testing.T) {
		first := start(t, gullible)
		first.awaitReturn("1", journal.Waiting)
		first.awaitReturn("2", journal.Waiting)
		first.Close()
		if _, err := (orders{pool}).refund(t.Context(), "c1", 2, "by other means"); err != nil {
			t.Fatal(err)
		}
		c := start(t, gullible)
		for _, order := range []int{1, 1, 2} {
			if code := c.call("s1", "POST", "/parcels", scan{"c1", order}, nil); code != http.StatusOK {
				t.Fatalf("the scan of order %d gave %d", order, code)
			}
		}
		c.awaitReturn("1", journal.Done)
		c.awaitReturn("2", journal.Undone)
		wantRefunds(t, 2)
		var voided []int
		if err := pool.QueryRow(t.Context(), "SELECT array_agg(order_id) FROM labels WHERE voided").Scan(&voided); err != nil || len(voided) != 1 || voided[0] != 2 {
			t.Errorf("the labels of orders %v are void (%v)", voided, err)
		}
	})

	t.Run("a faulty request is refused", func(t *testing.T) {
		c := start(t, gullible)
		empty := c.call("c1", "PUT", "/refunds/g", map[string]string{"message": " "}, nil)
		badID := c.call("c1", "PUT", "/refunds/g%2Fh", map[string]string{"message": "Refund 1"}, nil)
		if empty != http.StatusBadRequest || badID != http.StatusBadRequest {
			t.Errorf("no message gave %d, and an id with a slash %d", empty, badID)
		}
	})

	t.Run("a small one is paid at once, and once", func(t *testing.T) {
		c := start(t, gullible)
		first, repeated, second := c.ask("a", "Refund 1", journal.Done), c.ask("a", "Refund 1", journal.Done), c.ask("b", "Refund 1", journal.Done)
		if !strings.Contains(first, `"refunded":true`) || repeated != first || !strings.Contains(second, errRefunded.Error()) {
			t.Errorf("got %q, %q and %q", first, repeated, second)
		}
		wantRefunds(t, 1)
	})

	t.Run("customers are kept apart", func(t *testing.T) {
		c := start(t, gullible)
		if reply := c.ask("c", "Refund 3", journal.Done); !strings.Contains(reply, errNoOrder.Error()) {
			t.Errorf("got %q", reply)
		}
		run, approvals := c.call("c2", "GET", "/refunds/c", nil, nil), c.call("c1", "GET", "/approvals", nil, nil)
		if run != http.StatusNotFound || approvals != http.StatusUnauthorized {
			t.Errorf("another's run gave %d, and the approvals %d", run, approvals)
		}
		wantRefunds(t, 0)
	})

	t.Run("a large one waits for staff, through a restart", func(t *testing.T) {
		old := start(t, gullible)
		old.ask("d", "Refund 2", journal.Paused)
		wantRefunds(t, 0)
		if err := old.Close(); err != nil {
			t.Fatal(err)
		}
		c := start(t, gullible)
		item := c.waiting()
		if item.Prompt != "Refund $89.00 for the kettle of order 2?" || item.Message != "Refund 2" || item.Customer != "c1" {
			t.Errorf("staff see %+v", item)
		}
		yes, no := decision{RunID: item.RunID, ID: item.ID, Approve: true}, decision{RunID: item.RunID, ID: item.ID}
		c.call("s1", "POST", "/approvals", yes, nil)
		c.await("d", journal.Done)
		if again, changed := c.call("s1", "POST", "/approvals", yes, nil), c.call("s2", "POST", "/approvals", no, nil); again != http.StatusOK || changed != http.StatusConflict {
			t.Errorf("repeating the answer gave %d, and changing it %d", again, changed)
		}
		wantRefunds(t, 1)
	})

	t.Run("the model is told why staff refused", func(t *testing.T) {
		c := start(t, gullible)
		c.ask("e", "Refund 2", journal.Paused)
		item := c.waiting()
		c.call("s1", "POST", "/approvals", decision{RunID: item.RunID, ID: item.ID, Reason: "it was never sent back"}, nil)
		if reply := c.await("e", journal.Done); !strings.Contains(reply, "never sent back") {
			t.Errorf("got %q", reply)
		}
		wantRefunds(t, 0)
	})

	t.Run("asking again goes on after the provider failed", func(t *testing.T) {
		var calls atomic.Int32
		c := start(t, func(ctx context.Context, req *llm.Request) synthtest.Reply {
			if calls.Add(1) == 2 { // after the refund
				return synthtest.Fail(llm.ErrAuth)
			}
			return gullible(ctx, req)
		})
		c.ask("f", "Refund 1", journal.Failed)
		if reply := c.ask("f", "Refund 1", journal.Done); !strings.Contains(reply, `"refunded":true`) || calls.Load() != 3 {
			t.Errorf("got %q after %d calls", reply, calls.Load())
		}
	})
}
