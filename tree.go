package synth

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// A tree is a run's journal, folded. The same methods build it from stored
// records and from new ones, so a live run and a loaded one cannot disagree.
type tree struct {
	id      string
	first   runRecord
	records []journal.Record
	state   statusRecord
	root    *node
	nodes   map[string]*node
	asked   map[string]*node // by pending id
	notes   map[string]json.RawMessage
}

// A node is one step.
type node struct {
	key string
	startRecord
	end      *endRecord
	parent   *node
	runner   *node // the nearest runner: the node itself or an ancestor
	depth    int   // runners above that one
	children []*node
	notes    map[string]json.RawMessage
	pending  *Pending

	started, ended   time.Time
	startSeq, endSeq int64
	attempts         int
	reopened         bool // its error ended the run, and it has not started again
	writes           bool // it or a descendant is a write
	inGuard          bool // it is part of a guard's check, so its input may be text that is then blocked
	stale            bool // a question that the code no longer asks
	spend            spend

	visit
}

// spend sums the model calls at and below a step.
type spend struct {
	usage llm.Usage
	cost  float64
	// Calls that have a cost, that answered without one, and that never ended.
	priced, unpriced, open int
}

func (s spend) totals() (llm.Usage, *float64) {
	s.usage.Unknown = s.usage.Unknown || s.open > 0
	if s.unpriced > 0 || s.usage.Unknown && s.priced == 0 {
		return s.usage, nil
	}
	return s.usage, new(s.cost)
}

func newTree(id string) *tree { return &tree{id: id, nodes: map[string]*node{}} }

// foldRecords rebuilds a tree. If visit is not nil it sees each record's step just after the record.
func foldRecords(id string, records []journal.Record, visit func(*tree, journal.Record, *node) bool) (*tree, error) {
	t := newTree(id)
	t.records = make([]journal.Record, 0, len(records)+16)
	if len(records) == 0 {
		return nil, failure(ErrNotFound, "journal", "", "the journal of run %q is empty", id)
	}
	for _, r := range records {
		n, err := t.decode(r)
		if err != nil {
			return nil, err
		}
		if visit != nil && !visit(t, r, n) {
			break
		}
	}
	return t, nil
}

func (t *tree) decode(r journal.Record) (*node, error) {
	var body any
	switch r.Kind {
	case recordRun:
		body = new(runRecord)
	case recordStart:
		body = new(startRecord)
	case recordEnd:
		body = new(endRecord)
	case recordStatus:
		body = new(statusRecord)
	case recordNote:
		body = new(noteRecord)
	default:
		return nil, failure(ErrConfig, "journal", "Upgrade Synth.", "run %q has a record of kind %q, which this version does not know", t.id, r.Kind)
	}
	err := json.Unmarshal(r.Data, body)
	if first, ok := body.(*runRecord); ok && first.Version > formatVersion {
		return nil, failure(ErrConfig, "journal", "Upgrade Synth.", "run %q has format %d, and this version reads up to %d", t.id, first.Version, formatVersion)
	}
	if err != nil || r.Seq != int64(len(t.records))+1 || (r.Kind == recordRun) != (r.Seq == 1) || r.Kind == recordEnd && t.nodes[r.Step] == nil {
		return nil, failure(ErrorKind(journal.ErrStore), "journal", "Restore the run from a backup or an export.", "record %d of run %q is damaged", r.Seq, t.id)
	}
	return t.apply(r, body), nil
}

func (t *tree) apply(r journal.Record, body any) *node {
	t.records = append(t.records, r)
	switch body := body.(type) {
	case *runRecord:
		t.first = *body
	case *startRecord:
		return t.applyStart(r, body)
	case *endRecord:
		return t.applyEnd(r, body)
	case *statusRecord:
		t.applyStatus(body)
	case *noteRecord:
		notes := &t.notes
		if n := t.nodes[r.Step]; n != nil && n.runner != t.root {
			notes = &n.runner.notes
		}
		if *notes == nil {
			*notes = map[string]json.RawMessage{}
		}
		(*notes)[body.Name] = body.Value
	}
	return nil
}

func (t *tree) applyStart(r journal.Record, start *startRecord) *node {
	n := t.nodes[r.Step]
	if n == nil {
		n = &node{key: r.Step, parent: t.above(r.Step), startSeq: r.Seq}
		t.nodes[n.key] = n
		n.inGuard = n.parent != nil && (n.parent.inGuard || n.parent.Kind == kindGuard)
		if n.runner = n; n.parent == nil {
			t.root = n
		} else if n.parent.adopt(n); start.Runner {
			n.depth = n.parent.depth + 1
		} else {
			n.runner, n.depth = n.parent.runner, n.parent.depth
		}
	}
	n.startRecord, n.started, n.reopened = *start, r.Time, false
	n.attempts++
	for up := n; up != nil; up = up.parent {
		up.writes = up.writes || n.Effect == Write
		if n.Kind == kindModel && !t.inherited(r.Seq) {
			up.spend.open++
		}
	}
	if n.Kind == KindApproval || n.Kind == KindQuestion || n.Kind == KindInDoubt {
		if n.pending = new(Pending); t.asked == nil {
			t.asked = map[string]*node{}
		}
		_ = json.Unmarshal(n.Input, n.pending) // a damaged item stays unanswerable
		t.asked[n.pending.ID] = n
	}
	return n
}

// adopt adds a child. The calls of one reply keep their order, whichever began first.
func (n *node) adopt(child *node) {
	at := len(n.children)
	if turn, number := callNumber(child.key); number > 0 {
		for ; at > 0; at-- {
			if otherTurn, other := callNumber(n.children[at-1].key); otherTurn != turn || other < number {
				break
			}
		}
	}
	n.children = slices.Insert(n.children, at, child)
}

// callNumber splits a key such as agent/turn-2/tool-3. The number of any other is 0.
func callNumber(key string) (turn string, number int) {
	turn = turnOf(key)
	if digits, ok := strings.CutPrefix(key[len(turn):], "/tool-"); ok {
		number, _ = strconv.Atoi(digits)
	}
	return turn, number
}

func (t *tree) applyEnd(r journal.Record, end *endRecord) *node {
	n := t.nodes[r.Step]
	n.end, n.ended, n.endSeq = end, r.Time, r.Seq
	if end.Error != nil {
		if end.Error.via = n.key; end.Facts != nil {
			end.Error.stored = *end.Facts
		}
	}
	if n.Kind != kindModel || end.Usage == nil || t.inherited(r.Seq) {
		return n
	}
	for up := n; up != nil; up = up.parent {
		s := &up.spend
		s.open--
		s.usage = s.usage.Add(*end.Usage)
		if end.Cost != nil {
			s.cost += *end.Cost
			s.priced++
		} else if end.Error == nil {
			s.unpriced++
		}
	}
	return n
}

func (t *tree) applyStatus(status *statusRecord) {
	t.state = *status
	switch status.Status {
	case journal.Running:
		t.reopen(t.root)
	case journal.Paused:
		for _, n := range t.asked {
			n.stale = true
		}
		for _, key := range status.Waiting {
			if n := t.nodes[key]; n != nil {
				n.stale = false
			}
		}
	}
}

// reopen forgets the errors that ended the run. A guard's verdict and a person's
// answer stand, and a failed model call stays as a row of the ledger.
func (t *tree) reopen(n *node) {
	if n == nil || n.end == nil || n.end.Error == nil || n.Kind == kindModel || n.Kind == kindGuard && n.end.Error.Kind == ErrGuard {
		return
	}
	from := n.end.Error.stored.From
	n.end, n.endSeq, n.reopened = nil, 0, true
	for _, key := range from {
		t.reopen(t.nodes[key])
	}
}

// above returns the nearest recorded step whose key is a prefix of key.
func (t *tree) above(key string) *node {
	for {
		cut := strings.LastIndexByte(key, '/')
		if cut < 0 {
			return nil
		}
		key = key[:cut]
		if n := t.nodes[key]; n != nil {
			return n
		}
	}
}

func (t *tree) inherited(seq int64) bool { return seq <= t.first.Inherited }

// waiting returns the unanswered items at or below top, in the order raised.
func (t *tree) waiting(top *node) []*node {
	var open []*node
	for _, n := range t.asked {
		up := n
		for up != nil && up.end == nil && up != top {
			up = up.parent
		}
		if up == top && top.end == nil && !n.stale {
			open = append(open, n)
		}
	}
	slices.SortFunc(open, func(a, b *node) int { return cmp.Compare(a.startSeq, b.startSeq) })
	return open
}

// outputAs returns the output of a step that has ended, decoding it at most once.
func outputAs[T any](n *node) *T {
	if known, ok := n.end.decoded.(*T); ok {
		return known
	}
	value := new(T)
	_ = json.Unmarshal(n.end.Output, value) // it is ours, and was checked as JSON on loading
	n.end.decoded = value
	return value
}
