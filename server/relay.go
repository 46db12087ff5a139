package server

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file passes live text to watchers on other servers, through the store. A watcher
// says that it is there, and only then does the run's server write its drafts. Both entries
// have the run's key, and are removed when either side is done.
const (
	watchedSpace = "synth.watched"
	draftsSpace  = "synth.drafts"

	relayEvery = 100 * time.Millisecond
	// A watcher says again that it is there after renewWatch, and has gone if it has not for watchLapses.
	renewWatch  = 2 * time.Second
	watchLapses = 30 * time.Second
)

// relay writes the drafts of the runs that are driven here and watched elsewhere, until the server closes.
func (s *Server) relay() {
	// written holds, by run, the number of changes that its stored drafts have.
	written := map[string]int{}
	for sleep(s.taking, relayEvery) {
		if len(written) > 0 || s.hub.read(&s.hub.live) > 0 {
			written = s.relayOnce(s.taking, written)
		}
	}
	for key := range written {
		_ = s.shared.Remove(context.WithoutCancel(s.taking), draftsSpace, key) // the watcher removes it too
	}
}

// relayOnce ignores the store's errors: a step's end has its whole text anyway.
func (s *Server) relayOnce(ctx context.Context, before map[string]int) (written map[string]int) {
	watched, err := s.shared.Scan(ctx, watchedSpace, "", 0)
	if err != nil {
		return before
	}
	written = map[string]int{}
	for _, entry := range watched {
		var seen time.Time
		if json.Unmarshal(entry.Value, &seen) != nil || time.Since(seen) > watchLapses {
			s.endRelay(ctx, entry.Key)
			continue
		}
		events, changes := s.hub.draftsOf(entry.Key)
		if len(events) > 0 && (changes == before[entry.Key] || s.shared.Put(ctx, draftsSpace, entry.Key, strictjson.Must(events)) == nil) {
			written[entry.Key] = changes
		}
	}
	for key := range before {
		if _, still := written[key]; !still {
			_ = s.shared.Remove(ctx, draftsSpace, key)
		}
	}
	return written
}

func (s *Server) endRelay(ctx context.Context, key string) {
	ctx = context.WithoutCancel(ctx)
	_ = errors.Join(s.shared.Remove(ctx, draftsSpace, key), s.shared.Remove(ctx, watchedSpace, key)) // what is left lapses
}

// A relayReader is a watcher's side of the relay.
type relayReader struct {
	// open holds the model steps that have begun and not ended, with how much of each of their texts has been passed on.
	open    map[string]map[nameOfDelta]string
	renewed time.Time
	// again is set if the watcher may have had the beginning of a reply in an earlier stream.
	again bool
}

// follow returns stored events, with what a reply that was being relayed still lacks before its end.
func (r *relayReader) follow(stored []synth.Event) (events []synth.Event) {
	for _, ev := range stored {
		if passed := r.open[ev.Step]; ev.Type == synth.EventStepEnd && len(passed) > 0 {
			missing := discardOf(&ev)
			rest, continues := strings.CutPrefix(ev.Text, passed[nameOfDelta{kind: synth.EventText}])
			if ev.Span.Error == nil {
				missing.Type, missing.Text = synth.EventText, rest
			}
			if ev.Span.Error != nil && !errors.Is(ev.Span.Error, synth.ErrInterrupted) || ev.Span.Error == nil && continues && rest != "" {
				events = append(events, missing)
			}
		}
		if ev.Type == synth.EventStepEnd {
			delete(r.open, ev.Step)
		}
		events = append(events, ev)
	}
	return events
}

// note is told of each stored event that is read, also of those that are not passed on.
func (r *relayReader) note(ev *synth.Event, passedOn bool) {
	switch {
	case ev.Type == synth.EventStepStart && ev.Span.Kind == record.KindModel:
		if r.open == nil {
			r.open = map[string]map[nameOfDelta]string{}
		}
		r.open[ev.Step] = map[nameOfDelta]string{}
	case ev.Type == synth.EventStepEnd && !passedOn:
		delete(r.open, ev.Step)
	}
}

// read returns the deltas that the run's server has relayed since the last call.
func (r *relayReader) read(ctx context.Context, store journal.Store, key string) (deltas []synth.Event) {
	if len(r.open) == 0 {
		return nil
	}
	if now := time.Now(); now.Sub(r.renewed) > renewWatch && store.Put(ctx, watchedSpace, key, strictjson.Must(now)) == nil {
		r.renewed = now
	}
	var soFar []synth.Event
	if data, err := store.Get(ctx, draftsSpace, key); err != nil || json.Unmarshal(data, &soFar) != nil {
		return nil
	}
	for _, whole := range soFar {
		passed, name := r.open[whole.Step], nameOf(&whole)
		before, known := passed[name]
		if passed == nil || known && len(whole.Text) <= len(before) {
			continue
		}
		if len(passed) == 0 && r.again {
			deltas = append(deltas, discardOf(&whole))
		}
		passed[name] = whole.Text
		whole.Text = whole.Text[len(before):]
		deltas = append(deltas, whole)
	}
	return deltas
}

// forget returns discards for what has been relayed. The run has come to this server, whose feed begins afresh.
func (r *relayReader) forget(runID string) (discards []synth.Event) {
	for step, passed := range r.open {
		if len(passed) > 0 {
			discards = append(discards, synth.Event{Type: synth.EventDiscard, RunID: runID, Step: step})
		}
	}
	r.open = nil
	return discards
}
