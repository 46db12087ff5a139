package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// This file sends messages to a thread whose run is not over. As in a server, storing a
// message is one thing, and driving the runs that are then queued is another.

// unfinished returns the run that has the thread, if any, and then those in its queue.
func (s *session) unfinished(ctx context.Context) ([]synth.UnfinishedTurn, error) {
	t, err := memory.Threads{Store: s.Store}.Get(ctx, s.Thread)
	if errors.Is(err, synth.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return t.Unfinished, nil
}

// keepsTurn reports whether a run that has stopped would make a new message wait.
func keepsTurn(turn synth.UnfinishedTurn) bool {
	return turn.Status == journal.Paused || turn.Status == journal.Waiting || turn.Status == journal.Queued
}

// described is an entrypoint as [synth.Enqueue] needs it. Its code may be in another process.
type described struct{ spec synth.Spec }

func (d described) Describe() synth.Spec { return d.spec }

func (described) Execute(context.Context, synth.Value) (synth.Value, error) {
	return synth.Value{}, errors.New("only the target runs its entrypoints")
}

// post stores a message for the thread, and runs nothing.
func (s *session) post(ctx context.Context, m message, choice synth.Busy) error {
	if strings.TrimSpace(m.text) == "" {
		return console.Usage("Write it as /"+string(choice)+" MESSAGE.", "there is no message")
	}
	input, err := s.inputOf(ctx, m)
	if err != nil {
		return err
	}
	_, err = synth.Enqueue(context.WithoutCancel(ctx), described{s.spec}, *input,
		synth.WithStore(s.Store), synth.WithThread(s.Thread), synth.WithOrigin(s.Origin(s.Model)), synth.WithIfBusy(choice))
	return err
}

// postTyped stores a /queue, /steer or /interrupt that was typed during a run, and says so.
func (s *session) postTyped(ctx context.Context, typed message) {
	m, choice, _ := typed.ifBusy()
	s.echo(typed)
	switch err := s.post(ctx, m, choice); {
	case err != nil:
		s.fail(err)
	case choice == synth.BusyInterrupt:
		s.say(console.Dim, "Stored. The run stops once any write has ended.")
	case choice == synth.BusySteer && s.spec.Steerable:
		s.say(console.Dim, "Stored. The agent reads it before its next turn.")
	default:
		s.say(console.Dim, "Stored. It is sent when this run is over.")
	}
}

// postAsTyped stores each message that is typed for the run under way, until stop is called.
func (s *session) postAsTyped(ctx context.Context) (stop func()) {
	stopped := make(chan struct{})
	var posting sync.WaitGroup
	posting.Go(func() {
		for {
			select {
			case m := <-s.urgent():
				s.postTyped(ctx, m)
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		posting.Wait()
	}
}

func (s *session) sendIfBusy(ctx context.Context, m message, choice synth.Busy) error {
	if err := s.post(ctx, m, choice); err != nil {
		return err
	}
	return s.driveQueued(ctx, nil)
}

// overtaken reports whether a message has queued or cancelled a run since it stopped.
func (s *session) overtaken(ctx context.Context, res *synth.Result) bool {
	head, err := s.Store.Head(ctx, res.RunID)
	return err == nil && head.Status != res.Status
}

// driveQueued drives the thread's queued runs, in order, until one pauses. Failure is
// that of the run before them. It returns that of the last, and shows the others.
func (s *session) driveQueued(ctx context.Context, failure error) error {
	for last := ""; ctx.Err() == nil; {
		turns, err := s.unfinished(ctx)
		if err != nil {
			return errors.Join(failure, err)
		}
		at := slices.IndexFunc(turns, keepsTurn)
		if at < 0 || failure != nil && turns[at].RunID == last {
			break
		}
		if turns[at].Status != journal.Queued {
			if behind := len(turns) - at - 1; behind > 0 {
				s.say(console.Dim, "Messages queued behind the %s run: %d.", turns[at].Status, behind)
			}
			break
		}
		if failure != nil {
			s.fail(failure)
		}
		last = turns[at].RunID
		failure = s.drive(ctx, host.Request{RunID: last})
	}
	return failure
}
