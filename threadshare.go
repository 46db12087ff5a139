package synth

import (
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// This file is for a thread whose run's root is not an agent with the built-in loop: a flow, a
// function, or another framework's loop. The root may read the thread, or pass it on to a child.

// threadKey follows the root's key in the keys of the steps that compact its thread.
const threadKey = "/~thread"

// fitThread compacts the thread before such a root starts, if that has outgrown the root's window.
func (s *session) fitThread() error {
	if !s.isRoot() || s.run.header.ThreadLen == 0 {
		return nil
	}
	if err := s.checkContextPolicy(); err != nil {
		return err
	}
	window, err := s.run.threadSoFar(s)
	if err != nil {
		return err
	}
	window.Add(llm.NewMessage(llm.User, "The next message.")) // a window needs a task
	c := &compactor{session: s, at: s.scope, window: &window, key: s.Step().Key + threadKey}
	done, err := c.replayCompactions()
	if done == 0 && err == nil && !s.HasUnreached() { // a run that has gone on has read the thread as it was
		err = c.compact(&done, conversation.TextTokens(s.instructions), false)
	}
	if done > 0 && err == nil {
		s.run.thread.mu.Lock()
		defer s.run.thread.mu.Unlock()
		s.run.thread.view = new(window.View().UpTo(window.Task))
	}
	return err
}

// threadReadersOf returns the runners below step to which the thread was passed on, in order.
func threadReadersOf(step *record.Step) (readers []*record.Step) {
	for _, child := range step.Children {
		if child.Thread {
			readers = append(readers, child)
		} else if !child.Check {
			readers = append(readers, threadReadersOf(child)...)
		}
	}
	return readers
}

// threadViewOf returns how a run leaves the messages that were in its thread before it: as the
// last of its runners that compacted them did.
func threadViewOf(t *record.Tree, before *conversation.History) conversation.View {
	view := before.View
	for _, runner := range append([]*record.Step{t.Root}, threadReadersOf(t.Root)...) {
		for _, step := range runner.Children {
			// The other compactions of a loop of one's own are of the messages that it chose to send.
			if step.Kind == record.KindCompaction && step.End.Succeeded() && step.Name != ownCompaction {
				view = record.OutputAs[conversation.View](step.End).UpTo(before.Len())
			}
		}
	}
	return view
}

// endPlainTurn adds the root's input and answer to its thread. Between them come the calls of the
// runners that the thread was passed on to, or all calls if a model of the root's own made them.
func (s *scope) endPlainTurn(in Value, answer *llm.Message, ownModel bool) error {
	said := in.messages()
	s.run.Inspect(func(t *record.Tree) {
		callers := threadReadersOf(t.Root)
		if ownModel {
			callers = []*record.Step{t.Root}
		}
		for _, runner := range callers {
			said = appendCallsBelow(said, t, runner)
		}
	})
	_, err := s.run.addToThread(s, &finishedTurn{said: append(said, answer)})
	return err
}
