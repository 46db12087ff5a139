package agentcore

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/journal"
)

// heartbeat keeps a quiet stream from being taken for a dead one.
const heartbeat = 15 * time.Second

// A reply carries a run's events and outcome to its caller, who never holds the run up.
// The caller may be anyone with a token, so it leaves out the steps, which hold the instructions.
type reply struct {
	more, ended chan struct{}
	res         *synth.Result
	err         error

	mu        sync.Mutex
	streaming bool
	events    []synth.Event
}

func newReply(streaming bool) *reply {
	return &reply{streaming: streaming, more: make(chan struct{}, 1), ended: make(chan struct{})}
}

func (r *reply) add(ev synth.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ev.Span = nil
	if r.streaming {
		r.events = append(r.events, ev)
		select {
		case r.more <- struct{}{}:
		default:
		}
	}
}

func (r *reply) end(res *synth.Result, err error) {
	r.err = err
	if err == nil {
		bare := *res
		bare.Steps, bare.Children = nil, nil
		r.res = &bare
	}
	close(r.ended)
}

// take returns the events so far, and says whether further ones are wanted.
func (r *reply) take(further bool) (events []synth.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	events, r.events, r.streaming = r.events, nil, r.streaming && further
	return events
}

func (r *reply) send(ctx context.Context, w http.ResponseWriter) {
	defer r.take(false)
	select {
	case <-ctx.Done():
		return
	case <-r.more:
	case <-r.ended:
		if r.err != nil {
			refuse(w, r.err)
			return
		}
		if !r.streaming { // only this goroutine changes it
			writeJSON(w, http.StatusOK, r.res)
			return
		}
	}
	stream := sse.NewWriter(w)
	flush := func(last ...any) error {
		for _, ev := range r.take(true) {
			stream.Add(0, ev)
		}
		for _, ev := range last {
			stream.Add(0, ev)
		}
		return stream.Flush()
	}
	for flush() == nil {
		select {
		case <-ctx.Done():
			return
		case <-r.more:
		case <-time.After(heartbeat):
			stream.Line(":")
		case <-r.ended:
			_ = flush(r.lastEvent()) // the caller has gone
			return
		}
	}
}

func (r *reply) lastEvent() any {
	switch {
	case r.err != nil:
		return map[string]any{"type": "error", "error": synth.AsError(r.err)}
	case r.res.Status == journal.Paused, r.res.Status == journal.Waiting:
		return synth.Event{Type: synth.EventPause, RunID: r.res.RunID, Result: r.res}
	}
	return synth.Event{Type: synth.EventDone, RunID: r.res.RunID, Result: r.res}
}

// refuse also logs, since AgentCore shows its caller only the status.
func refuse(w http.ResponseWriter, err error) {
	described := synth.AsError(err)
	status := cmp.Or(map[synth.ErrorKind]int{
		"bad_request": http.StatusBadRequest, synth.ErrConfig: http.StatusBadRequest, "auth": http.StatusUnauthorized,
		synth.ErrNotFound: http.StatusNotFound, synth.ErrConflict: http.StatusConflict, synth.ErrCancelled: http.StatusConflict,
		synth.ErrLimit: http.StatusRequestEntityTooLarge,
	}[described.Kind], http.StatusServiceUnavailable)
	slog.Warn("invocation refused", "status", status, "error", described.Message, "cure", described.Suggestion)
	writeJSON(w, status, map[string]any{"error": described})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(strictjson.Must(value), '\n')) // the caller has gone
}
