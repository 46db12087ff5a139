package record

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A Tree is a run's journal, folded. The same code applies stored records and new
// ones, so a live run and a loaded one cannot disagree. A Tree is not safe for
// concurrent use.
type Tree struct {
	ID      string
	Header  Header
	Records []journal.Record
	// State is the latest status.
	State Status
	// Root is nil until the run's runner has started.
	Root *Step
	// Undoing is set once the run is to be undone, and UndoCause is the failure that led to
	// that, if any. Undo is the root of the steps that do it.
	Undoing   bool
	UndoCause *fault.Error
	Undo      *Step
	// Notes are those of the run and of its root.
	Notes map[string]json.RawMessage
	// Readings lists the run's marks in order, and Mark is the strongest of them.
	Readings []Reading
	Mark     llm.Mark
	// Updated is the time of the last record that is not a note, and not part of an undo.
	Updated time.Time

	steps map[string]*Step
	// openWrites holds the writes that have started and not ended.
	openWrites map[*Step]bool
	mailbox
}

// NewTree returns the tree of a run that has no records yet.
func NewTree(id string) *Tree { return &Tree{ID: id, steps: map[string]*Step{}} }

// Fold returns the tree of a whole journal.
func Fold(id string, records []journal.Record) (*Tree, error) {
	if len(records) == 0 {
		return nil, fault.New(fault.NotFound, "journal", "", "the journal of run %q is empty", id)
	}
	t := NewTree(id)
	t.Records = make([]journal.Record, 0, len(records)+16)
	for _, r := range records {
		if _, err := t.Add(r); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// Add applies the next stored record, and returns its decoded body.
// After an error the tree is unchanged.
func (t *Tree) Add(r journal.Record) (Body, error) {
	body := newBody(r.Kind)
	if body == nil {
		return nil, fault.New(fault.Config, "journal", "Upgrade Synth.",
			"run %q has a record of kind %q, which this version does not know", t.ID, r.Kind)
	}
	intact := json.Unmarshal(r.Data, body) == nil && r.Seq == t.Seq()+1
	header, isHeader := body.(*Header)
	if isHeader && header.Version > Version {
		return nil, fault.New(fault.Config, "journal", "Upgrade Synth.",
			"run %q has format %d, and this version reads up to %d", t.ID, header.Version, Version)
	}
	switch body.(type) {
	case *End, *Mismatch, *Charge, *Mark:
		intact = intact && t.steps[r.Step] != nil
	}
	if !intact || isHeader != (r.Seq == 1) {
		return nil, fault.New(fault.Store, "journal", "Restore the run from a backup or an export.",
			"record %d of run %q is damaged", r.Seq, t.ID)
	}
	t.apply(r, body)
	return body, nil
}

// Append applies a new record about the step at key, and returns the record for storing.
// The key is empty for a record about the run. The tree keeps body.
func (t *Tree) Append(key string, body Body) journal.Record {
	r := journal.Record{Seq: t.Seq() + 1, Time: now(), Kind: body.kind(), Step: key, Data: encode(body)}
	t.apply(r, body)
	return r
}

// now returns the present time as a store gives it back.
func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// Seq returns the number of the last record, or 0.
func (t *Tree) Seq() int64 { return int64(len(t.Records)) }

// Step returns the step at key, or nil.
func (t *Tree) Step(key string) *Step { return t.steps[key] }

// Len returns the number of steps.
func (t *Tree) Len() int { return len(t.steps) }

// Inherited reports whether a fork copied the record numbered seq.
func (t *Tree) Inherited(seq int64) bool { return seq <= t.Header.Inherited }

// Active returns the root of the steps that the run is taking: Undo once it is being undone. It may be nil.
func (t *Tree) Active() *Step {
	if t.Undoing {
		return t.Undo
	}
	return t.Root
}

// Waiting returns the steps that the run waits in, in the order that they began.
func (t *Tree) Waiting() []*Step { return t.Active().Waiting() }

// Wake returns when the run next goes on by itself, or zero.
func (t *Tree) Wake() time.Time {
	if status := t.State.Status; status != journal.Paused && status != journal.Waiting {
		return time.Time{}
	}
	wake := t.State.Wake
	for _, step := range t.Waiting() {
		if until := step.Wait.Until; !until.IsZero() && (wake.IsZero() || until.Before(wake)) {
			wake = until
		}
	}
	return wake
}

// OpenWrites returns the writes that have started and not ended, oldest first.
func (t *Tree) OpenWrites() []*Step { return slices.SortedFunc(maps.Keys(t.openWrites), byStart) }

// Doubts returns the unanswered items about writes that are open, wherever they are in the tree.
func (t *Tree) Doubts() (items []*Step) {
	for _, write := range t.OpenWrites() {
		if item := t.steps[DoubtKey(write.Key, write.Attempts)]; item != nil && item.End == nil {
			items = append(items, item)
		}
	}
	return items
}

// Writes returns the steps that have or may have changed the world, oldest first.
// It leaves out those inside another write, which that one answers for, and those that a
// fork has copied, which are the other run's.
func (t *Tree) Writes() (writes []*Step) {
	var visit func(*Step)
	visit = func(step *Step) {
		if !step.Effect.Mutates() {
			for _, child := range step.Children {
				visit(child)
			}
		} else if !step.End.Failed() && !step.Reopened && !t.Inherited(step.AttemptSeq) {
			writes = append(writes, step)
		}
	}
	if t.Root != nil {
		visit(t.Root)
	}
	slices.SortFunc(writes, byStart)
	return writes
}

func byStart(a, b *Step) int { return cmp.Compare(a.StartSeq, b.StartSeq) }

// StatusOf returns how a step ended or, if it is open, where that leaves it.
func (t *Tree) StatusOf(s *Step) journal.Status {
	run := t.State.Status
	switch {
	case s.End.Failed():
		return journal.Failed
	case s.End != nil:
		return journal.Done
	case s.Person && !run.Final():
		return journal.Paused
	case s.Wait != nil && !run.Final():
		return journal.Waiting
	case run == journal.Done || run == journal.Failed || run == journal.Undone:
		return journal.Interrupted
	}
	return run
}

func (t *Tree) apply(r journal.Record, body Body) {
	t.Records = append(t.Records, r)
	switch body := body.(type) {
	case *Header:
		t.Header = *body
	case *Join:
		t.Header.Join, t.Header.Behind = *body, false
	case *Start:
		t.applyStart(r, body)
	case *End:
		t.applyEnd(r, body)
	case *Status:
		t.applyStatus(r, body)
	case *Message:
		t.keep(body)
	case *Mismatch:
		step := t.steps[r.Step]
		step.Mismatches = append(step.Mismatches, *body)
	case *Charge:
		step := t.steps[r.Step]
		step.Charged = cmp.Or(step.Charged, new(Spend))
		step.Charged.Add(body.Spend)
	case *Mark:
		t.steps[r.Step].Marked = true
		t.addReading(r, *body)
	case *Note:
		t.applyNote(r, body)
		return
	}
	// Neither undoing a run nor a check of its answer after its end makes it longer.
	if !t.Undoing && (!t.State.Status.Final() || !strings.Contains(r.Step, LateCheck)) {
		t.Updated = r.Time
	}
}

func (t *Tree) applyStart(r journal.Record, start *Start) {
	step := t.steps[r.Step]
	if step == nil {
		step = t.newStep(r, start.Runner)
	} else if step.End != nil { // a question that is asked again
		step.discardEnd(r.Seq)
	}
	t.removeWaiter(step)
	step.Start = *start
	step.Rules = RulesOf(start.Kind)
	step.Started, step.AttemptSeq = r.Time, r.Seq
	step.Attempts++
	step.Reopened, step.Replaceable, step.Stale = false, false, false
	if step.Person {
		step.Item, step.Wait = readItem(step.Input)
	}
	t.addWaiter(step)
	if step.Effect == Write {
		if t.openWrites == nil {
			t.openWrites = map[*Step]bool{}
		}
		t.openWrites[step] = true
	}
	if step.Metered && !t.Inherited(r.Seq) {
		for up := step; up != nil; up = up.Parent {
			up.Spend.Open++
		}
	}
}

func (t *Tree) newStep(r journal.Record, runner bool) *Step {
	parent := t.above(r.Step)
	step := &Step{Key: r.Step, Parent: parent, Index: len(t.steps), StartSeq: r.Seq}
	step.Owner = step
	t.steps[step.Key] = step
	switch {
	case step.Key == UndoKey:
		t.Undo = step
		return step
	case parent == nil:
		t.Root = step
		return step
	}
	parent.addChild(step)
	step.InCheck = parent.InCheck || parent.Check
	if runner {
		step.Depth = parent.Depth + 1
	} else {
		step.Owner, step.Depth = parent.Owner, parent.Depth
	}
	return step
}

// above returns the nearest recorded step whose key is a prefix of key.
func (t *Tree) above(key string) *Step {
	for key = Dir(key); key != ""; key = Dir(key) {
		if step := t.steps[key]; step != nil {
			return step
		}
	}
	return nil
}

func (t *Tree) applyEnd(r journal.Record, end *End) {
	step := t.steps[r.Step]
	step.End, step.Ended, step.EndSeq = end, r.Time, r.Seq
	delete(t.openWrites, step)
	if t.Inherited(step.StartSeq) && !t.Inherited(r.Seq) { // a step that a fork took over is timed from the fork
		step.Started = t.Records[0].Time
	}
	if step.Runner {
		t.upgradeVerdict(step)
	}
	if step.Mark != "" {
		t.addReading(r, Mark{Mark: step.Mark})
	}
	if end.Error != nil {
		end.attachCause(step.Key)
	}
	if step.Wait != nil && !end.TimedOut {
		t.consume(messageID{step.Wait.Message, end.MessageKey})
	}
	if step.Unpriced && end.Error == nil && !t.Inherited(r.Seq) {
		for up := step; up != nil; up = up.Parent {
			up.Spend.Unpriced++
		}
	}
	if step.Metered && end.Usage != nil && !t.Inherited(r.Seq) {
		spend := SpendOf(end)
		spend.Open = -1
		for up := step; up != nil; up = up.Parent {
			up.Spend.Add(spend)
		}
	}
}

func (t *Tree) applyStatus(r journal.Record, status *Status) {
	t.State = *status
	if status.Undo && !t.Undoing {
		t.Undoing, t.UndoCause = true, status.Error
	}
	if status.Undo {
		t.reopenUndo(r.Seq)
	}
	switch status.Status {
	case journal.Running:
		t.resume(status.Retry, r.Seq)
	case journal.Paused, journal.Waiting:
		for _, step := range t.Waiting() {
			step.Stale = true
		}
		for _, key := range status.Waiting {
			if step := t.steps[key]; step != nil {
				step.Stale = false
			}
		}
	case journal.Failed:
		// A status has no facts of its own, so a loaded run's error takes those of the root.
		if status.Error != nil && status.Error.Cause == nil && t.Root != nil && t.Root.End.Failed() {
			status.Error.Cause = t.Root.End.Error.Cause
		}
	}
}

func (t *Tree) applyNote(r journal.Record, note *Note) {
	notes, owner := &t.Notes, t.Root
	if step := t.steps[r.Step]; step != nil && step.Owner != t.Root {
		notes, owner = &step.Owner.Notes, step.Owner
	}
	if *notes == nil {
		*notes = map[string]json.RawMessage{}
	}
	(*notes)[note.Name] = note.Value
	if note.Name == "verdict" {
		t.upgradeVerdict(owner)
	}
}
