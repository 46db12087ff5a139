package conversation

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sort"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A thread is a log in a journal store. A run adds an "open" record when it starts, and
// "turn" records with its messages when it is over. Any other change to who is in line for
// the thread is an "open" record too, so the last record always says that. The last turn record says how far back
// a reader must go, so loading costs what the model is sent, however long the thread is.
const (
	openKind = "open"
	turnKind = "turn"
	version  = 1
	// ThreadPrefix sets the ids of thread logs apart from those of runs.
	ThreadPrefix = "thread/"
)

// An entry is the data of either kind of record.
type entry struct {
	V   int    `json:"v"`
	Run string `json:"run,omitempty"`
	// Start is the position of the first of Messages in the whole conversation.
	Start    int            `json:"start,omitempty"`
	Messages []*llm.Message `json:"messages,omitempty"`
	// View is set when the run changed it.
	View  *View `json:"view,omitempty"`
	Scale Scale `json:"scale,omitzero"`
	// Back is the first record that the view needs, for a turn, and the last turn, for an open.
	Back int64 `json:"back,omitempty"`
	// Nonce tells a turn from any in another store, or in a thread that once had this id.
	Nonce string `json:"nonce,omitempty"`
	// Route is that of the turn's [Outlook].
	Route []string `json:"route,omitempty"`
	// Queue and Unread are those of the thread's [Line].
	Queue  []Place        `json:"queue,omitempty"`
	Unread []*llm.Message `json:"unread,omitempty"`
}

func decode(r journal.Record) (entry, error) {
	var e entry
	if err := json.Unmarshal(r.Data, &e); err != nil || e.V != version || r.Kind != openKind && r.Kind != turnKind {
		return e, fault.New(journal.ErrConfig, "store", "Upgrade Synth.",
			"record %d of the thread is damaged or from a newer version of Synth", r.Seq)
	}
	return e, nil
}

// An Outlook is what a run leaves for the next one on its thread, besides messages.
type Outlook struct {
	// View and Scale fit the thread into a model's window.
	View  View
	Scale Scale
	// Route names the hand-off tools that lead to the agent that the thread stays with.
	Route []string
}

// A History is the end of a thread, as much of it as its view needs.
type History struct {
	// Base is the position of Messages[0].
	Base     int
	Messages []*llm.Message
	Outlook
	// Seq numbers the last record that was read from the store.
	Seq   int64
	turns []place
}

type place struct {
	seq        int64
	start, end int
	view       *View
	nonce      string
	bytes      int
}

// Len returns the position of the next message.
func (h *History) Len() int { return h.Base + len(h.Messages) }

// Window returns the history as a model sees it, ready for further messages.
func (h *History) Window() Window {
	window := Window{Base: h.Base, Messages: slices.Clip(h.Messages), Task: h.Len(), Scale: h.Scale}
	window.Apply(h.View)
	return window
}

// ViewAt returns the latest view that knows nothing of the messages from position end on.
func (h *History) ViewAt(end int) (view View) {
	for _, turn := range h.turns {
		if turn.view != nil && turn.end <= end {
			view = *turn.view
		}
	}
	return view
}

// LoadThread returns the thread as it stood at the turn record numbered seq.
func LoadThread(ctx context.Context, store journal.Store, id string, seq int64) (*History, error) {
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
	h, from := &History{}, last.Back
	if known := recent.get(id); known != nil && known.turns[0].seq <= from && from <= known.last().seq && known.last().seq <= seq {
		same, _, err := readOne(ctx, store, id, known.last().seq)
		if err != nil {
			return nil, err
		}
		if same.Nonce == known.last().nonce {
			h, from = known.since(from), known.last().seq+1
		}
	}
	if from <= seq {
		if err := h.read(ctx, store, id, from, int(seq-from+1)); err != nil {
			return nil, err
		}
		recent.put(id, h)
	}
	return h, nil
}

func (h *History) last() place { return h.turns[len(h.turns)-1] }

// since returns a copy of h that begins at the turn record numbered seq.
func (h *History) since(seq int64) *History {
	turns := h.turns[sort.Search(len(h.turns), func(i int) bool { return h.turns[i].seq >= seq }):]
	base := turns[0].start
	return &History{Base: base, Messages: slices.Clone(h.Messages[base-h.Base:]), Outlook: h.Outlook, turns: slices.Clone(turns)}
}

// WholeThread returns a thread from its first message.
func WholeThread(ctx context.Context, store journal.Store, id string) (*History, error) {
	h := &History{}
	return h, h.read(ctx, store, id, 1, 0)
}

func deleted(id string) error {
	return fault.New(journal.ErrNotFound, "store", "Start a new run.", "thread %q was deleted after the run began", id)
}

func readOne(ctx context.Context, store journal.Store, id string, seq int64) (entry, string, error) {
	records, err := store.Read(ctx, ThreadPrefix+id, seq, 1)
	if errors.Is(err, journal.ErrNotFound) || err == nil && len(records) == 0 {
		err = deleted(id)
	}
	if err != nil {
		return entry{}, "", err
	}
	e, err := decode(records[0])
	return e, records[0].Kind, err
}

// read adds the turns among the given records to h.
func (h *History) read(ctx context.Context, store journal.Store, id string, from int64, limit int) error {
	records, err := store.Read(ctx, ThreadPrefix+id, from, limit)
	if err != nil {
		return err
	}
	for _, r := range records {
		h.Seq = r.Seq
		if r.Kind == openKind {
			continue
		}
		e, err := decode(r)
		if err != nil {
			return err
		}
		if h.turns == nil {
			h.Base = e.Start
		}
		h.Scale, h.Route = e.Scale, e.Route
		if e.View != nil {
			h.View = *e.View
		}
		h.Messages = append(h.Messages, e.Messages...)
		h.turns = append(h.turns, place{r.Seq, e.Start, h.Len(), e.View, e.Nonce, len(r.Data)})
	}
	return nil
}
