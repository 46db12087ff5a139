package server

import (
	"context"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// mostBehind is how many events wait for a watcher. One that falls further behind
// reads the rest from the journal, and gets the open replies afresh.
const mostBehind = 8192

// A hub passes the events of runs that are driven here to their watchers.
type hub struct {
	mu             sync.Mutex
	feeds          map[string]*feed
	live, watching int
}

// A feed lasts while its run is driven here or watched.
type feed struct {
	users int // guarded by hub.mu

	mu       sync.Mutex
	live     bool
	seq      int64 // of the last record seen
	drafts   drafts
	watchers map[*watcher]bool
}

// A watcher is guarded by its feed.
type watcher struct {
	feed            *feed
	lastOnly, again bool
	ready           chan struct{}
	// queue follows the record numbered base.
	queue []synth.Event
	base  int64
}

func (h *hub) hold(id string, gauge *int) *feed {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.feeds == nil {
		h.feeds = map[string]*feed{}
	}
	f := h.feeds[id]
	if f == nil {
		f = &feed{watchers: map[*watcher]bool{}}
		h.feeds[id] = f
	}
	f.users++
	*gauge++
	return f
}

func (h *hub) drop(id string, f *feed, gauge *int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	*gauge--
	if f.users--; f.users == 0 {
		delete(h.feeds, id)
	}
}

func (h *hub) read(gauge *int) float64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return float64(*gauge)
}

// begin marks a run as driven here from record seq on. It returns nil if it already is.
func (h *hub) begin(id string, seq int64) *feed {
	f := h.hold(id, &h.live)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.live {
		h.drop(id, f, &h.live)
		return nil
	}
	f.live, f.seq = true, seq
	for w := range f.watchers {
		if len(w.queue) == 0 {
			w.base = seq
		}
	}
	return f
}

func (h *hub) end(id string, f *feed, res *synth.Result) {
	defer h.drop(id, f, &h.live)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.live, f.drafts = false, drafts{}
	for w := range f.watchers {
		if res != nil && stopped(res.Status) {
			w.queue = append(w.queue, res.LastEvent())
		}
		signal(w.ready)
	}
}

// stopped reports whether a run stays as it is until someone acts, or its time comes.
func stopped(status journal.Status) bool {
	return status.Final() || status == journal.Paused || status == journal.Waiting || status == journal.Failed
}

// see is the run's observer. It never waits for a watcher.
func (f *feed) see(_ context.Context, ev synth.Event) {
	if ev.Result != nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.seq = max(f.seq, ev.Seq)
	f.drafts.see(&ev)
	for w := range f.watchers {
		if w.lastOnly {
			continue
		}
		if w.queue = append(w.queue, ev); len(w.queue) > mostBehind {
			w.queue, w.base = f.drafts.events(true), f.seq
		}
		signal(w.ready)
	}
}

// draftsOf returns the open replies of a run that is driven here, and a number that changes with them.
func (h *hub) draftsOf(key string) (events []synth.Event, changes int) {
	h.mu.Lock()
	f := h.feeds[key]
	h.mu.Unlock()
	if f == nil {
		return nil, 0
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.drafts.events(false), f.drafts.changes
}

// An interest says what a watcher wants of a run.
type interest int

const (
	lastEvent interest = iota
	everyEvent
	// everyEventAgain is for a watcher that comes back, and may have the beginning of an open reply.
	everyEventAgain
)

// interestAfter returns the interest of a watcher that has had the events up to a record.
func interestAfter(seq int64) interest {
	if seq > 0 {
		return everyEventAgain
	}
	return everyEvent
}

// watch follows a run of the caller's tenant. It does not check that an end user may see the run.
func (h *hub) watch(ctx context.Context, runID string, wanted interest) (_ *watcher, leave func()) {
	id := runKey(ctx, runID)
	f := h.hold(id, &h.watching)
	f.mu.Lock()
	defer f.mu.Unlock()
	w := &watcher{feed: f, lastOnly: wanted == lastEvent, again: wanted == everyEventAgain, ready: make(chan struct{}, 1)}
	if f.watchers[w] = true; f.live {
		w.base = f.seq
	}
	if !w.lastOnly {
		w.queue = f.drafts.events(w.again)
	}
	return w, func() {
		f.mu.Lock()
		delete(f.watchers, w)
		f.mu.Unlock()
		h.drop(id, f, &h.watching)
	}
}

// take returns the waiting events, and the number of the record that they follow.
func (w *watcher) take() (events []synth.Event, base int64, live bool) {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	events, w.queue = w.queue, nil
	return events, w.base, w.feed.live
}

// fed reports whether the feed has, or will have, something to say.
func (w *watcher) fed() bool {
	w.feed.mu.Lock()
	defer w.feed.mu.Unlock()
	return w.feed.live || len(w.queue) > 0
}
