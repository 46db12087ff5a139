package record

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/llm"
)

// A Step is one node of a [Tree]. Its Key, Parent, Index, Owner and Depth never change.
type Step struct {
	Key string
	// Start is that of the latest attempt, and End is nil while the step is open.
	Start
	End *End
	Rules
	// Item is set if the step waits for a person.
	Item *Item

	Parent   *Step
	Children []*Step
	// Index counts the steps that were recorded before this one.
	Index int
	// Owner is the nearest runner, which may be the step itself. Depth counts the runners above it.
	Owner *Step
	Depth int

	Started, Ended time.Time
	// StartSeq numbers the record of the step's first start, AttemptSeq that of its
	// latest, and EndSeq that of its End.
	StartSeq, AttemptSeq, EndSeq int64
	Attempts                     int
	// Spend sums the metered steps at and below this one.
	Spend Spend
	// Charged sums the [Charge] records of this step, if it has any.
	Charged *Spend
	// Notes are those of a runner other than the root.
	Notes map[string]json.RawMessage
	// Mismatches belong to the error in End.
	Mismatches []Mismatch

	// Reopened is set if a resume has discarded the step's end, and it has not started again.
	Reopened bool
	// Replaceable is set if the step may start again with another input.
	Replaceable bool
	// Marked is set if the step has a [Mark] record.
	Marked bool
	// InCheck is set below a guard's check.
	InCheck bool
	// Stale is set for a waiting step that the code no longer waits in.
	Stale bool

	discarded []discardedEnd
}

// A discardedEnd stood from the record numbered from until the one numbered until.
type discardedEnd struct {
	end         *End
	from, until int64
}

// Label returns the step's name or, if it has none, the last part of its key.
func (s *Step) Label() string {
	if s.Name != "" {
		return s.Name
	}
	name := s.Key[strings.LastIndexByte(s.Key, '/')+1:]
	if !strings.Contains(name, "%") { // Replace would allocate even so
		return name
	}
	return keyUnescaper.Replace(name)
}

// ShownInput returns the input, unless it may be text that a guard has yet to pass.
func (s *Step) ShownInput() json.RawMessage {
	if s.InCheck && s.Item == nil || s.Runner && s.Held {
		return nil
	}
	return s.Input
}

// ShownOutput returns the output, unless a guard has yet to pass it.
func (s *Step) ShownOutput() json.RawMessage {
	if s.End == nil || s.Held {
		return nil
	}
	return s.End.Output
}

// EndAt returns the end that the step had when the record numbered seq was written, or nil.
func (s *Step) EndAt(seq int64) *End {
	if s.End != nil && s.EndSeq < seq {
		return s.End
	}
	for _, old := range s.discarded {
		if old.from < seq && seq < old.until {
			return old.end
		}
	}
	return nil
}

// Within reports whether s is top or is below it.
func (s *Step) Within(top *Step) bool {
	for s != nil && s != top {
		s = s.Parent
	}
	return s != nil
}

// InEndedStep reports whether any step above s has ended.
func (s *Step) InEndedStep() bool {
	for above := s.Parent; above != nil; above = above.Parent {
		if above.End != nil {
			return true
		}
	}
	return false
}

// HoldsWrite reports whether s, or any step below it, changes the world.
func (s *Step) HoldsWrite() bool {
	return s.Effect.Mutates() || slices.ContainsFunc(s.Children, (*Step).HoldsWrite)
}

// Descendants yields the steps below s, each before those below it.
func (s *Step) Descendants() iter.Seq[*Step] {
	return func(yield func(*Step) bool) { s.walk(yield) }
}

func (s *Step) walk(yield func(*Step) bool) bool {
	for _, child := range s.Children {
		if !yield(child) || !child.walk(yield) {
			return false
		}
	}
	return true
}

// Waiting returns the steps that wait at or below s, in the order that they began.
// It accepts nil.
func (s *Step) Waiting() []*Step {
	waiting := s.appendWaiting(nil)
	slices.SortFunc(waiting, byStart)
	return waiting
}

func (s *Step) appendWaiting(waiting []*Step) []*Step {
	if s == nil || s.End != nil {
		return waiting
	}
	if s.Wait != nil && !s.Stale {
		waiting = append(waiting, s)
	}
	for _, child := range s.Children {
		waiting = child.appendWaiting(waiting)
	}
	return waiting
}

// addChild keeps the calls of one reply in the order of the reply, whichever began first.
func (s *Step) addChild(child *Step) {
	at := len(s.Children)
	turn, number := callNumber(child.Key)
	for ; number > 0 && at > 0; at-- {
		otherTurn, other := callNumber(s.Children[at-1].Key)
		if otherTurn != turn || other < number {
			break
		}
	}
	s.Children = slices.Insert(s.Children, at, child)
}

// discardEnd makes the step open again, as of the record numbered seq.
func (s *Step) discardEnd(seq int64) {
	s.discarded = append(s.discarded, discardedEnd{end: s.End, from: s.EndSeq, until: seq})
	s.End = nil
	s.EndSeq = 0
	s.Mismatches = nil
}

// Spend is the usage and cost of some metered steps.
type Spend struct {
	Usage llm.Usage `json:"usage,omitzero"`
	Cost  float64   `json:"cost,omitempty"`
	// Estimate sums the guessed tokens of the steps whose usage was not reported.
	Estimate int `json:"estimate,omitempty"`
	// Priced counts the steps that have a cost, Unpriced those that succeeded
	// without one, and Open those that have not ended.
	Priced   int `json:"priced,omitempty"`
	Unpriced int `json:"unpriced,omitempty"`
	Open     int `json:"open,omitempty"`
}

// SpendOf returns the spend of one metered step that has ended.
func SpendOf(end *End) Spend {
	var spend Spend
	if end.Usage == nil {
		return spend
	}
	spend.Usage = *end.Usage
	spend.Estimate = end.Estimate
	if end.Cost != nil {
		spend.Cost = *end.Cost
		spend.Priced = 1
	} else if end.Error == nil {
		spend.Unpriced = 1
	}
	return spend
}

// Add adds other to s.
func (s *Spend) Add(other Spend) {
	s.Usage = s.Usage.Add(other.Usage)
	s.Estimate += other.Estimate
	s.Cost += other.Cost
	s.Priced += other.Priced
	s.Unpriced += other.Unpriced
	s.Open += other.Open
}

// Totals returns the usage, and the cost or nil if that is unknown.
func (s Spend) Totals() (llm.Usage, *float64) {
	s.Usage.Unknown = s.Usage.Unknown || s.Open > 0
	if s.Unpriced > 0 || s.Usage.Unknown && s.Priced == 0 {
		return s.Usage, nil
	}
	return s.Usage, new(s.Cost)
}
