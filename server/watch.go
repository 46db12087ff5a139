package server

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A follower gives one watcher a run's events in order: from the feed while the run
// is driven here, and otherwise from the journal, so that any replica can serve them.
type follower struct {
	*watcher
	s  *Server
	id string
	// sent is the number of the last record whose events have been passed on.
	sent int64
	// from is that of the last record from before the request set the run going.
	from int64
	// reader has folded the journal as far as it has been read. Unsent holds its events
	// that may not have been passed on, and lastStop its latest event with a Result.
	reader   *synth.EventReader
	unsent   []synth.Event
	lastStop synth.Event
	// relayed follows the text of a run that another server drives.
	relayed relayReader
	// emit takes a batch of events. An empty one means that nothing has happened for a while.
	emit func([]synth.Event) error
}

const (
	firstPoll, slowestPoll = 50 * time.Millisecond, 500 * time.Millisecond
	keepAlive              = 15 * time.Second
)

// follow emits events until the one with the Result, which it also returns.
func (f *follower) follow(ctx context.Context, justQueued bool) (*synth.Result, error) {
	timer := time.NewTimer(firstPoll)
	defer timer.Stop()
	f.relayed.again = f.again
	defer func() {
		if !f.relayed.renewed.IsZero() {
			f.s.endRelay(ctx, runKey(ctx, f.id))
		}
	}()
	pause, poll, spoke := firstPoll, !justQueued, time.Now()
	for {
		events, live, err := f.next(ctx, poll)
		if err == nil && (len(events) > 0 || time.Since(spoke) >= keepAlive) {
			pause, spoke, err = firstPoll, time.Now(), f.emit(events)
		}
		if err != nil {
			return nil, err
		}
		if n := len(events); n > 0 && events[n-1].Result != nil {
			return events[n-1].Result, nil
		}
		switch {
		case live:
			timer.Reset(keepAlive)
		case len(f.relayed.open) > 0:
			timer.Reset(min(pause, relayEvery))
		default:
			timer.Reset(pause)
		}
		select {
		case <-f.ready:
		case <-timer.C:
			pause = min(pause*3/2, slowestPoll)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-f.s.running.Done():
			if !f.fed() {
				return nil, draining()
			}
			sleep(ctx, firstPoll)
		}
		poll = true
	}
}

func (f *follower) next(ctx context.Context, poll bool) (events []synth.Event, live bool, err error) {
	queue, base, live := f.take()
	if !live && len(queue) == 0 {
		if poll {
			events, err = f.poll(ctx)
		}
		return events, false, err
	}
	if base > f.sent && !f.lastOnly {
		// The run has been seen to get this far, but its last records may still be on their way.
		for tries := 0; ; tries++ {
			if err := f.read(ctx); err != nil {
				return nil, live, err
			}
			if f.reader.Seq() >= base || tries == 1000 || !sleep(ctx, 10*time.Millisecond) {
				break
			}
		}
		events = f.relayed.follow(f.takeStored(base))
		f.sent = base
	}
	events = append(events, f.relayed.forget(f.id)...)
	floor := f.sent
	for _, ev := range queue {
		if ev.Result != nil && ev.Seq > f.from {
			return append(events, ev), live, nil
		}
		if ev.Result == nil && (ev.Seq == 0 || ev.Seq > floor) {
			events, f.sent = append(events, ev), max(f.sent, ev.Seq)
			if opensPair(ev) {
				f.sent = ev.Seq - 1
			}
		}
	}
	return events, live, nil
}

// opensPair reports whether another event follows with the same number.
func opensPair(ev synth.Event) bool {
	return ev.Type == synth.EventToolResult || ev.Type == synth.EventStepStart && ev.Span != nil && ev.Span.Kind == "tool"
}

// read folds the records that have been stored since the last call.
func (f *follower) read(ctx context.Context) error {
	if f.reader == nil {
		f.reader = synth.NewEventReader(f.id)
	}
	records, err := f.s.Store(ctx).Read(ctx, f.id, f.reader.Seq()+1, 0)
	if err != nil {
		return err
	}
	for ev, err := range f.reader.Read(records) {
		if err == nil && !f.lastOnly {
			f.relayed.note(&ev, ev.Seq > f.sent)
		}
		switch {
		case err != nil:
			return err
		case ev.Result != nil:
			f.lastStop = ev
		case ev.Seq > f.sent && !f.lastOnly:
			f.unsent = append(f.unsent, ev)
		}
	}
	return nil
}

// takeStored returns the events up to a record that have been read and not yet sent.
func (f *follower) takeStored(upTo int64) []synth.Event {
	f.unsent = slices.DeleteFunc(f.unsent, func(ev synth.Event) bool { return ev.Seq <= f.sent })
	count := sort.Search(len(f.unsent), func(i int) bool { return f.unsent[i].Seq > upTo })
	events := f.unsent[:count:count]
	f.unsent = f.unsent[count:]
	return events
}

// poll looks for news of a run that is not being driven here.
func (f *follower) poll(ctx context.Context) ([]synth.Event, error) {
	head, err := f.s.Store(ctx).Head(ctx, f.id)
	if err != nil {
		return nil, err
	}
	over := stopped(head.Status) && (head.Seq > f.from || head.Status.Final())
	if head.Status == journal.Interrupted {
		_, err := f.s.entryOfHead(ctx, head)
		over = err != nil || f.s.cfg.OnRequest
	}
	running := head.Status == journal.Running
	if !over && (f.lastOnly || head.Seq <= f.sent && !running) {
		return nil, nil
	}
	if err := f.read(ctx); err != nil || f.fed() {
		return nil, err
	}
	events, last := f.relayed.follow(f.takeStored(f.reader.Seq())), f.lastStop
	if running {
		events = append(events, f.relayed.read(ctx, f.s.shared, runKey(ctx, f.id))...)
	}
	f.sent = max(f.sent, f.reader.Seq())
	if !over || f.reader.Seq() != head.Seq && !head.Status.Final() {
		return events, nil
	}
	res, err := synth.Load(ctx, f.s.Store(ctx), f.id) // it has any later notes
	if err != nil || res.Status != head.Status {
		return events, err
	}
	final := res.LastEvent()
	if last.Result != nil && last.Result.Status == res.Status && res.Status != journal.Interrupted {
		final.Seq = last.Seq
	}
	return append(slices.Clip(events), final), nil
}

// Events yields a run's events after the record numbered seq, wherever it is being
// driven. The last has the Result, whatever its status: an error is the server's own.
func (s *Server) Events(ctx context.Context, runID string, seq int64) iter.Seq2[synth.Event, error] {
	return s.events(ctx, inCase(ctx, runID), seq, 0)
}

// events is Events, but does not end with a pause or a failure from before the record numbered from.
func (s *Server) events(ctx context.Context, runID string, seq, from int64) iter.Seq2[synth.Event, error] {
	return func(yield func(synth.Event, error) bool) {
		if _, err := s.runHead(ctx, runID); err != nil {
			yield(synth.Event{Type: synth.EventDone, RunID: runID}, err)
			return
		}
		w, leave := s.hub.watch(ctx, runID, interestAfter(seq))
		defer leave()
		f := follower{watcher: w, s: s, id: runID, sent: seq, from: from, emit: yieldEach(yield)}
		if _, err := f.follow(ctx, false); err != nil && !errors.Is(err, errLeft) {
			yield(synth.Event{Type: synth.EventDone, RunID: runID}, err)
		}
	}
}

var errLeft = errors.New("the watcher has left")

func yieldEach(yield func(synth.Event, error) bool) func([]synth.Event) error {
	return func(events []synth.Event) error {
		for _, ev := range events {
			if !yield(ev, nil) {
				return errLeft
			}
		}
		return nil
	}
}
