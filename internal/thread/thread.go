// Package thread keeps a conversation as a log in a journal store.
//
// A run adds an "open" record when it starts, and one "turn" record with its
// messages when it is over. Each turn says how far back a reader must go, so
// loading costs what the model is sent, however long the thread is.
package thread

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/synth/synth/internal/clip"
	"github.com/synth/synth/internal/plain"
	"github.com/synth/synth/internal/window"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

const (
	openKind = "open"
	turnKind = "turn"
	version  = 1
	// Prefix sets the ids of thread logs apart from those of runs.
	Prefix = "thread/"
)

// An entry is the data of either kind of record.
type entry struct {
	V   int    `json:"v"`
	Run string `json:"run,omitempty"`
	// Start is the position of the first of Messages in the whole conversation.
	Start    int            `json:"start,omitempty"`
	Messages []*llm.Message `json:"messages,omitempty"`
	// View is set when the run changed it.
	View *window.View `json:"view,omitempty"`
	// Back is the first record that the view needs, for a turn, and the last turn, for an open.
	Back int64 `json:"back,omitempty"`
}

func decode(r journal.Record) (entry, error) {
	var e entry
	if err := json.Unmarshal(r.Data, &e); err != nil || e.V != version || r.Kind != openKind && r.Kind != turnKind {
		return e, &journal.Error{
			Kind: journal.ErrConfig, Message: fmt.Sprintf("record %d of the thread is damaged or from a newer version of Synth", r.Seq),
			Suggestion: "Upgrade Synth.",
		}
	}
	return e, nil
}

func readOne(ctx context.Context, store journal.Store, id string, seq int64) (entry, string, error) {
	records, err := store.Read(ctx, Prefix+id, seq, 1)
	if err != nil {
		return entry{}, "", err
	}
	if len(records) == 0 {
		return entry{}, "", &journal.Error{Kind: journal.ErrNotFound, Message: fmt.Sprintf("thread %q was deleted and begun again", id)}
	}
	e, err := decode(records[0])
	return e, records[0].Kind, err
}

// A History is the end of a thread, as much of it as its view needs.
type History struct {
	// Base is the position of Messages[0].
	Base     int
	Messages []*llm.Message
	View     window.View
	turns    []place
}

type place struct {
	seq   int64
	start int
}

// Load returns the thread as it stood at the turn record numbered seq.
func Load(ctx context.Context, store journal.Store, id string, seq int64) (*History, error) {
	if seq == 0 {
		return &History{}, nil
	}
	last, _, err := readOne(ctx, store, id, seq)
	if err != nil {
		return nil, err
	}
	return read(ctx, store, id, last.Back, int(seq-last.Back+1))
}

// Whole returns every message of a thread.
func Whole(ctx context.Context, store journal.Store, id string) ([]*llm.Message, error) {
	h, err := read(ctx, store, id, 1, 0)
	if err != nil {
		return nil, err
	}
	return h.Messages, nil
}

func read(ctx context.Context, store journal.Store, id string, from int64, limit int) (*History, error) {
	records, err := store.Read(ctx, Prefix+id, from, limit)
	if err != nil {
		return nil, err
	}
	h := &History{}
	for _, r := range records {
		if r.Kind == openKind {
			continue
		}
		e, err := decode(r)
		if err != nil {
			return nil, err
		}
		if h.turns == nil {
			h.Base = e.Start
		}
		if e.View != nil {
			h.View = *e.View
		}
		h.turns, h.Messages = append(h.turns, place{r.Seq, e.Start}), append(h.Messages, e.Messages...)
	}
	return h, nil
}

// A Writer holds the claim on a thread, for the moment that a change takes.
type Writer struct {
	store journal.Store
	log   journal.Writer
	id    string
	// Open is the run that has begun and not added its turn, if any.
	Open string
	// Last is the number of the last turn record.
	Last int64
}

// Claim waits briefly for the thread, as other writers hold it only for a moment.
func Claim(ctx context.Context, store journal.Store, id string) (*Writer, error) {
	log, err := store.Claim(ctx, Prefix+id, nil)
	for wait := time.Millisecond; errors.Is(err, journal.ErrConflict) && wait < time.Second && ctx.Err() == nil; wait *= 2 {
		time.Sleep(wait)
		log, err = store.Claim(ctx, Prefix+id, nil)
	}
	if err != nil {
		return nil, err
	}
	w := &Writer{store: store, log: log, id: id, Last: log.Seq()}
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
	}
	return w, nil
}

// Release ends the claim. If that fails the claim lapses by itself.
func (w *Writer) Release(ctx context.Context) { _ = w.log.Release(context.WithoutCancel(ctx)) }

// Begin marks a run as the thread's one writer.
func (w *Writer) Begin(ctx context.Context, run string) error {
	if w.Open == run {
		return nil
	}
	w.Open = run
	return w.append(ctx, openKind, entry{Run: run, Back: w.Last}, nil)
}

// Add ends the open run with its messages. The history is the thread before
// them, and view is how to look at both from now on.
func (w *Writer) Add(ctx context.Context, before *History, messages []*llm.Message, view window.View) error {
	seq := w.log.Seq() + 1
	e := entry{Run: w.Open, Start: before.Base + len(before.Messages), Messages: messages, Back: seq}
	if view != before.View {
		e.View = &view
	}
	for i, turn := range before.turns {
		if view.From < e.Start && (i == 0 || turn.start <= view.From) {
			e.Back = turn.seq
		}
	}
	var head *journal.Head
	if e.Start == 0 && len(messages) > 0 {
		head = &journal.Head{Kind: journal.ThreadLog, Name: clip.Line(messages[0].Text(), 60)}
		if old, err := w.store.Head(ctx, Prefix+w.id); err == nil && old.Name != "" {
			head = nil
		}
	}
	w.Open, w.Last = "", seq
	return w.append(ctx, turnKind, e, head)
}

// SetTitle names a thread that exists.
func (w *Writer) SetTitle(ctx context.Context, title string) error {
	head := &journal.Head{Kind: journal.ThreadLog, Name: clip.Line(title, 200)}
	return w.log.Append(ctx, journal.Batch{Head: head, Sync: true})
}

func (w *Writer) append(ctx context.Context, kind string, e entry, head *journal.Head) error {
	e.V = version
	data, err := plain.Marshal(e)
	if err != nil {
		return err
	}
	seq := w.log.Seq() + 1
	if seq == 1 && head == nil {
		head = &journal.Head{Kind: journal.ThreadLog}
	}
	record := journal.Record{Seq: seq, Time: time.Now().UTC().Truncate(time.Microsecond), Kind: kind, Data: data}
	return w.log.Append(ctx, journal.Batch{Records: []journal.Record{record}, Head: head, Sync: kind == turnKind})
}
