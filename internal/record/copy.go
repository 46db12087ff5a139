package record

import (
	"crypto/rand"
	"slices"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// Fork returns the records of a new run, which has the given header and a copy of
// what t recorded before the step cut began. If cut is nil it copies everything.
//
// The copy leaves out notes, and the approvals and retries that nothing had acted on.
func (t *Tree) Fork(cut *Step, header Header) ([]journal.Record, error) {
	prefix := t
	if cut != nil {
		var err error
		if prefix, err = Fold(t.ID, t.Records[:cut.StartSeq-1]); err != nil {
			return nil, err
		}
	}
	records := slices.DeleteFunc(slices.Clone(prefix.Records), prefix.leftOutOfFork)
	for i := range records {
		records[i].Seq = int64(i) + 1
	}
	header.Nonce = rand.Text()
	header.ForkOf = t.ID
	header.Inherited = int64(len(records))
	header.Origin.Trace = ""
	records[0].Data = encode(&header)
	records[0].Time = now()
	return records, nil
}

func (t *Tree) leftOutOfFork(r journal.Record) bool {
	step := t.steps[r.Step]
	if step == nil || step.Item == nil {
		return r.Kind == new(Note).kind()
	}
	subject := t.steps[step.Item.Step]
	switch {
	case subject == nil: // an approval of a call that has not started
		return true
	case step.Kind == KindApproval:
		return false
	case step.Kind == KindInDoubt:
		retried := step.End != nil && subject.Started.After(step.Ended)
		return subject.End == nil && !retried
	}
	return step.End == nil
}

// HeaderOf returns the header of a journal, with any [Join] applied, without folding the rest.
func HeaderOf(id string, records []journal.Record) (*Header, error) {
	t, err := Fold(id, records[:min(1, len(records))])
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(records, func(r journal.Record) bool { return r.Kind == new(Join).kind() }); at >= 0 {
		join := records[at]
		join.Seq = t.Seq() + 1
		if _, err := t.Add(join); err != nil {
			return nil, err
		}
	}
	return &t.Header, nil
}

// WithHistory returns a journal whose header holds what its thread had for the model
// when it began, so that the run no longer needs the thread. A journal whose header
// cannot be read is returned as it is, for [Fold] to report.
func WithHistory(records []journal.Record, history []*llm.Message) []journal.Record {
	header, err := HeaderOf("", records)
	if err != nil || len(history) == 0 {
		return records
	}
	header.History = history
	records = slices.Clone(records)
	records[0].Data = encode(header)
	return records
}
