package webhook

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// exampleSecret is that of the test vector which the Standard Webhooks libraries share.
const exampleSecret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheSignatureIsTheStandardOne(t *testing.T) {
	s, err := New(nil, nil, exampleSecret, nil)
	check(t, err)
	got := s.signature("msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if got != "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=" {
		t.Error(got)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for address, secret := range map[string]string{"https://a.test": "", "https://b.test": "c2hvcnQ=", "c.test/hook": exampleSecret} {
		if _, err := New(nil, []string{address}, secret, nil); !errors.Is(err, synth.ErrConfig) {
			t.Errorf("%s: %v", address, err)
		}
	}
}

// unreachable is a transport that sends nothing.
type unreachable struct{ tries *int }

func (u unreachable) RoundTrip(*http.Request) (*http.Response, error) {
	*u.tries++
	return nil, errors.New("no route")
}

func TestAStopThatACrashHidIsDeliveredForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store := t.Context(), journal.NewMemory()
		var deliveries []string
		s, err := New(store, []string{"https://hooks.test/private-token"}, exampleSecret, func(_ context.Context, id string) { deliveries = append(deliveries, id) })
		check(t, err)
		tries := 0
		s.client.Transport = unreachable{&tries}

		agent := synth.Func("echo", func(_ context.Context, text string) (string, error) { return text, nil })
		_, err = synth.Enqueue(ctx, agent, "hi", synth.WithStore(store), synth.WithRunID("a"))
		check(t, err)
		head, err := store.Head(ctx, "a")
		check(t, err)
		mark, err := s.Mark(ctx, "", head)
		check(t, err)
		time.Sleep(time.Minute)
		check(t, s.Recover(ctx)) // the run has not stopped, so the mark must stay
		_, err = synth.Resume(ctx, agent, "a", synth.WithStore(store))
		check(t, err)
		check(t, s.Recover(ctx))
		marks, err := store.Scan(ctx, markSpace, "", 0)
		check(t, err)
		recovered := len(deliveries)
		check(t, s.Announce(ctx, mark))
		if recovered != 1 || len(deliveries) != 1 || len(marks) != 0 {
			t.Fatalf("deliveries %v, marks %v", deliveries, marks)
		}

		began := time.Now()
		res := &synth.Result{Status: journal.Waiting}
		for res.Status == journal.Waiting {
			time.Sleep(time.Until(res.Wake))
			res, _ = synth.Resume(ctx, s.Runner(), deliveries[0], synth.WithStore(store))
		}
		if took := time.Since(began); res.Status != journal.Failed || tries != retries.Tries || took < 24*time.Hour {
			t.Errorf("it is %s after %d tries in %v", res.Status, tries, took)
		}
		if strings.Contains(string(strictjson.Must(res.Journal)), "private-token") {
			t.Error("the journal has the address")
		}
		_, _ = synth.Resume(ctx, s.Runner(), deliveries[0], synth.WithStore(store))
		if tries == retries.Tries {
			t.Error("a resume did not try again")
		}
	})
}
