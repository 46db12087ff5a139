package otlp

import (
	"sync/atomic"
	"time"

	"github.com/synth/synth/internal/view/genai"
	"github.com/synth/synth/journal"
)

// followEvery is how often the runs that are working are looked at. One that stops sooner costs nothing more.
const followEvery = time.Second

// A follower sends the spans of one working run as they end. All but stopped belong to the tracer's goroutine.
type follower struct {
	runID   string
	read    func(from int64) ([]journal.Record, error)
	began   time.Time
	stopped atomic.Bool
	// builder is nil until the run is first read. First is then that of its records.
	builder *genai.Builder
	first   journal.Record
}

// Follow implements [synth.LiveTracer].
func (t *Tracer) Follow(runID string, read func(from int64) ([]journal.Record, error)) (stop func()) {
	if t.provider == nil {
		return func() {}
	}
	f := &follower{runID: runID, read: read, began: time.Now()}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting != nil {
		t.arrived = append(t.arrived, f)
	}
	return func() { f.stopped.Store(true) }
}

// work sends the spans of runs that are working or have stopped, until waiting is closed.
func (t *Tracer) work(waiting <-chan stoppedRun) {
	ticker := time.NewTicker(followEvery)
	defer ticker.Stop()
	var followers []*follower
	for {
		select {
		case run, open := <-waiting:
			if !open {
				return
			}
			t.sendStopped(run, followers)
		case <-ticker.C:
			followers = t.sendLive(followers, waiting)
		}
	}
}

// sendLive returns the followers that are still needed.
func (t *Tracer) sendLive(followers []*follower, waiting <-chan stoppedRun) (kept []*follower) {
	t.mu.Lock()
	followers, t.arrived = append(followers, t.arrived...), nil
	t.mu.Unlock()
	for _, f := range followers {
		// A run that has stopped may still be in the queue, and its follower knows what was sent.
		if f.stopped.Load() && (f.builder == nil || len(waiting) == 0) {
			continue
		}
		kept = append(kept, f)
		if f.stopped.Load() || time.Since(f.began) < followEvery {
			continue
		}
		builder := f.builder
		if builder == nil {
			builder = genai.NewBuilder(f.runID, t.content)
		}
		records, err := f.read(builder.Seq() + 1)
		// After an error, what is missing is sent when the run stops.
		if err != nil || len(records) == 0 || builder.Add(records) != nil || !builder.Running() && f.builder == nil {
			continue
		}
		if f.builder == nil {
			f.builder, f.first = builder, records[0]
		}
		t.send(&builder.Trace)
	}
	return kept
}

// sendStopped sends what no follower has of a run that has stopped.
func (t *Tracer) sendStopped(run stoppedRun, followers []*follower) {
	builder := genai.NewBuilder(run.id, t.content)
	for _, f := range followers {
		// Two tenants may have runs with one id.
		if f.builder != nil && f.runID == run.id && len(run.records) > 0 && f.first.Time.Equal(run.records[0].Time) && f.builder.Seq() <= int64(len(run.records)) {
			builder, f.builder = f.builder, nil
			f.stopped.Store(true)
			break
		}
	}
	if err := builder.Add(run.records[builder.Seq():]); err != nil {
		t.fail(err)
		return
	}
	t.send(builder.Finish())
}
