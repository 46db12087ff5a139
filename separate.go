package synth

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// This file handles a run that starts within another, but has an id or a store of its own.

// runSeparately drives a separate run from within s.
func (s *scope) runSeparately(ctx context.Context, r Runner, input any, o *options) (*Result, error) {
	// The parent's code runs again on a resume, and must then find the same child.
	if o.store == nil {
		o.store = s.run.opts.store
	}
	o.store = withinTenant(s, o.store)
	if o.runID == "" {
		name := r.Describe().Name
		o.runID = digest([]byte(Info(s).IdempotencyKey + s.Unique("\x00"+name)))
	}
	o.runID, o.thread = idInCase(s, o.runID), idInCase(s, o.thread)
	if o.approver == nil && caseOf(s) != "" { // the suite's approver answers for the whole case
		o.approver = s.run.opts.approver
	}
	if o.store != nil {
		if res, err := s.beforeSeparateRun(ctx, o); res != nil || err != nil {
			return res, err
		}
	} else if s.Inert() {
		return nil, s.HoldWrite(ctx, o.runID)
	}
	res, err := drive(ctx, r, input, o)
	s.run.noteSeparate(res)
	if errors.Is(err, ErrPaused) {
		err = fault.New(ErrPaused, engine.SeparateRun, "Answer its pending items with Requeue, and then resume the run that started it.",
			"the separate run %q is %s", res.RunID, res.Status)
	}
	return res, err
}

// withinTenant returns the view of a store for the tenant of the run that ctx belongs to,
// since a tenant binds all that its runs do. Outside a tenant's run it returns the store.
func withinTenant(ctx context.Context, store journal.Store) journal.Store {
	if s := scopeOf(ctx); s != nil && store != nil {
		if tenant := journal.TenantOf(s.run.opts.store); tenant != "" {
			return journal.Tenant(store, tenant)
		}
	}
	return store
}

// locate returns the store and the id of the run or thread that code with this context means.
func locate(ctx context.Context, store journal.Store, id string) (journal.Store, string) {
	return withinTenant(ctx, store), idInCase(ctx, id)
}

// beforeSeparateRun returns a Result or an error if a separate run may not be driven in
// this pass over the parent's code. A new one may hold a write that was moved into it.
func (s *scope) beforeSeparateRun(ctx context.Context, o *options) (*Result, error) {
	if !s.Resumed() && !s.Inert() {
		return nil, nil
	}
	head, err := o.store.Head(ctx, o.runID)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, s.HoldWrite(ctx, s.Key(o.runID))
	case err != nil:
		return nil, err
	case !s.Inert():
		return nil, nil
	case head.Status == journal.Done:
		return Load(ctx, o.store, o.runID)
	}
	return nil, s.HoldWrite(ctx, s.Key(o.runID))
}

// passOn gives the header of a separate run what it takes from s: above all who it runs
// for, so that it reaches that user's data and no other's.
func (s *scope) passOn(child *record.Header, o *options) error {
	if s.Policy() != nil && o.queuing && !o.ownRules {
		return fault.New(ErrConfig, "run", "Call synth.Enqueue with synth.WithOwnRules, if the queued run need not follow them.",
			"a worker could not run %q: the permissions, guards or budgets of the agent that queues it would bind it", child.Entry)
	}
	parent := s.run.header
	child.Parent, child.Bound = s.run.ID(), s.Policy() != nil && !o.queuing
	child.Mark = s.run.mark()
	child.Origin.Caller = cmp.Or(child.Origin.Caller, parent.Origin.Caller)
	if len(parent.Labels) > 0 {
		labels := maps.Clone(parent.Labels)
		delete(labels, "thread")
		maps.Copy(labels, child.Labels)
		keepInEval(labels, parent.Labels)
		child.Labels = labels
	}
	return nil
}

// awaitParent stops a separate run that was resumed by itself, though the rules of the
// agents above it bind it. Those rules are code, so only its parent can bring them.
func (r *run) awaitParent() (*Result, error) {
	if r.status() != journal.Paused {
		if err := r.Commit(journal.Paused, nil); err != nil {
			return nil, err
		}
	}
	if err := r.Flush(true); err != nil {
		return nil, err
	}
	return r.snapshot(), fault.New(ErrPaused, "run", "Resume that run.",
		"run %q is bound by the rules of run %q, and goes on only within it", r.ID(), r.header.Parent)
}
