package conversation

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/jitter"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A ThreadWriter holds the claim on a thread, for the moment that a change takes.
type ThreadWriter struct {
	store journal.Store
	log   journal.Writer
	id    string
	Line
	// Last is the number of the last turn record.
	Last int64
	// Labels are given to the thread if SaveLine or Add makes it.
	Labels map[string]string
	// last is the last turn record, if it has been read.
	last *entry
}

// claimWait outlasts a store's default lease, which a stalled writer may sit out.
const claimWait = 15 * time.Second

// ClaimThread waits for the thread, as other writers hold it only for a moment.
func ClaimThread(ctx context.Context, store journal.Store, id string) (*ThreadWriter, error) {
	giveUp := time.Now().Add(claimWait)
	log, err := store.Claim(ctx, ThreadPrefix+id, nil)
	for wait := time.Millisecond; errors.Is(err, journal.ErrConflict) && ctx.Err() == nil && time.Now().Before(giveUp); wait = min(2*wait, 50*time.Millisecond) {
		time.Sleep(wait + jitter.Below(wait))
		log, err = store.Claim(ctx, ThreadPrefix+id, nil)
	}
	if err != nil {
		return nil, err
	}
	w := &ThreadWriter{store: store, log: log, id: id, Last: log.Seq()}
	if w.Last == 0 {
		return w, nil
	}
	tail, kind, err := readOne(ctx, store, id, w.Last)
	if err != nil {
		w.Release(ctx)
		return nil, err
	}
	w.Line = lineOf(&tail, kind)
	if kind == openKind {
		w.Last = tail.Back
	} else {
		w.last = &tail
	}
	return w, nil
}

// End returns the number of messages in the thread, and the Route of its [Outlook].
func (w *ThreadWriter) End(ctx context.Context) (length int, route []string, _ error) {
	if w.Last == 0 {
		return 0, nil, nil
	}
	if w.last == nil {
		last, _, err := readOne(ctx, w.store, w.id, w.Last)
		if err != nil {
			return 0, nil, err
		}
		w.last = &last
	}
	return w.last.Start + len(w.last.Messages), w.last.Route, nil
}

// Exists reports whether the thread has any record.
func (w *ThreadWriter) Exists() bool { return w.log.Seq() > 0 }

// Release ends the claim. If that fails the claim lapses by itself.
func (w *ThreadWriter) Release(ctx context.Context) { _ = w.log.Release(context.WithoutCancel(ctx)) }

// SaveLine stores the writer's Line, after the caller has changed it.
func (w *ThreadWriter) SaveLine(ctx context.Context) error {
	var head *journal.Head
	if !w.Exists() {
		head = &journal.Head{Kind: journal.ThreadLog, Labels: w.Labels}
	}
	return w.append(ctx, openKind, []entry{{Run: w.Open, Back: w.Last, Queue: w.Queue, Unread: w.Unread}}, head)
}

// recordMessages bounds a record, so that a long run neither passes a store's
// limit nor has to be read whole by the next.
const recordMessages = 32

// Add atomically ends the open run, if there is one, with its messages. The
// history is the thread before them, and outlook is how to look at both from now on.
// Set Unread first, to the messages that are left for the next run.
func (w *ThreadWriter) Add(ctx context.Context, before *History, messages []*llm.Message, outlook Outlook) error {
	var entries []entry
	turns := slices.Clip(before.turns)
	for at := 0; at == 0 || at < len(messages); at += recordMessages {
		e := entry{Run: w.Open, Start: before.Len() + at, Messages: messages[at:min(at+recordMessages, len(messages))]}
		entries = append(entries, e)
		turns = append(turns, place{seq: w.log.Seq() + int64(len(entries)), start: e.Start})
	}
	last := &entries[len(entries)-1]
	last.Nonce = strconv.FormatUint(rand.Uint64(), 36)
	last.Scale, last.Route = outlook.Scale, outlook.Route
	last.Queue, last.Unread = w.Queue, w.Unread
	if outlook.View != before.View {
		last.View = &outlook.View
	}
	for i, turn := range turns {
		if i == 0 || turn.start <= outlook.View.From {
			last.Back = turn.seq
		}
	}
	var head *journal.Head
	if before.Len() == 0 {
		old, err := w.store.Head(ctx, ThreadPrefix+w.id)
		if err != nil && !errors.Is(err, journal.ErrNotFound) {
			return err
		}
		if !w.Exists() {
			old.Labels = w.Labels
		}
		if old.Name == "" {
			head = &journal.Head{Kind: journal.ThreadLog, Name: FirstTitle(messages), Labels: old.Labels}
		}
	}
	w.Open, w.Last = "", turns[len(turns)-1].seq
	w.last = last
	return w.append(ctx, turnKind, entries, head)
}

// SetTitle names a thread that exists.
func (w *ThreadWriter) SetTitle(ctx context.Context, title string) error {
	old, err := w.store.Head(ctx, ThreadPrefix+w.id)
	if err != nil {
		return err
	}
	head := &journal.Head{Kind: journal.ThreadLog, Name: clip.Line(title, 200), Labels: old.Labels}
	return w.log.Append(ctx, journal.Batch{Head: head, Sync: true})
}

// Label gives the writer's Labels to a thread that exists.
func (w *ThreadWriter) Label(ctx context.Context) error {
	head, err := w.store.Head(ctx, ThreadPrefix+w.id)
	if err != nil {
		return err
	}
	head.Labels = w.Labels
	return w.log.Append(ctx, journal.Batch{Head: &head})
}

func (w *ThreadWriter) append(ctx context.Context, kind string, entries []entry, head *journal.Head) error {
	batch := journal.Batch{Head: head, Sync: kind == turnKind || len(w.Queue) > 0}
	now := time.Now().UTC().Truncate(time.Microsecond)
	for i, e := range entries {
		e.V = version
		data, err := strictjson.Marshal(e)
		if err != nil {
			return err
		}
		batch.Records = append(batch.Records, journal.Record{Seq: w.log.Seq() + int64(i) + 1, Time: now, Kind: kind, Data: data})
	}
	return w.log.Append(ctx, batch)
}
