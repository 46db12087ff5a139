package synth

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

// This file holds what can be done to a stored run without running it.

func unknownRun(id string) error {
	err := failure(ErrNotFound, "journal", "Check the id and the store: `synth runs list` shows the runs.", "there is no run %q", id)
	err.stored.Causes = []string{causeOf(journal.ErrNotFound)}
	return err
}

func loadTree(ctx context.Context, store journal.Store, id string) (*tree, error) {
	if checkID("run", id) != nil || id == "" {
		return nil, unknownRun(id)
	}
	records, err := store.Read(ctx, id, 1, 0)
	if errors.Is(err, journal.ErrNotFound) {
		return nil, unknownRun(id)
	}
	if err != nil {
		return nil, flatten(err)
	}
	return foldRecords(id, records, nil)
}

// Load returns where a stored run stands.
func Load(ctx context.Context, store journal.Store, runID string) (*Result, error) {
	t, err := loadTree(ctx, store, runID)
	if err != nil {
		return nil, err
	}
	if t.state.Status == journal.Running || t.state.Status == "" {
		// Only the store knows whether the owner lives.
		head, err := store.Head(ctx, runID)
		if err != nil {
			return nil, flatten(err)
		}
		if t.state.Status = journal.Running; head.Status == journal.Interrupted {
			t.state.Status = head.Status
		}
	}
	return t.result(), nil
}

// List returns stored runs, newest first. Each Result is a summary: it has no steps
// or tool calls, its texts are cut to 200 bytes, and it has at most 20 pending items,
// without their Args. So [Load] a run before showing a person what they decide on.
// A run on a thread has the label "thread".
func List(ctx context.Context, store journal.Store, q journal.Query) ([]*Result, error) {
	q.Kind = journal.RunLog
	heads, err := store.List(ctx, q)
	if err != nil {
		return nil, flatten(err)
	}
	results := make([]*Result, len(heads))
	for i, head := range heads {
		res := &Result{ToolCalls: []ToolCall{}, Pending: []Pending{}}
		_ = json.Unmarshal(head.Summary, res) // without a summary the head still says enough
		res.RunID, res.Name, res.Status, res.Started, res.Labels = head.ID, head.Name, head.Status, head.Created, head.Labels
		results[i] = res
	}
	return results, nil
}

// summary is what List shows of a run. Its JSON is part of a Result's.
type summary struct {
	Input    Value         `json:"input"`
	Text     string        `json:"text,omitempty"`
	Usage    llm.Usage     `json:"usage,omitzero"`
	Cost     *float64      `json:"cost_usd,omitempty"`
	Latency  time.Duration `json:"latency_ns,omitempty"`
	Pending  []Pending     `json:"pending,omitempty"`
	Error    *Error        `json:"error,omitempty"`
	ThreadID string        `json:"thread_id,omitempty"`
	ForkOf   string        `json:"fork_of,omitempty"`
	Origin   Origin        `json:"origin,omitzero"`
}

func (t *tree) head() *journal.Head {
	const textBytes, mostPending = 200, 20
	first := &t.first
	head := &journal.Head{Kind: journal.RunLog, Name: clip.Line(first.Entry, textBytes), Status: t.state.Status, Labels: first.Labels}
	if first.Thread != "" && first.ForkOf == "" {
		head.Labels = map[string]string{"thread": first.Thread}
		maps.Copy(head.Labels, first.Labels)
	}
	s := summary{
		Input: Value{Text: clip.Line(first.Input.String(), textBytes)}, ThreadID: first.Thread, ForkOf: first.ForkOf, Origin: first.Origin,
		Latency: t.records[len(t.records)-1].Time.Sub(t.records[0].Time),
	}
	if e := t.state.Error; e != nil {
		s.Error = &Error{Kind: e.Kind, Message: clip.Line(e.Message, textBytes)}
	}
	if t.root != nil {
		s.Text = clip.Line(t.root.text(), textBytes)
		s.Usage, s.Cost = t.root.spend.totals()
	}
	if t.state.Status == journal.Paused {
		for _, n := range t.waiting(t.root) {
			item := *n.pending
			if !item.Deadline.IsZero() && (head.Wake.IsZero() || item.Deadline.Before(head.Wake)) {
				head.Wake = item.Deadline
			}
			if item.Prompt, item.Args, item.Schema, item.Default = clip.Line(item.Prompt, textBytes), nil, nil, nil; len(s.Pending) < mostPending {
				s.Pending = append(s.Pending, item)
			}
		}
	}
	head.Summary = strictjson.Must(s)
	return head
}

// Enqueue stores a run without starting it, for a worker to [Resume]. It needs
// [WithStore]. If the run exists with the same input, it is left as it is.
func Enqueue(ctx context.Context, runner Runner, input any, opts ...Option) (*Result, error) {
	o := collect(opts)
	if o.store == nil {
		return nil, failure(ErrConfig, "store", "Pass synth.WithStore.", "a run cannot be queued without a store")
	}
	r, err := claimRun(ctx, o)
	if errors.Is(err, ErrConflict) {
		// It is being run; only compare it with what was asked for.
		t, loadErr := loadTree(ctx, o.store, o.runID)
		if loadErr != nil {
			return nil, err
		}
		r = &run{opts: o, tree: t}
		if err := r.begin(runner.Describe(), input); err != nil {
			return nil, err
		}
		return t.result(), nil
	}
	if err != nil {
		return nil, err
	}
	defer r.close()
	existed := len(r.records) > 0
	if err := r.begin(runner.Describe(), input); err != nil {
		return nil, flatten(err)
	}
	if existed {
		r.interruptedIfRunning()
		return r.snapshot(), nil
	}
	return r.commit(&statusRecord{Status: journal.Queued})
}

// Requeue records answers and queues a run that has stopped, for a worker to
// [Resume]. If the run is being run, its owner finds the answers. If one is not
// acceptable, none is recorded.
func Requeue(ctx context.Context, store journal.Store, runID string, answers ...Answer) (*Result, error) {
	r, err := claimStored(ctx, store, runID)
	for wait := time.Millisecond; errors.Is(err, ErrConflict) && wait < time.Second; wait *= 2 {
		if head, err := store.Head(ctx, runID); err != nil || head.Status == journal.Running {
			break
		}
		time.Sleep(wait) // its owner is just letting go
		r, err = claimStored(ctx, store, runID)
	}
	if errors.Is(err, ErrConflict) {
		if err := post(ctx, store, runID, answers...); err != nil {
			return nil, err
		}
		return Load(ctx, store, runID)
	}
	if err != nil {
		return nil, err
	}
	defer r.close()
	r.takePosts()
	if err := r.acceptAnswers(answers); err != nil {
		return nil, err
	}
	if res := r.snapshotIfFinal(); res != nil {
		return res, nil
	}
	return r.commit(&statusRecord{Status: journal.Queued})
}

func (r *run) interruptedIfRunning() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.Status == journal.Running {
		r.state.Status = journal.Interrupted
	}
}

// commit durably gives a claimed run a status.
func (r *run) commit(status *statusRecord) (*Result, error) {
	r.setStatus(status)
	if err := r.log.flush(true); err != nil {
		return nil, flatten(err)
	}
	return r.snapshot(), nil
}

// claimStored is claimRun for a run that must exist.
func claimStored(ctx context.Context, store journal.Store, id string) (*run, error) {
	if id == "" {
		return nil, unknownRun(id)
	}
	r, err := claimRun(ctx, &options{store: store, runID: id})
	if err == nil && len(r.records) == 0 {
		r.close()
		return nil, unknownRun(id)
	}
	return r, err
}

// post durably leaves answers for a run, without running it. Its present owner
// finds them, or else the next [Resume].
func post(ctx context.Context, store journal.Store, runID string, answers ...Answer) error {
	t, err := loadTree(ctx, store, runID)
	if err != nil {
		return err
	}
	fresh, err := t.vetAll(answers)
	for _, a := range fresh {
		data, err := store.Post(ctx, runID, postAnswer+a.ID, strictjson.Must(a))
		var standing Answer
		if err == nil {
			err = json.Unmarshal(data, &standing)
		}
		if err == nil {
			err = standing.sameAs(a)
		}
		if err != nil {
			return flatten(err)
		}
	}
	if len(fresh) == 0 {
		return err
	}
	// Another answer may have been recorded between the reading and the posting.
	if t, err = loadTree(ctx, store, runID); err != nil {
		return err
	}
	for _, a := range fresh {
		if n := t.asked[a.ID]; n != nil && n.end != nil {
			err = errors.Join(err, outputAs[Answer](n).sameAs(a))
		}
	}
	return err
}

// Cancel ends a run for good. One that is being run stops soon after, wherever that is.
func Cancel(ctx context.Context, store journal.Store, runID string) error {
	r, err := claimStored(ctx, store, runID)
	if errors.Is(err, ErrConflict) {
		_, err := store.Post(ctx, runID, postCancel, []byte("{}"))
		if errors.Is(err, journal.ErrNotFound) { // its first records are still on their way
			time.Sleep(5 * batchDelay)
			_, err = store.Post(ctx, runID, postCancel, []byte("{}"))
		}
		if err != nil {
			return flatten(err)
		}
		return nil
	}
	if err != nil {
		return err
	}
	defer r.close()
	switch res := r.snapshotIfFinal(); {
	case res == nil:
		_, err = r.commit(&statusRecord{Status: journal.Cancelled, Error: errCancelled})
	case res.Status == journal.Done:
		err = failure(ErrConflict, "journal", "", "run %q is already done", runID)
	}
	return err
}

// Note attaches a value to the Result of the runner that ctx belongs to, in place
// of any of that name. With a store it also works after the run has stopped.
func Note(ctx context.Context, name string, value any) error {
	s := scopeOf(ctx)
	if s == nil {
		return outsideRun("Note")
	}
	if added, err := s.run.note(s.node.key, name, value); added || err != nil {
		return err
	}
	if s.run.opts.store == nil {
		return failure(ErrConfig, "store", "Pass synth.WithStore.", "the run has stopped, and has no store to keep the note %q", name)
	}
	return annotate(context.WithoutCancel(ctx), s.run.opts.store, s.run.id, s.node.key, name, value)
}

// Annotate is [Note] for a stored run, such as a score given later.
func Annotate(ctx context.Context, store journal.Store, runID, name string, value any) error {
	return annotate(ctx, store, runID, "", name, value)
}

func annotate(ctx context.Context, store journal.Store, runID, step, name string, value any) error {
	r, err := claimStored(ctx, store, runID)
	for wait := time.Millisecond; errors.Is(err, ErrConflict) && wait < 2*time.Second && ctx.Err() == nil; wait *= 2 {
		time.Sleep(wait)
		r, err = claimStored(ctx, store, runID)
	}
	if err != nil {
		return err
	}
	defer r.close()
	if _, err := r.note(step, name, value); err != nil {
		return err
	}
	if err := r.log.flush(true); err != nil {
		return flatten(err)
	}
	return nil
}

func (r *run) note(step, name string, value any) (added bool, _ error) {
	data, err := marshal(value, "the note")
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil || r.closed {
		return false, err
	}
	r.record(recordNote, step, &noteRecord{Name: name, Value: data})
	return true, nil
}
