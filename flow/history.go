package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A NodeRun is one finished step of a graph.
type NodeRun[S any] struct {
	// Step is the node's name, with "#2" on its second run and so on, and
	// "~before" or "~after" for a pause.
	Step          string
	Input, Output S
	// Edges lists the nodes that it led to.
	Edges   []string
	Latency time.Duration
}

// History rebuilds each node's input and output from the Result of a run of g,
// live or stored, in the order that they began.
func (g *Graph[S]) History(res *synth.Result) iter.Seq2[NodeRun[S], error] {
	return func(yield func(NodeRun[S], error) bool) {
		if err := g.replay(res, yield); err != nil {
			yield(NodeRun[S]{}, fmt.Errorf("the history of graph %s: %w", g.name(), err))
		}
	}
}

func (g *Graph[S]) replay(res *synth.Result, yield func(NodeRun[S], error) bool) error {
	l, err := layoutOf(reflect.TypeFor[S]())
	if err != nil {
		return err
	}
	input := reflect.New(l.t).Elem()
	if err := l.readInput(res.Input, input); err != nil {
		return err
	}
	first, err := newState(l, input)
	if err != nil {
		return err
	}
	// A state is kept only until each of its edges has been followed.
	type kept struct {
		branch
		uses int
	}
	after := map[string]*kept{"": {branch{first, &visit{}}, 1}}
	for _, span := range res.Steps {
		if span.Kind != kindNode && span.Kind != kindPause || span.Status != journal.Done {
			continue
		}
		var from []string
		var done checkpoint
		if err := errors.Join(json.Unmarshal(span.Input, &from), json.Unmarshal(span.Output, &done)); err != nil {
			return err
		}
		var branches []branch
		var parents []*visit
		for _, name := range from {
			source := after[name]
			if source == nil {
				return fmt.Errorf("step %s follows %s, which is missing", span.Key, name)
			}
			if source.uses--; source.uses == 0 {
				delete(after, name)
			}
			branches, parents = append(branches, branch{source.clone(), source.last}), append(parents, source.last)
		}
		if _, err := join(branches); err != nil {
			return err
		}
		s := branches[0].state
		run := NodeRun[S]{Step: span.Name, Input: s.clone().value.Interface().(S), Edges: done.To, Latency: span.End.Sub(span.Start)}
		if err := s.apply(done.Changes); err != nil {
			return err
		}
		after[span.Name] = &kept{branch{s, newVisit(span.Name, parents, done.Changes)}, max(1, len(done.To))}
		run.Output = s.clone().value.Interface().(S)
		if !yield(run, nil) {
			break
		}
	}
	return nil
}
