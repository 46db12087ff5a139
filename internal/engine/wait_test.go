package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// bareOwner gives the engine's payloads no meaning.
type bareOwner struct{}

func (bareOwner) Head(t *record.Tree) *journal.Head {
	return &journal.Head{Kind: journal.RunLog, Status: t.State.Status}
}
func (bareOwner) Recorded(*record.Tree, *record.Step) {}
func (bareOwner) DoubtItem(engine.Doubt) (string, *record.Start) {
	panic("no write is expected to be in doubt")
}
func (bareOwner) Publish() {}
func (bareOwner) Resolve(context.Context, engine.Scope, engine.Doubt) (*record.End, error) {
	return nil, errors.New("no write is expected to be in doubt")
}

// drive claims the run "r", and takes it as far as body goes.
func drive(t *testing.T, store journal.Store, body func(*engine.Scope) error) error {
	t.Helper()
	run, err := engine.Claim(t.Context(), engine.Config{Store: store, ID: "r", Owner: bareOwner{}})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	if _, err := store.Head(t.Context(), "r"); err != nil {
		run.Begin(&record.Header{Entry: "root"})
	}
	if err := run.TakePosts(); err != nil {
		t.Fatal(err)
	}
	_, err = run.Drive(func(top engine.Scope) error {
		plan := &engine.Plan{Key: "root", Start: record.Start{Kind: "root", Effect: record.Group}}
		_, err := top.Execute(top.Context, plan, func(s engine.Scope) (*record.End, error) { return nil, body(&s) })
		return err
	})
	return err
}

// receive waits for a message, and returns its value or "timeout".
func receive(s *engine.Scope, step, message string, timeout time.Duration) (string, error) {
	waiter, err := s.Raise(s, &engine.WaitPlan{Key: s.Key(step), Kind: "wait", Start: func(int) *record.Start {
		wait := &record.Wait{Message: message}
		if timeout > 0 {
			wait.Until = time.Now().Add(timeout)
		}
		return &record.Start{Kind: "wait", Effect: record.Group, Wait: wait}
	}})
	if err != nil {
		return "", err
	}
	end, err := s.Await(s, waiter, nil)
	if err != nil || end.TimedOut {
		return "timeout", err
	}
	return record.OutputAs[struct{ Value string }](end).Value, nil
}

func send(t *testing.T, store journal.Store, name, key, value string) {
	t.Helper()
	time.Sleep(time.Second)
	body, _ := json.Marshal(map[string]any{"at": time.Now(), "value": value})
	if _, err := engine.Post(t.Context(), store, "r", &record.Message{Name: name, Key: key, Body: body}); err != nil {
		t.Fatal(err)
	}
}

func requirePause(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, fault.Paused) {
		t.Fatalf("want a pause, got %v", err)
	}
}

func TestEarlyMessagesAreKeptInOrderAndDeliveredOncePerKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := journal.NewMemory()
		var got []string
		body := func(s *engine.Scope) error {
			got = nil
			for i, name := range []string{"go", "parcel", "parcel", "parcel"} {
				value, err := receive(s, strconv.Itoa(i), name, 0)
				if err != nil {
					return err
				}
				got = append(got, value)
			}
			return nil
		}
		requirePause(t, drive(t, store, body))
		send(t, store, "parcel", "z", "first")
		send(t, store, "parcel", "a", "second")
		requirePause(t, drive(t, store, body))
		if due, err := store.List(t.Context(), journal.Query{Due: time.Now()}); err != nil || len(due) > 0 {
			t.Errorf("kept messages leave %d runs due (%v)", len(due), err)
		}
		send(t, store, "parcel", "z", "first again")
		send(t, store, "go", "", "start")
		requirePause(t, drive(t, store, body))
		send(t, store, "parcel", "a", "second again")
		send(t, store, "parcel", "m", "third")
		if err := drive(t, store, body); err != nil || !slices.Equal(got, []string{"start", "first", "second", "third"}) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestAWaitEndsWithItsMessageOrItsTimeWhicheverCameFirst(t *testing.T) {
	for sentAfter, want := range map[time.Duration]string{time.Minute: "[here timeout]", 90 * time.Minute: "[timeout here]"} {
		synctest.Test(t, func(t *testing.T) {
			store := journal.NewMemory()
			var got [2]string
			body := func(s *engine.Scope) (err error) {
				if got[0], err = receive(s, "first", "parcel", time.Hour); err != nil {
					return err
				}
				got[1], err = receive(s, "second", "parcel", time.Hour)
				return err
			}
			began := time.Now()
			requirePause(t, drive(t, store, body))
			if head, _ := store.Head(t.Context(), "r"); !head.Wake.Equal(began.Add(time.Hour)) {
				t.Errorf("the run wakes at %v", head.Wake)
			}
			time.Sleep(sentAfter)
			send(t, store, "parcel", "1", "here")
			var err error
			for range 2 { // no owner looks until long after both
				time.Sleep(24 * time.Hour)
				err = drive(t, store, body)
				if err == nil {
					break
				}
			}
			if err != nil || fmt.Sprint(got) != want {
				t.Errorf("sent after %v: got %v, %v", sentAfter, got, err)
			}
		})
	}
}

func TestAMessageThatComesDuringAPassStartsAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := journal.NewMemory()
		passes := 0
		err := drive(t, store, func(s *engine.Scope) error {
			passes++
			_, err := receive(s, "wait", "parcel", 0)
			if passes == 1 {
				send(t, store, "parcel", "1", "here")
				synctest.Wait()
			}
			return err
		})
		if err != nil || passes != 2 {
			t.Errorf("%v after %d passes", err, passes)
		}
	})
}
