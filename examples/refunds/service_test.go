package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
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
	t   *testing.T
	url string
}

// signedIn adds the header that stands for a user's session. A customer's id begins with c.
type signedIn string

func (user signedIn) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set(map[byte]string{'c': "X-Customer", 's': "X-Staff", 'x': "X-Nobody"}[user[0]], string(user))
	return http.DefaultTransport.RoundTrip(r)
}

func (c shopCopy) as(user signedIn) *client.Client {
	return &client.Client{URL: c.url + "/agents", HTTPClient: &http.Client{Transport: user}}
}

// ask sends c1's message, and returns the reply of a run that stops with the given status.
func (c shopCopy) ask(id, message string, want journal.Status) string {
	c.t.Helper()
	res, err := c.as("c1").Run(c.t.Context(), client.RunRequest{Input: message, RunID: id})
	return c.wantStatus(res, err, want).Text
}

func (c shopCopy) wantStatus(res *synth.Result, err error, want journal.Status) *synth.Result {
	c.t.Helper()
	if res == nil || res.Status != want {
		c.t.Fatalf("got %+v and %v, want a run that is %s", res, err, want)
	}
	return res
}

// startReturn returns the id of a return of c1's order, which waits for its parcel.
func (c shopCopy) startReturn(order int) string {
	c.t.Helper()
	res, err := c.as("c1").Run(c.t.Context(), client.RunRequest{Agent: returnsName, Input: orderArgs{order}})
	return c.wantStatus(res, err, journal.Waiting).RunID
}

// scan has staff find the return of c1's order, and say that its parcel has come.
func (c shopCopy) scan(order string, want journal.Status) {
	c.t.Helper()
	ctx, staff := c.t.Context(), c.as("s1")
	page, err := staff.Runs(ctx, client.Query{
		Agent: returnsName, Status: []journal.Status{journal.Waiting}, Labels: map[string]string{customerLabel: "c1"}, Words: "order " + order,
	})
	if err != nil || len(page.Runs) != 1 {
		c.t.Fatalf("staff find %+v, %v", page, err)
	}
	res, err := staff.SendSignal(ctx, page.Runs[0].RunID, synth.Signal{Name: parcelSignal, Value: parcel{"s1"}, Key: "arrived"})
	for deadline := time.Now().Add(time.Minute); err == nil && !res.Status.Final() && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		res, err = staff.Load(ctx, res.RunID)
	}
	c.wantStatus(res, err, want)
}

func (c shopCopy) waiting() client.Pending {
	c.t.Helper()
	page, err := c.as("s1").Pending(c.t.Context(), client.Query{})
	if err != nil || len(page.Pending) != 1 {
		c.t.Fatalf("staff see %+v, %v", page, err)
	}
	return page.Pending[0]
}

const errAuth = synth.ErrorKind("auth")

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
		web := httptest.NewServer(s.routes())
		t.Cleanup(web.Close)
		return shopCopy{s, t, web.URL}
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
		first.startReturn(2)
		if _, err := first.as("c1").SendSignal(t.Context(), first.startReturn(1), synth.Signal{Name: parcelSignal}); !errors.Is(err, errAuth) {
			t.Errorf("the customer said that their own parcel had come: %v", err)
		}
		first.Close()
		if _, err := (orders{pool}).refund(t.Context(), "c1", 2, "by other means"); err != nil {
			t.Fatal(err)
		}
		c := start(t, gullible)
		c.scan("1", journal.Done)
		c.scan("2", journal.Undone)
		wantRefunds(t, 2)
		var voided []int
		if err := pool.QueryRow(t.Context(), "SELECT array_agg(order_id) FROM labels WHERE voided").Scan(&voided); err != nil || len(voided) != 1 || voided[0] != 2 {
			t.Errorf("the labels of orders %v are void (%v)", voided, err)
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
		if _, err := c.as("c2").Load(t.Context(), "c"); !errors.Is(err, synth.ErrNotFound) {
			t.Errorf("another's run gave %v", err)
		}
		asAnother := client.RunRequest{Input: "Refund 3", Labels: map[string]string{customerLabel: "c2"}}
		for _, user := range []signedIn{"c1", "x"} {
			if _, err := c.as(user).Run(t.Context(), asAnother); !errors.Is(err, errAuth) {
				t.Errorf("%s asked as another customer: %v", user, err)
			}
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
		if item.Prompt != "Refund $89.00 for the kettle of order 2?" {
			t.Errorf("staff see %+v", item)
		}
		yes, no := synth.Answer{ID: item.ID, Action: synth.Approve}, synth.Answer{ID: item.ID, Action: synth.Reject}
		if _, err := c.as("c1").Resume(t.Context(), "d", yes); !errors.Is(err, errAuth) {
			t.Errorf("the customer approved their own refund: %v", err)
		}
		for range 2 {
			res, err := c.as("s1").Resume(t.Context(), "d", yes)
			c.wantStatus(res, err, journal.Done)
		}
		if _, err := c.as("s2").Resume(t.Context(), "d", no); !errors.Is(err, synth.ErrConflict) {
			t.Errorf("changing the answer gave %v", err)
		}
		wantRefunds(t, 1)
	})

	t.Run("the model is told why staff refused", func(t *testing.T) {
		c := start(t, gullible)
		c.ask("e", "Refund 2", journal.Paused)
		res, err := c.as("s1").Resume(t.Context(), "e", synth.Answer{ID: c.waiting().ID, Action: synth.Reject, Value: "it was never sent back"})
		if reply := c.wantStatus(res, err, journal.Done).Text; !strings.Contains(reply, "never sent back") {
			t.Errorf("got %q", reply)
		}
		wantRefunds(t, 0)
	})

	t.Run("a customer resumes their run after the provider failed", func(t *testing.T) {
		var calls atomic.Int32
		c := start(t, func(ctx context.Context, req *llm.Request) synthtest.Reply {
			if calls.Add(1) == 2 { // after the refund
				return synthtest.Fail(llm.ErrAuth)
			}
			return gullible(ctx, req)
		})
		c.ask("f", "Refund 1", journal.Failed)
		res, err := c.as("c1").Resume(t.Context(), "f")
		if reply := c.wantStatus(res, err, journal.Done).Text; !strings.Contains(reply, `"refunded":true`) || calls.Load() != 3 {
			t.Errorf("got %q after %d calls", reply, calls.Load())
		}
	})
}
