package memory

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// Threads manages the conversations in a store. A run makes or continues one
// with [synth.WithThread].
type Threads struct{ Store journal.Store }

// A Thread is a conversation. Its JSON is the export format, which [Threads.Import] takes.
type Thread struct {
	ID string `json:"id"`
	// Title is the start of the first message, until another is set.
	Title   string    `json:"title"`
	Created time.Time `json:"created"`
	Updated time.Time `json:"updated"`
	// Messages is the whole history, whatever part of it a model is still sent.
	// A run's messages appear when it is over.
	Messages []*llm.Message `json:"messages,omitempty"`
	// Unfinished holds the run that has the thread, if any, and then those in its queue.
	// Import and Fork leave them out.
	Unfinished []synth.UnfinishedTurn `json:"unfinished,omitempty"`
}

func fromHead(h journal.Head) *Thread {
	return &Thread{ID: strings.TrimPrefix(h.ID, conversation.ThreadPrefix), Title: h.Name, Created: h.Created, Updated: h.Updated}
}

// inCase returns the id of the thread that code with this context means. Each case of an eval has threads of its own.
func inCase(ctx context.Context, id string) string {
	return record.IDInCase(synth.Info(ctx).Labels, id)
}

// List yields the threads, newest first, without their messages.
func (t Threads) List(ctx context.Context) iter.Seq2[*Thread, error] {
	return func(yield func(*Thread, error) bool) {
		q := journal.Query{Kind: journal.ThreadLog, Limit: 100}
		if owner := synth.Info(ctx).Labels[record.CaseLabel]; owner != "" {
			q.Labels = map[string]string{record.CaseLabel: owner}
		}
		for {
			heads, err := t.Store.List(ctx, q)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, head := range heads {
				q.Before, q.BeforeID = head.Created, head.ID
				if !yield(fromHead(head), nil) {
					return
				}
			}
			if len(heads) < q.Limit {
				return
			}
		}
	}
}

// Get returns a thread, or fails with [synth.ErrNotFound].
func (t Threads) Get(ctx context.Context, id string) (*Thread, error) {
	id = inCase(ctx, id)
	found, whole, err := t.read(ctx, id)
	if err != nil {
		return nil, err
	}
	found.Unfinished, err = synth.UnfinishedTurns(ctx, t.Store, id, whole.Seq)
	return found, err
}

func (t Threads) read(ctx context.Context, id string) (*Thread, *conversation.History, error) {
	head, err := t.Store.Head(ctx, conversation.ThreadPrefix+id)
	if err != nil {
		return nil, nil, missingThread(id, err)
	}
	whole, err := conversation.WholeThread(ctx, t.Store, id)
	if err != nil {
		return nil, nil, missingThread(id, err)
	}
	found := fromHead(head)
	found.Messages = whole.Messages
	return found, whole, nil
}

func missingThread(id string, err error) error {
	if !errors.Is(err, journal.ErrNotFound) {
		return err
	}
	return fault.New(synth.ErrNotFound, "memory", "Check the id and the store: `synth threads list` shows the threads.",
		"there is no thread %q", id)
}

// Fork starts a new thread with the first keep messages of another, or with all of them if
// keep is negative. A tool call is always copied with its results. If newID is empty, an id is
// generated.
func (t Threads) Fork(ctx context.Context, id string, keep int, newID string) (*Thread, error) {
	id = inCase(ctx, id)
	source, whole, err := t.read(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case keep > whole.Len():
		return nil, fault.New(synth.ErrConfig, "memory", "Fork at an earlier message.",
			"thread %q has %d messages, not %d", id, whole.Len(), keep)
	case keep < 0:
		keep = whole.Len()
	case keep < whole.Len() && whole.Messages[keep].Role == llm.Tool:
		keep++
	}
	fork := Thread{ID: newID, Messages: whole.Messages[:keep]}
	if keep > 0 {
		fork.Title = source.Title
	}
	head, err := t.Store.Head(ctx, conversation.ThreadPrefix+id)
	if err != nil {
		return nil, missingThread(id, err)
	}
	return t.create(ctx, fork, whole.ViewAt(keep), head.Labels) // the copy is the same person's
}

// Import stores a conversation as a new thread. If the ID is empty, one is generated. If it is
// already in use, the error is [synth.ErrConflict]. A tool call without a result gets a
// placeholder result, and a result without its call is left out.
func (t Threads) Import(ctx context.Context, from Thread) (*Thread, error) {
	for i, m := range from.Messages {
		if m == nil || len(m.Parts) == 0 || !slices.Contains([]llm.Role{llm.User, llm.Assistant, llm.Tool, llm.Context}, m.Role) {
			return nil, fault.New(synth.ErrConfig, "memory", "Give it parts, and the role user, assistant, tool or context.",
				"message %d is empty or has an unknown role", i+1)
		}
	}
	from.Messages = conversation.Repair(from.Messages)
	return t.create(ctx, from, conversation.View{}, nil)
}

func (t Threads) create(ctx context.Context, from Thread, view conversation.View, labels map[string]string) (*Thread, error) {
	id := inCase(ctx, cmp.Or(from.ID, strings.ToLower(rand.Text()[:16])))
	if engine.CheckID("thread", id) != nil {
		return nil, fault.New(synth.ErrConfig, "memory", "Choose another id.",
			"the thread id %.40q must be at most %d bytes of text, without a slash", id, record.MaxIDBytes)
	}
	w, err := conversation.ClaimThread(ctx, t.Store, id)
	if err != nil {
		return nil, err
	}
	defer w.Release(ctx)
	if w.Exists() {
		return nil, fault.New(synth.ErrConflict, "memory", "Choose another id.", "thread %q already exists", id)
	}
	w.Labels = labels
	if err = w.Add(ctx, &conversation.History{}, from.Messages, conversation.Outlook{View: view}); err == nil && from.Title != "" {
		err = w.SetTitle(ctx, from.Title)
	}
	if err != nil {
		return nil, err
	}
	head, err := t.Store.Head(ctx, conversation.ThreadPrefix+id)
	if err != nil {
		return nil, err
	}
	created := fromHead(head)
	created.Messages = from.Messages
	return created, nil
}

func (t Threads) claim(ctx context.Context, id string) (*conversation.ThreadWriter, error) {
	w, err := conversation.ClaimThread(ctx, t.Store, inCase(ctx, id))
	if err == nil && !w.Exists() {
		w.Release(ctx)
		return nil, missingThread(id, journal.ErrNotFound)
	}
	return w, err
}

// SetTitle names a thread, with one line of at most 200 bytes.
func (t Threads) SetTitle(ctx context.Context, id, title string) error {
	w, err := t.claim(ctx, id)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	return w.SetTitle(ctx, title)
}

// WriteTitle has a model name a thread from its beginning, and returns the title.
func (t Threads) WriteTitle(ctx context.Context, id string, model llm.Model) (string, error) {
	found, err := t.Get(ctx, id)
	if err != nil {
		return "", err
	}
	if len(found.Messages) == 0 {
		return "", fault.New(synth.ErrConfig, "memory", "Wait until its first run is over.",
			"thread %q has no messages to take a title from", id)
	}
	start := Thread{Messages: found.Messages[:min(len(found.Messages), 6)]}
	titler := &synth.Agent{Name: "title", Model: model, Instructions: conversation.TitleInstructions}
	res, err := titler.Run(ctx, clip.Middle(start.Markdown(), conversation.TitleBytes, nil))
	if err != nil {
		return "", err
	}
	title := conversation.TitleIn(res.Text, res.Stop)
	if title == "" {
		return "", fault.New(synth.ErrOutput, "memory", "Try another model, or set a title yourself.",
			"the model gave no title for thread %q", id)
	}
	return title, t.SetTitle(ctx, id, title)
}
