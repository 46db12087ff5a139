package flow

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// A walk is one pass of a run over a graph. Which branches a node receives, and in
// what order, depends on the graph and the recorded edges alone, never on timing.
type walk[S any] struct {
	*program[S]
	waiting []token
	// busy lists the nodes that are running or paused.
	busy []int
	runs []int
}

// A token is a branch on its way along a link.
type token struct {
	branch
	link int
}

// A firing is one run of a node.
type firing struct {
	node, number int
	branches     []branch

	out   branch
	links []int
	err   error
}

const usualIterations = 100

// run takes a state from the entry to the end.
func (p *program[S]) run(ctx context.Context, s *S) error {
	first, err := newState(p.layout, reflect.ValueOf(s).Elem())
	if err != nil {
		return fault.New(fault.Config, "flow", "Use values that JSON can hold.", "graph %s: %v", p.name(), err)
	}
	w := &walk[S]{program: p, waiting: []token{{branch{first, &visit{}}, 0}}, runs: make([]int, p.end)}
	if p.Router != nil {
		err = w.handOver(ctx)
	} else {
		err = w.runNodes(ctx)
	}
	if err != nil {
		return err
	}
	arrived, err := p.gather(w.take(p.end).branches, End)
	if err == nil {
		err = arrived.settle()
	}
	if err != nil {
		return err
	}
	for i, f := range p.layout.fields {
		if f.role == roleAppend && arrived.clashes == nil && !arrived.intact(i) {
			return fmt.Errorf("graph %s: the field %s: %w", p.name(), f.name, errRewritten)
		}
	}
	*s = *arrived.typed()
	return nil
}

func (w *walk[S]) runNodes(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var ended outcome
	done, running, failed := make(chan *firing), 0, false
	for {
		var due []*firing
		if !failed {
			due = w.due()
		}
		var f *firing
		if len(due) == 1 && running == 0 {
			f = w.fire(ctx, due[0])
		} else {
			for _, f := range due {
				go func() { done <- w.fire(ctx, f) }()
			}
			if running += len(due); running == 0 {
				return ended.err()
			}
			f = <-done
			running--
		}
		if f.err == nil {
			w.advance(f)
		} else if ended.add(f.err) {
			failed = true
			cancel()
		}
	}
}

// due takes the tokens of every node that can run now.
func (w *walk[S]) due() (due []*firing) {
	for i := 0; i < len(w.waiting); i++ {
		if node := w.links[w.waiting[i].link].to; w.ready(node) {
			due = append(due, w.take(node))
			i-- // the first of its tokens was here
		}
	}
	if len(w.busy) > 0 {
		return due
	}
	// Joins in a cycle with two ways in can wait for each other. The first added goes first.
	first := w.end
	for _, t := range w.waiting {
		first = min(first, w.links[t.link].to)
	}
	if first == w.end {
		return nil
	}
	return []*firing{w.take(first)}
}

func (w *walk[S]) ready(node int) bool {
	switch {
	case node == w.end || slices.Contains(w.busy, node):
		return false
	case !w.isJoin(node) || len(w.waiting)+len(w.busy) == 1:
		return true
	}
	feeding := w.feeding(node)
	return !slices.ContainsFunc(w.waiting, func(t token) bool { return feeding[t.link] && w.links[t.link].to != node }) &&
		!slices.ContainsFunc(w.busy, func(other int) bool {
			return slices.ContainsFunc(w.out[other], func(link int) bool { return feeding[link] })
		})
}

// take removes all the tokens of a join, in the order of its edges, or the oldest of another node.
func (w *walk[S]) take(node int) *firing {
	var taken []token
	w.waiting = slices.DeleteFunc(w.waiting, func(t token) bool {
		mine := w.links[t.link].to == node && (taken == nil || w.isJoin(node))
		if mine {
			taken = append(taken, t)
		}
		return mine
	})
	slices.SortStableFunc(taken, func(a, b token) int { return a.link - b.link })
	f := &firing{node: node}
	for _, t := range taken {
		f.branches = append(f.branches, t.branch)
	}
	if node != w.end {
		w.runs[node]++
		f.number, w.busy = w.runs[node], append(w.busy, node)
	}
	return f
}

func (w *walk[S]) advance(f *firing) {
	w.busy = slices.DeleteFunc(w.busy, func(node int) bool { return node == f.node })
	for i, link := range f.links {
		next := f.out
		if i > 0 {
			next.state = next.clone()
		}
		w.waiting = append(w.waiting, token{next, link})
	}
}

func (w *walk[S]) fire(ctx context.Context, f *firing) *firing {
	if limit := cmp.Or(w.MaxIterations, usualIterations); limit > 0 && f.number > limit {
		f.err = fault.New(synth.ErrLimit, "flow", "Check the loop's condition, or raise MaxIterations and resume the run.",
			"graph %s looped through node %s more than %d times", w.name(), w.nameOf(f.node), limit)
		return f
	}
	f.err = w.visitNode(ctx, f)
	return f
}
