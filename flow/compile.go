package flow

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/spell"
)

// A program is a graph that has been checked, with its nodes and edges numbered.
type program[S any] struct {
	*Graph[S]
	*topology
	layout *layout
	// edges matches the topology's links: the entry, the graph's own, and then those that are implied.
	edges []edge[S]
	subs  map[int]*program[S]
}

const maxNesting = 32

func (g *Graph[S]) compile(depth int) (*program[S], error) {
	fault := func(suggestion, format string, args ...any) (*program[S], error) {
		return nil, fault.New(fault.Config, "flow", suggestion, "graph %s: %s", g.name(), fmt.Sprintf(format, args...))
	}
	layout, err := layoutOf(reflect.TypeFor[S]())
	switch {
	case err != nil:
		return fault("Keep plain, exported data in the state, and pass the rest with synth.Provide.", "%v", err)
	case len(g.nodes) == 0:
		return fault("Add some.", "it has no nodes")
	case depth > maxNesting:
		return fault("Use an edge to loop.", "it contains itself, or lies more than %d graphs deep", maxNesting)
	}
	p := &program[S]{Graph: g, topology: newTopology(len(g.nodes)), layout: layout, subs: map[int]*program[S]{}}
	index := make(map[string]int, len(g.nodes)+1)
	for i, n := range g.nodes {
		if _, taken := index[n.name]; taken || n.name == "" || n.name == End || strings.ContainsAny(n.name, "#~") {
			return fault(`Give each its own name, other than "end" and without # or ~.`, "a node cannot be named %q", n.name)
		}
		if index[n.name] = i; n.sub != nil {
			if p.subs[i], err = n.sub.compile(depth + 1); err != nil {
				return nil, err
			}
		} else if n.fn == nil && (n.runner == nil || n.input == nil || n.output == nil) {
			return fault("Pass no nil.", "node %s has nothing to run", n.name)
		}
	}
	entry := cmp.Or(g.Entry, g.nodes[0].name)
	named := slices.Concat([]string{entry}, g.PauseBefore, g.PauseAfter)
	for _, e := range g.edges {
		named = append(named, e.from)
		if e.to != End {
			named = append(named, e.to)
		}
	}
	for _, name := range named {
		if _, known := index[name]; !known {
			return fault(fmt.Sprintf("Did you mean %q?", spell.Nearest(name, slices.Sorted(maps.Keys(index)))), "there is no node %q", name)
		}
	}

	index[End] = p.end
	p.add(p.start, index[entry], edge[S]{to: entry})
	for _, e := range g.edges {
		if e.label == "if" && e.when == nil {
			return fault("Use Edge for one that is always taken.", "the edge from %s to %s has no condition", e.from, e.to)
		}
		p.add(index[e.from], index[e.to], e)
	}
	for i, n := range g.nodes {
		if len(p.out[i]) == 0 {
			p.add(i, p.end, edge[S]{from: n.name, to: End})
		}
	}
	reached, leaves := p.reach(p.start, forward, nil), p.reach(p.end, backward, nil)
	for i, n := range g.nodes {
		if !reached[i] {
			return fault("Add an edge to it, or remove it.", "nothing leads from %s to node %s", entry, n.name)
		}
		if !leaves[i] {
			return fault("Add an edge to flow.End.", "nothing leads from node %s to the end", n.name)
		}
	}
	return p, nil
}

func (p *program[S]) add(from, to int, e edge[S]) {
	p.edges = append(p.edges, e)
	p.link(from, to)
}

func (p *program[S]) nameOf(node int) string {
	if node == p.end {
		return End
	}
	return p.nodes[node].name
}

// choose returns the nodes that a state leads to from a node.
func (p *program[S]) choose(node int, state *S) (targets []string, _ error) {
	chosen, otherwise := "", ""
	for _, i := range p.out[node] {
		switch e := &p.edges[i]; {
		case e.label == "":
			targets = append(targets, e.to)
		case e.when == nil:
			otherwise = cmp.Or(otherwise, e.to)
		case chosen == "":
			holds, err := e.when(state)
			if err != nil {
				return nil, err
			}
			if holds {
				chosen = e.to
			}
		}
	}
	if chosen = cmp.Or(chosen, otherwise); chosen != "" {
		targets = append(targets, chosen)
	}
	return targets, nil
}
