// Package thread keeps a conversation as a log in a journal store.
//
// A run adds an "open" record when it starts, and "turn" records with its
// messages when it is over. The last of those says how far back a reader must
// go, so loading costs what the model is sent, however long the thread is.
package thread

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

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
	View  *window.View `json:"view,omitempty"`
	Scale window.Scale `json:"scale,omitzero"`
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

// An Outlook is what a run has learnt about fitting a thread into a model's window.
type Outlook struct {
	View  window.View
	Scale window.Scale
}

// A History is the end of a thread, as much of it as its view needs.
type History struct {
	// Base is the position of Messages[0].
	Base     int
	Messages []*llm.Message
	Outlook
	turns []place
}

type place struct {
	seq        int64
	start, end int
	view       *window.View
}

// Len returns the position of the next message.
func (h *History) Len() int { return h.Base + len(h.Messages) }

// ViewAt returns the latest view that knows nothing of the messages from position end on.
func (h *History) ViewAt(end int) (view window.View) {
	for _, turn := range h.turns {
		if turn.view != nil && turn.end <= end {
			view = *turn.view
		}
	}
	return view
}

// Load returns the thread as it stood at the turn record numbered seq.
func Load(ctx context.Context, store journal.Store, id string, seq int64) (*History, error) {
	if seq == 0 {
		return &History{}, nil
	}
	last, kind, err := readOne(ctx, store, id, seq)
	if err != nil {
		return nil, err
	}
	if kind != turnKind {
		return nil, deleted(id)
	}
	return read(ctx, store, id, last.Back, int(seq-last.Back+1))
}

// Whole returns a thread from its first message.
func Whole(ctx context.Context, store journal.Store, id string) (*History, error) {
	return read(ctx, store, id, 1, 0)
}

func deleted(id string) error {
	return &journal.Error{Kind: journal.ErrNotFound, Message: fmt.Sprintf("thread %q was deleted after the run began", id), Suggestion: "Start a new run."}
}

func readOne(ctx context.Context, store journal.Store, id string, seq int64) (entry, string, error) {
	records, err := store.Read(ctx, Prefix+id, seq, 1)
	if errors.Is(err, journal.ErrNotFound) || err == nil && len(records) == 0 {
		err = deleted(id)
	}
	if err != nil {
		return entry{}, "", err
	}
	e, err := decode(records[0])
	return e, records[0].Kind, err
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
		if h.Scale = e.Scale; e.View != nil {
			h.View = *e.View
		}
		h.Messages = append(h.Messages, e.Messages...)
		h.turns = append(h.turns, place{r.Seq, e.Start, h.Len(), e.View})
	}
	return h, nil
}
