package conversation

import (
	"context"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file changes a thread between runs.

// RequestSummary has the next run on a thread summarise all that came before it.
func RequestSummary(ctx context.Context, store journal.Store, id string) error {
	return amend(ctx, store, id, nil, func(o *Outlook) { o.View.SummaryDue = true })
}

// AddNote tells the later runs on a thread of something that happened outside them.
func AddNote(ctx context.Context, store journal.Store, id, text string) error {
	return amend(ctx, store, id, []*llm.Message{Note(text)}, func(*Outlook) {})
}

func amend(ctx context.Context, store journal.Store, id string, messages []*llm.Message, change func(*Outlook)) error {
	w, err := ClaimThread(ctx, store, id)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	if runs := w.Runs(); len(runs) > 0 {
		return fault.New(fault.Conflict, "thread", "Resume that run, or send a message in its place.", "thread %q is in use by run %q", id, runs[0])
	}
	if w.Last == 0 {
		return fault.New(fault.NotFound, "thread", "Send a message first.", "thread %q has no messages", id)
	}
	before, err := LoadThread(ctx, store, id, w.Last)
	if err != nil {
		return err
	}
	outlook := before.Outlook
	change(&outlook)
	return w.Add(ctx, before, messages, outlook)
}
