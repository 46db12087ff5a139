package conversation

import (
	"context"
	"slices"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Line is the runs that have yet to add their turns to a thread.
type Line struct {
	// Open is the run whose turn it is, if any, and Queue holds those that wait for theirs.
	Open  string
	Queue []Place
	// Unread holds messages that an earlier run accepted and never read. The next run reads them.
	Unread []*llm.Message
}

// A Place is a run that waits for its turn.
type Place struct {
	Run string `json:"run"`
	// Interrupts is set if the runs before it are to be cancelled.
	Interrupts bool `json:"interrupts,omitempty"`
}

func lineOf(tail *entry, kind string) Line {
	line := Line{Queue: tail.Queue, Unread: tail.Unread}
	if kind == openKind {
		line.Open = tail.Run
	}
	return line
}

// ReadLine returns a thread's line without claiming the thread. Seq numbers its last record.
func ReadLine(ctx context.Context, store journal.Store, id string, seq int64) (Line, error) {
	tail, kind, err := readOne(ctx, store, id, seq)
	return lineOf(&tail, kind), err
}

// Runs returns the runs in the order of their turns.
func (l *Line) Runs() []string {
	var runs []string
	if l.Open != "" {
		runs = append(runs, l.Open)
	}
	for _, place := range l.Queue {
		runs = append(runs, place.Run)
	}
	return runs
}

// Queued reports whether a run waits for its turn.
func (l *Line) Queued(run string) bool {
	return slices.ContainsFunc(l.Queue, func(p Place) bool { return p.Run == run })
}

// Interrupted reports whether a run in the queue asks that the open one be cancelled.
func (l *Line) Interrupted() bool {
	return slices.ContainsFunc(l.Queue, func(p Place) bool { return p.Interrupts })
}
