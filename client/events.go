package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/sse"
)

// reconnectFor is how long a broken stream is tried again without getting through.
const reconnectFor = 30 * time.Second

// Stream starts a run and yields its events. Unlike with [synth.Stream], leaving the loop does not
// stop the run. If the connection breaks, Stream reconnects and continues from the last event.
func (c *Client) Stream(ctx context.Context, req RunRequest) iter.Seq2[synth.Event, error] {
	req.Reply = Reply{Stream: true}
	return c.follow(ctx, position{}, http.MethodPost, "/v1/runs", req)
}

// Events yields a run's events after the one numbered seq. It stops when the run ends, pauses or
// begins to wait.
func (c *Client) Events(ctx context.Context, runID string, seq int64) iter.Seq2[synth.Event, error] {
	at := position{runID: runID, seq: seq}
	return c.follow(ctx, at, http.MethodGet, at.path(), nil)
}

// A position is how far a stream has been read. Two events may share a number, and
// half is the type of the first until the second has come.
type position struct {
	runID string
	seq   int64
	half  synth.EventType
}

func (p *position) path() string { return fmt.Sprintf("%s/events?after=%d", runPath(p.runID), p.seq) }

// pass moves past an event, and reports whether it is new.
func (p *position) pass(ev synth.Event) bool {
	p.runID = cmp.Or(ev.RunID, p.runID)
	switch {
	case ev.Seq == 0:
	case ev.Type == p.half && ev.Seq == p.seq+1:
		return false
	case ev.Type == synth.EventToolResult || ev.Type == synth.EventStepStart && ev.Span != nil && ev.Span.Kind == "tool":
		p.seq, p.half = ev.Seq-1, ev.Type
	default:
		p.seq, p.half = ev.Seq, ""
	}
	return true
}

func (c *Client) follow(ctx context.Context, start position, method, path string, body any) iter.Seq2[synth.Event, error] {
	return func(yield func(synth.Event, error) bool) {
		at := start
		resp, err := c.send(ctx, method, path, body)
		for err == nil {
			at.runID = cmp.Or(at.runID, resp.Header.Get("Synth-Run-Id"))
			if err = at.read(ctx, resp, yield); err == nil {
				return
			}
			for began := time.Now(); errors.Is(err, synth.ErrConnection) && at.runID != "" && time.Since(began) < reconnectFor; {
				time.Sleep(250 * time.Millisecond)
				resp, err = c.send(ctx, http.MethodGet, at.path(), nil)
			}
		}
		yield(synth.Event{Type: synth.EventDone, RunID: at.runID}, err)
	}
}

// read yields a response's events, and returns an error if more are to come.
func (p *position) read(ctx context.Context, resp *http.Response, yield func(synth.Event, error) bool) error {
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNoContent {
		return nil
	}
	for data, err := range sse.Read(resp.Body) {
		var ev synth.Event
		if err == nil {
			err = json.Unmarshal(data, &ev)
		}
		switch {
		case err != nil:
			return broken(ctx, err)
		case ev.Result != nil:
			yield(ev, outcome(ev.Result))
			return nil
		case p.pass(ev) && !yield(ev, nil):
			return nil
		}
	}
	return broken(ctx, io.ErrUnexpectedEOF)
}
