package synth

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/verbatim"
	"github.com/synth/synth/llm"
)

// A standing says how far a text of a run is trusted.
type standing int

const (
	// authored text was written by a person or the developer, or before anything untrusted was read.
	authored standing = iota
	// vouched text is the result of a tool that is not untrusted, called with trusted arguments.
	vouched
	// derived text may repeat or follow untrusted text, and gives nothing.
	derived
	// outside text came from an untrusted source or the web.
	outside
	// written text is the arguments of a write that were not trusted, and queried text those
	// of a read. A later result that holds one of their values may only be giving it back.
	written
	queried
)

// An origin says where a text of a run came from.
type origin struct {
	// order is the number of the text's record, and is negative for the earlier conversation.
	order        int64
	step, source string
	// hidden is set if a guard has yet to pass the text.
	hidden bool
}

// A ledger sorts the texts of a run's journal by their standing. It is filled only once
// the run has a mark, and then reads each record once.
type ledger struct {
	mu    sync.Mutex
	texts [queried + 1]verbatim.Index[origin]
	// read counts the records that have been sorted, and said the messages.
	read, said int
	// firstSteered is the number of the record that began the first write with untrusted arguments, or 0.
	firstSteered atomic.Int64
}

// ledger returns the run's ledger, which an unmarked run never makes.
func (r *run) ledger() *ledger {
	if r.trust.Load() == nil {
		r.trust.CompareAndSwap(nil, new(ledger))
	}
	return r.trust.Load()
}

func (l *ledger) add(s standing, text string, from origin) {
	if s != derived && text != "" {
		l.texts[s].Add(text, from)
	}
}

// find returns the first place where a value stands in a text of some standing, before the record numbered limit.
func (l *ledger) find(s standing, v verbatim.Value, limit int64) (verbatim.Match[origin], bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	match, ok := l.texts[s].Find(v)
	if !ok || match.Tag.order >= limit {
		return match, false
	}
	givenBack := func(arguments standing) bool {
		earlier, found := l.texts[arguments].Find(v)
		return found && earlier.Tag.order < match.Tag.order
	}
	// The result of a read with untrusted arguments is never vouched, but it may be outside text.
	return match, s == authored || !givenBack(written) && (s == vouched || !givenBack(queried))
}

// update sorts what the run has recorded since the last call.
func (l *ledger) update(at *scope) error {
	r := at.run
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.read == 0 {
		if err := l.addBeginning(at); err != nil {
			return err
		}
	}
	var additions []func()
	r.Inspect(func(t *record.Tree) {
		for _, rec := range t.Records[l.read:] {
			if step := t.Step(rec.Step); step != nil {
				additions = append(additions, l.additionOf(t, step, rec.Seq))
			}
		}
		l.read = len(t.Records)
	})
	for _, add := range additions {
		if add != nil {
			add()
		}
	}
	return nil
}

// addBeginning sorts the run's thread and input.
func (l *ledger) addBeginning(at *scope) error {
	r := at.run
	thread, err := r.threadMessages(at)
	if err != nil {
		return err
	}
	input, results := authored, vouched
	r.Inspect(func(t *record.Tree) {
		if markedFrom(t, fromParentRun) {
			input = derived
		}
		if markedFrom(t, fromUnmarkedCalls) {
			results = outside
		}
	})
	l.addMessages(slices.Concat(thread, r.header.Unread), results)
	if input == authored {
		l.addMessages(r.input.History, results)
	}
	l.addValue(input, &r.input, origin{step: record.Key(nil, r.header.Entry)})
	return nil
}

// addMessages sorts an earlier conversation. Results is the standing of the results that have no flag.
func (l *ledger) addMessages(messages []*llm.Message, results standing) {
	calls := map[string]string{}
	for _, m := range messages {
		if m == nil {
			continue
		}
		for _, part := range m.Parts {
			l.said += 2
			from := origin{order: math.MinInt64 + int64(l.said), source: cmp.Or(part.Name, fromAttachment)}
			text := part.Text
			if part.IsTextFile() {
				text = string(part.Data)
			}
			if part.Kind == llm.ResultPart && (part.Derived || part.Untrusted) {
				l.add(written, calls[part.ID], origin{order: from.order - 1})
			}
			switch {
			case part.Kind == llm.CallPart:
				calls[part.ID] = string(part.Args)
			case part.Untrusted, part.Kind == llm.ProviderResultPart:
				l.add(outside, text, from)
			case part.Derived, part.Failed:
			case part.Kind == llm.ResultPart:
				l.add(results, text, from)
			case m.Role == llm.User:
				l.add(authored, text, from)
			}
		}
	}
}

func (l *ledger) addValue(s standing, v *Value, from origin) {
	l.add(s, v.String(), from)
	for _, file := range v.Files {
		switch {
		case !file.IsTextFile():
		case file.Untrusted:
			l.add(outside, string(file.Data), origin{from.order, from.step, cmp.Or(file.Name, fromAttachment), from.hidden})
		default:
			l.add(s, string(file.Data), from)
		}
	}
}

// additionOf returns a function that sorts the text in the record numbered seq, or nil if
// that has none. It is called under the run's lock, and the function outside it.
func (l *ledger) additionOf(t *record.Tree, step *record.Step, seq int64) func() {
	from := origin{order: seq, step: step.Key, source: step.Label(), hidden: step.Held || step.InCheck}
	input, end := step.Input, step.End
	switch {
	case seq == step.StartSeq && step.Derived:
		if step.Effect.Mutates() {
			l.firstSteered.CompareAndSwap(0, seq)
		}
		s := written
		if step.Effect == record.Read {
			s = queried
		}
		return func() { l.add(s, string(input), from) }
	case seq == step.StartSeq && step.Runner && input != nil:
		s := derived
		if beforeAnyMark(t, seq) && !inMarkedCall(step) {
			s = authored
		}
		return func() { l.addValue(s, new(decodeStored(input)), from) }
	case seq != step.EndSeq || step.Runner:
		return nil
	case step.Kind == record.KindMessage && end.Succeeded():
		return func() { l.addValue(authored, new(steeredValue(end.Output)), from) }
	case step.Kind == KindQuestion && end.Succeeded() && !end.TimedOut:
		return func() {
			if answer := record.OutputAs[Answer](end); answer.Action == Reply {
				l.add(authored, "["+string(answer.json())+"]", from)
			}
		}
	}
	s := standingOfResult(t, step)
	switch {
	case end.Failed():
		return func() { l.add(s, end.Error.Message, from) }
	case step.Kind == record.KindTool || step.Kind == record.KindBrief:
		return func() { l.addValue(s, record.OutputAs[Value](end), from) }
	case s == outside:
		return func() { l.add(s, "["+string(end.Output)+"]", from) }
	}
	return nil
}

// standingOfResult returns the standing of what a step ended with.
func standingOfResult(t *record.Tree, step *record.Step) standing {
	switch {
	case step.Mark != "" || t.MarkOf(step) == llm.MarkUntrusted:
		return outside
	case step.Marked: // a model that had read the web wrote it, so an address in it was not found there
		return derived
	case step.End.Failed(), step.Derived, step.InCheck, inMarkedCall(step):
		return derived
	case beforeAnyMark(t, step.EndSeq):
		return vouched
	case step.Kind != record.KindTool, step.Effect == record.Group:
		return derived
	}
	for below := range step.Descendants() {
		// A model or an untrusted tool within the call may have written its result.
		if !below.InCheck && (below.Runner || below.Kind == record.KindModel || below.Mark != "" || below.Marked || below.Derived) {
			return derived
		}
	}
	return vouched
}

func beforeAnyMark(t *record.Tree, seq int64) bool {
	return len(t.Readings) == 0 || seq < t.Readings[0].Seq
}

// inMarkedCall reports whether a step is within the call of an untrusted tool.
func inMarkedCall(step *record.Step) bool {
	for above := step.Parent; above != nil; above = above.Parent {
		if above.Mark != "" {
			return true
		}
	}
	return false
}

// A sessionTrust holds the trusted texts that an agent has outside the journal's steps.
type sessionTrust struct {
	// markEarlier runs [session.markEarlierCalls].
	markEarlier sync.Once

	mu    sync.Mutex
	texts verbatim.Index[struct{}]
	// instructed is set once the instructions have been added, and read counts the messages of the window that have.
	instructed bool
	read       int
}

// wasTold reports whether a value stands in the agent's instructions, or in a message that
// the user added while it ran.
func (s *session) wasTold(v verbatim.Value) bool {
	trust := &s.trust
	trust.mu.Lock()
	defer trust.mu.Unlock()
	if !trust.instructed {
		trust.instructed = true
		trust.texts.Add(s.trustedInstructions(), struct{}{})
	}
	messages := s.window.Messages
	for trust.read = max(trust.read, s.window.Task-s.window.Base+1); trust.read < len(messages); trust.read++ {
		if m := messages[trust.read]; m.Role == llm.User {
			for _, part := range m.Parts {
				if part.Kind == llm.TextPart && !part.Untrusted && !part.Derived {
					trust.texts.Add(part.Text, struct{}{})
				}
			}
		}
	}
	_, found := trust.texts.Find(v)
	return found
}

// trustedInstructions leaves out what [Agent.InstructionsFunc] gave if the agent's own code
// has read marked text, such as a note in memory, that it may have put there.
func (s *session) trustedInstructions() string {
	text := s.instructions
	s.run.Inspect(func(t *record.Tree) {
		if s.def.InstructionsFunc != nil && slices.ContainsFunc(t.MarksOf(s.Step()), func(m record.Mark) bool { return m.From == "" }) {
			text = s.def.Instructions
		}
	})
	return text
}
