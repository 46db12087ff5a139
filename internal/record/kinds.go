package record

import (
	"encoding/json"
	"time"
)

// The kinds of step that Synth records itself. A runner chooses its own kind.
const (
	KindStep       = "step"
	KindModel      = "model"
	KindTool       = "tool"
	KindGuard      = "guard"
	KindBrief      = "brief"
	KindCompaction = "compaction"
	KindFallback   = "fallback"
	KindApproval   = "approval"
	KindQuestion   = "question"
	KindInDoubt    = "in_doubt"
	KindRemote     = "a2a"
	KindUndo       = "undo"
	KindClientCall = "client_call"
	KindTitle      = "title"
	KindValidation = "validation"
	// KindMiddleware holds the model calls of a turn that middleware wraps, and ends with the turn's reply.
	KindMiddleware = "middleware"
	// KindMessage takes a message that was steered into a run, and KindReply holds an answer
	// that its agent gave before it went on.
	KindMessage = "message"
	KindReply   = "reply"
	// KindSetAside lists the calls that an agent went on without, since they were waiting.
	// KindOutcome lists those whose results it was then told.
	KindSetAside = "set_aside"
	KindOutcome  = "outcome"
)

// UndoKey is the key of the root of the steps that undo a run. No runner's name gives it.
const UndoKey = "%undo"

// LateCheck is in the key of a check that was added below a finished step. No step's name gives it.
const LateCheck = "/%check-"

// Rules say how the fold and the engine treat a kind of step. They are part of the
// stored format, because a record holds only the kind.
type Rules struct {
	// Metered steps have usage and a cost. Every attempt is a step of its own, whose
	// end is recorded even if it was cut off, and which is never run again.
	Metered bool
	// Check marks a guard's check. Its verdict is never retried, and the inputs of the
	// steps below it are hidden, since they may be text that it then blocks.
	Check bool
	// Person marks a step that waits for a person. Its input is an [Item].
	Person bool
	// Unpriced marks work that is done elsewhere, at a cost that is unknown here.
	Unpriced bool
}

// RulesOf returns the rules for a kind of step.
func RulesOf(kind string) Rules {
	switch kind {
	case KindModel:
		return Rules{Metered: true}
	case KindRemote:
		return Rules{Unpriced: true}
	case KindGuard:
		return Rules{Check: true}
	case KindApproval, KindQuestion, KindInDoubt, KindClientCall:
		return Rules{Person: true}
	}
	return Rules{}
}

// An Item is what the fold reads of a pending item. synth.Pending is the whole of it.
type Item struct {
	ID string `json:"id"`
	// Step is the key of the step that the item is about.
	Step     string    `json:"step"`
	Deadline time.Time `json:"deadline"`
}

// AnswerTo returns the name of the message that answers the item with this id.
func AnswerTo(id string) string { return "answer/" + id }

// readItem returns the item that a step's input holds, and the wait that it implies.
func readItem(input json.RawMessage) (*Item, *Wait) {
	item := new(Item)
	_ = json.Unmarshal(input, item) // a damaged item stays unanswerable
	return item, &Wait{Message: AnswerTo(item.ID), Until: item.Deadline}
}
