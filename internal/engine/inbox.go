package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file holds the inbox: how others reach a run, whoever owns it. They post to the
// store, and the owner moves each post into the journal. A post's key is cancelKey,
// supersedeKey, or the name of a message, followed by keySeparator and the message's key if it has one.

const (
	cancelKey    = "cancel"
	supersedeKey = "supersede"
	keySeparator = "\n"
)

// Post durably leaves a message for a run's present or next owner. The first message
// with a name and key stands until the owner takes it. Post returns the body of that one.
func Post(ctx context.Context, store journal.Store, runID string, message *record.Message) (json.RawMessage, error) {
	key := message.Name
	if key == cancelKey || key == supersedeKey || strings.Contains(key, keySeparator) {
		return nil, fault.New(fault.Config, "run", "Choose another name.", "a message cannot be named %.100q", key)
	}
	if message.Key != "" {
		key += keySeparator + message.Key
	}
	standing, err := store.Post(ctx, runID, key, message.Body)
	if err != nil {
		return nil, storeError(err)
	}
	return standing, nil
}

// PostCancel durably asks a run's present or next owner to cancel it.
func PostCancel(ctx context.Context, store journal.Store, runID string) error {
	return postStop(ctx, store, runID, cancelKey)
}

// PostSupersede is [PostCancel] with the cause [ErrSuperseded].
func PostSupersede(ctx context.Context, store journal.Store, runID string) error {
	return postStop(ctx, store, runID, supersedeKey)
}

func postStop(ctx context.Context, store journal.Store, runID, key string) error {
	_, err := store.Post(ctx, runID, key, []byte("{}"))
	if errors.Is(err, fault.NotFound) { // the owner's first records are still buffered
		time.Sleep(5 * batchDelay)
		_, err = store.Post(ctx, runID, key, []byte("{}"))
	}
	if err != nil {
		return storeError(err)
	}
	return nil
}

// TakePosts applies the messages and the cancel that others have left in the store.
// The engine calls it when the store says that there are new ones. The owner calls it
// once after claiming a run that has records.
func (r *Run) TakePosts() error {
	r.mu.Lock()
	skip := r.closed || r.log == nil || r.tree.Seq() == 0
	r.mu.Unlock()
	if skip {
		return nil
	}
	posts, err := r.log.inbox()
	lost := errors.Is(err, fault.Conflict)

	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		return nil
	}
	var messages []*record.Message
	var taken []string
	for _, post := range posts {
		switch stops := post.Key == cancelKey || post.Key == supersedeKey; {
		case stops && r.tree.Undoing: // the run goes no further already
		case stops:
			r.stop(post.Key)
			// The cancel stays in the inbox until the status that it leads to is stored.
			r.cancelPosted = !r.tree.State.Status.Final()
			if r.cancelPosted {
				continue
			}
		case json.Valid(post.Value):
			name, key, _ := strings.Cut(post.Key, keySeparator)
			messages = append(messages, &record.Message{Name: name, Key: key, Body: post.Value})
		}
		taken = append(taken, post.Key)
	}
	slices.SortStableFunc(messages, func(a, b *record.Message) int { return a.SentAt().Compare(b.SentAt()) })
	for _, message := range messages {
		r.deliver(message)
	}
	if len(messages) > 0 {
		r.queueIfAtRest()
	}
	r.log.amend(func(b *journal.Batch) { b.Taken = append(b.Taken, taken...) })
	r.unlock()
	if lost {
		r.loseJournal(err)
	}
	if err != nil {
		return storeError(err)
	}
	return nil
}

// queueIfAtRest queues a run that is paused or waiting. A post makes its run due only until it
// is taken, and the owner that takes it may not be going to drive the run. The caller holds r.mu.
func (r *Run) queueIfAtRest() {
	if before := r.tree.State; before.Status == journal.Paused || before.Status == journal.Waiting {
		r.appendStatus(&record.Status{Status: journal.Queued, FailingSince: before.FailingSince})
	}
}

// stop ends the run's context, as the post with this key asks. The caller holds r.mu.
func (r *Run) stop(key string) {
	switch {
	case key == cancelKey && r.patience != nil:
		r.patience.cancel(nil)
	case key == cancelKey:
		r.cancel(ErrCancelled)
	case r.Context().Err() == nil:
		r.patience = newLife(r.caller)
		r.cancel(ErrSuperseded)
	}
}

// Deliver gives the run the messages that choose returns, unless choose fails. Choose
// is called under the run's lock, so that the tree does not change in between.
func (r *Run) Deliver(choose func(*record.Tree) ([]*record.Message, error)) error {
	r.mu.Lock()
	defer r.unlock()
	messages, err := choose(r.tree)
	if err != nil {
		return err
	}
	for _, message := range messages {
		r.deliver(message)
	}
	return nil
}

// deliver ends the step that has waited longest for a message, or else keeps the message
// for a later step. A message that the run already has is dropped. The caller holds r.mu.
func (r *Run) deliver(message *record.Message) {
	if r.tree.Received(message) {
		return
	}
	// A message must not overtake one of its name that came before it.
	if r.tree.Early(message.Name) == nil {
		sent := message.SentAt()
		for _, step := range r.tree.Waiters(message.Name) {
			abandoned := step.Kind != record.KindInDoubt && (r.tree.State.Status.Final() || step.InEndedStep() || step.Stale && !step.Person)
			if step.End == nil && !abandoned && !step.Wait.Expired(sent) {
				r.endWait(step, &record.End{MessageKey: message.Key, Output: message.Body})
				if r.tree.State.Status.Final() {
					r.updateHead() // no status follows, and a crash must not leave a settled write listed as in doubt
				}
				return
			}
		}
	}
	if !r.tree.State.Status.Final() {
		r.append("", message)
		r.pass.woken = true
	}
}
