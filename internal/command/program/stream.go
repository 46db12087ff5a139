package program

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/host/hosted"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/server"
)

// Stream implements console.Target.
func (p *Program) Stream(ctx context.Context, req host.Request) iter.Seq2[synth.Event, error] {
	return func(yield func(synth.Event, error) bool) {
		req := req
		req.RunID = cmp.Or(req.RunID, strings.ToLower(rand.Text()[:16]))
		c, err := p.running(ctx)
		if err != nil {
			yield(synth.Event{Type: synth.EventDone}, err)
			return
		}
		// Ending ctx, or leaving the loop, interrupts the run, whose last event is still to come.
		stopping, stop := context.WithCancel(ctx)
		defer stop()
		ctx := context.WithoutCancel(ctx)
		before, _ := p.Store.Head(ctx, req.RunID) // a new run has none
		path, wanted := hosted.AttachedPath+rand.Text(), true
		if body, err := c.send(ctx, http.MethodPost, path, strictjson.Must(req)); err == nil {
			defer body.Close()
			defer context.AfterFunc(stopping, func() {
				if body, err := c.send(ctx, http.MethodDelete, path, nil); err == nil {
					body.Close()
				}
			})()
			for data, err := range sse.Read(body) {
				var line hosted.Line
				if err != nil || json.Unmarshal(data, &line) != nil {
					break
				}
				if line.Last {
					if p.conclude(ctx, line.Event.Result, before.Seq); wanted {
						yield(line.Event, line.Failure())
					}
					return
				}
				if wanted = wanted && yield(line.Event, nil); !wanted {
					stop()
				}
			}
		}
		if last, err := p.died(ctx, c, req.RunID); wanted {
			yield(last, err)
		}
	}
}

func (c *child) send(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.APIKey)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// conclude gives a Result the records that JSON leaves out, and exports a run that has gone past seq.
func (p *Program) conclude(ctx context.Context, res *synth.Result, seq int64) {
	if res == nil {
		return
	}
	res.Journal, _ = p.Store.Read(ctx, res.RunID, 1, 0) // the Result stands without them
	if p.Tracer != nil && int64(len(res.Journal)) > seq {
		p.Tracer.Export(res)
	}
}

// died reports a run whose stream broke off.
func (p *Program) died(ctx context.Context, c *child, runID string) (synth.Event, error) {
	how := "broke off"
	select {
	case <-c.process.Done():
		how = fmt.Sprintf("ended (%v)", c.process.Wait())
		c.host.Close()
	case <-time.After(time.Second):
	}
	res, _ := synth.Load(ctx, p.Store, runID) // it may not have started
	return synth.Event{Type: synth.EventDone, RunID: runID, Result: res},
		fault.New(server.ErrCrash, "program", "See what it printed.", "the program %s during the run", how)
}
