package conversation

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A ThreadWriter holds the claim on a thread, for the moment that a change takes.
type ThreadWriter struct {
	store journal.Store
	log   journal.Writer
	id    string
	// Open is the run that has begun and not added its turn, if any.
	Open string
	// Last is the number of the last turn record.
	Last int64
	// length is the number of messages in the thread, or 0 if that has not been read.
	length int
}

// claimWait outlasts a store's default lease, which a stalled writer may sit out.
const claimWait = 15 * time.Second

// ClaimThread waits for the thread, as other writers hold it only for a moment.
func ClaimThread(ctx context.Context, store journal.Store, id string) (*ThreadWriter, error) {
	giveUp := time.Now().Add(claimWait)
	log, err := store.Claim(ctx, ThreadPrefix+id, nil)
	for wait := time.Millisecond; errors.Is(err, journal.ErrConflict) && ctx.Err() == nil && time.Now().Before(giveUp); wait = min(2*wait, 50*time.Millisecond) {
		time.Sleep(wait + rand.N(wait))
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
	if kind == openKind {
		w.Open, w.Last = tail.Run, tail.Back
	} else {
		w.length = tail.Start + len(tail.Messages)
	}
	return w, nil
}

// Len returns the number of messages in the thread.
func (w *ThreadWriter) Len(ctx context.Context) (int, error) {
	if w.length > 0 || w.Last == 0 {
		return w.length, nil
	}
	last, _, err := readOne(ctx, w.store, w.id, w.Last)
	return last.Start + len(last.Messages), err
}

// Exists reports whether the thread has any record.
func (w *ThreadWriter) Exists() bool { return w.log.Seq() > 0 }

// Release ends the claim. If that fails the claim lapses by itself.
func (w *ThreadWriter) Release(ctx context.Context) { _ = w.log.Release(context.WithoutCancel(ctx)) }

// Begin marks a run as the thread's one writer.
func (w *ThreadWriter) Begin(ctx context.Context, run string) error {
	if w.Open == run {
		return nil
	}
	var head *journal.Head
	if w.Open = run; !w.Exists() {
		head = &journal.Head{Kind: journal.ThreadLog}
	}
	return w.append(ctx, openKind, []entry{{Run: run, Back: w.Last}}, head)
}

// recordMessages bounds a record, so that a long run neither passes a store's
// limit nor has to be read whole by the next.
const recordMessages = 32

// Add atomically ends the open run, if there is one, with its messages. The
// history is the thread before them, and outlook is how to look at both from now on.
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
	if last.Scale = outlook.Scale; outlook.View != before.View {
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
		if old.Name == "" {
			head = &journal.Head{Kind: journal.ThreadLog, Name: titleOf(messages)}
		}
	}
	w.Open, w.Last = "", turns[len(turns)-1].seq
	w.length = before.Len() + len(messages)
	return w.append(ctx, turnKind, entries, head)
}

func titleOf(messages []*llm.Message) string {
	for _, m := range messages {
		if m.Role == llm.User {
			return clip.Line(m.Text(), 60)
		}
	}
	return ""
}

// SetTitle names a thread that exists.
func (w *ThreadWriter) SetTitle(ctx context.Context, title string) error {
	head := &journal.Head{Kind: journal.ThreadLog, Name: clip.Line(title, 200)}
	return w.log.Append(ctx, journal.Batch{Head: head, Sync: true})
}

func (w *ThreadWriter) append(ctx context.Context, kind string, entries []entry, head *journal.Head) error {
	batch := journal.Batch{Head: head, Sync: kind == turnKind}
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
