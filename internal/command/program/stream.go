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
	"github.com/synth/synth/journal"
	"github.com/synth/synth/server"
)

// Stream implements console.Target.
func (p *Program) Stream(ctx context.Context, req host.Request) iter.Seq2[synth.Event, error] {
	return p.stream(ctx, p.Store, req, nil)
}

// stream is Stream under a worker, unless that is nil. Store is the view of the run's tenant.
func (p *Program) stream(ctx context.Context, store journal.Store, request host.Request, worker *synth.Worker) iter.Seq2[synth.Event, error] {
	return func(yield func(synth.Event, error) bool) {
		req := hosted.Attachment{Request: request}
		if worker != nil {
			req.Worker = &hosted.Worker{RetryFor: worker.RetryFor}
		}
		runID := cmp.Or(req.RunID, strings.ToLower(rand.Text()[:16]))
		req.RunID = runID
		if journal.TenantOf(p.Store) == "" {
			req.RunID = journal.JoinID(journal.TenantOf(store), runID)
		}
		c, err := p.running(ctx)
		if err != nil {
			yield(synth.Event{Type: synth.EventDone}, err)
			return
		}
		// Ending ctx, or leaving the loop, interrupts the run, whose last event is still to come.
		stopping, stop := context.WithCancel(ctx)
		defer stop()
		ctx := context.WithoutCancel(ctx)
		before, _ := store.Head(ctx, runID) // a new run has none
		defer host.Follow(ctx, p.Tracer, store, runID)()
		path, wanted := hosted.AttachedPath+rand.Text(), true
		if body, err := c.send(ctx, http.MethodPost, path, strictjson.Must(req)); err == nil {
			defer body.Close()
			defer context.AfterFunc(stopping, func() { c.tell(ctx, http.MethodDelete, path) })()
			if worker != nil {
				go c.passOnDraining(stopping, worker.Draining, path)
			}
			for data, err := range sse.Read(body) {
				var line hosted.Line
				if err != nil || json.Unmarshal(data, &line) != nil {
					break
				}
				if line.Last {
					if p.conclude(ctx, store, line.Event.Result, before.Seq); wanted {
						yield(line.Event, line.Failure())
					}
					return
				}
				if wanted = wanted && yield(line.Event, nil); !wanted {
					stop()
				}
			}
		}
		if last, err := died(ctx, store, c, runID); wanted {
			yield(last, err)
		}
	}
}

// passOnDraining tells the run at path if its worker begins to shut down before ctx ends.
func (c *child) passOnDraining(ctx context.Context, draining <-chan struct{}, path string) {
	select {
	case <-draining:
		c.tell(context.WithoutCancel(ctx), http.MethodPut, path)
	case <-ctx.Done():
	}
}

// tell sends a request that needs no answer. If the child has died, the run's stream shows that.
func (c *child) tell(ctx context.Context, method, path string) {
	if body, err := c.send(ctx, method, path, nil); err == nil {
		body.Close()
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
func (p *Program) conclude(ctx context.Context, store journal.Store, res *synth.Result, seq int64) {
	if res == nil {
		return
	}
	res.Journal, _ = store.Read(ctx, res.RunID, 1, 0) // the Result stands without them
	if p.Tracer != nil && int64(len(res.Journal)) > seq {
		p.Tracer.Export(res)
	}
}

// died reports a run whose stream broke off.
func died(ctx context.Context, store journal.Store, c *child, runID string) (synth.Event, error) {
	how := "broke off"
	select {
	case <-c.process.Done():
		how = fmt.Sprintf("ended (%v)", c.process.Wait())
		c.host.Close()
	case <-time.After(time.Second):
	}
	res, _ := synth.Load(ctx, store, runID) // it may not have started
	return synth.Event{Type: synth.EventDone, RunID: runID, Result: res},
		fault.New(server.ErrCrash, "program", "See what it printed.", "the program %s during the run", how)
}
