package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// End is the target of an edge that finishes a branch of a graph. A node without edges leads
// to End.
const End = "end"

// The kinds of error particular to graphs. Too many loops is [synth.ErrLimit].
const (
	// ErrNoEdge means that none of a node's conditions held.
	ErrNoEdge synth.ErrorKind = "no_edge"
	// ErrTwoWriters means that concurrent branches changed the same field, and no tag or
	// [Graph.Merge] says how to combine the changes.
	ErrTwoWriters synth.ErrorKind = "two_writers"
)

// A Graph passes a state of type S, a struct, along edges between nodes. Its input
// is the first state and its answer the last, as JSON. Add nodes and edges before
// the first run.
//
// Branches run together on copies of the state, so a node sees only what its
// ancestors changed. A node with several edges into it is a join: it runs once no
// live branch can still reach it, on the changes of all, in the order that those
// edges were added. Tags say how concurrent changes to a field combine:
//
//	Notes  []string       `flow:"append"` // nodes only add to it
//	Scores map[string]int `flow:"merge"`  // branches may write different keys
//	Spent  int            `flow:"sum"`    // their differences add up
//	Topic  string         `flow:"input"`  // takes an input that is plain text
//	Report string         `flow:"output"` // is the answer's text
//
// An input or output field that is a [synth.Value] is the whole input or answer.
type Graph[S any] struct {
	Name, Description string
	// Entry names the node that runs first. The default is the first node that was added.
	Entry string
	// MaxIterations is how often any one node may run. The default is 100.
	MaxIterations int
	// Merge is called at a join if several branches changed a field that has no "append", "merge"
	// or "sum" tag. In merged, such a field starts with the last writer's value. If Merge is nil,
	// the run fails with [ErrTwoWriters].
	Merge func(merged *S, branches []S) error

	// The run pauses before and after these nodes, with the state as the item's Args.
	// Approving goes on, an answer that is a JSON object replaces those fields, and
	// rejecting ends the run. In a map that is tagged "merge" the answer replaces only
	// the keys that it names, and null removes one.
	PauseBefore, PauseAfter []string
	// Deadline, if positive, is how long a pause lasts. Then it counts as rejected,
	// or as approved if GoOnAtDeadline is set.
	Deadline       time.Duration
	GoOnAtDeadline bool

	// Router, if set, decides when each node runs, in place of the built-in scheduler.
	Router Router

	// Logger, if set, is told of each checkpoint and edge at the debug level.
	Logger *slog.Logger

	nodes []node[S]
	edges []edge[S]
}

// A node does one of three things.
type node[S any] struct {
	name string
	fn   func(context.Context, *S) error

	runner synth.Runner
	input  func(*S) any
	output func(*S, *synth.Result) error

	sub *Graph[S]
}

type edge[S any] struct {
	from, to string
	// when is nil on a plain edge.
	when  func(*S) (bool, error)
	label string
}

// Node adds a node that changes the state in place. The node is a [synth.Group], so fn runs
// again if a crash cuts it off. Put its side effects in a [synth.Step].
func (g *Graph[S]) Node(name string, fn func(context.Context, *S) error) {
	g.nodes = append(g.nodes, node[S]{name: name, fn: fn})
}

// Agent adds a node that runs an agent, or any other runner, on what input returns.
// Output puts its Result into the state.
//
// If the answer was cut off or refused, output is not called and the branch ends. Once
// the other branches have gone as far as they can, the graph gives that answer, with its
// Stop. To handle such an answer yourself, call [synth.Run] in a [Graph.Node].
func (g *Graph[S]) Agent(name string, r synth.Runner, input func(*S) any, output func(*S, *synth.Result) error) {
	g.nodes = append(g.nodes, node[S]{name: name, runner: r, input: input, output: output})
}

// Subgraph adds a node that runs another graph over the same state. At a join, only the fields
// that sub changed count as changed.
func (g *Graph[S]) Subgraph(name string, sub *Graph[S]) {
	g.nodes = append(g.nodes, node[S]{name: name, sub: sub})
}

// Edge adds edges that are always taken. Several from one node run together.
func (g *Graph[S]) Edge(from string, to ...string) {
	for _, target := range to {
		g.edges = append(g.edges, edge[S]{from: from, to: target})
	}
}

// EdgeIf adds a conditional edge. Of a node's conditional edges, the first that holds is taken.
func (g *Graph[S]) EdgeIf(from, to string, when func(*S) bool) {
	if when == nil {
		g.EdgeWhen(from, to, nil) // Validate reports it
		return
	}
	g.EdgeWhen(from, to, func(s *S) (bool, error) { return when(s), nil })
}

// EdgeWhen is [Graph.EdgeIf] for a condition that can fail. Its error fails the node,
// and no edge is taken.
func (g *Graph[S]) EdgeWhen(from, to string, when func(*S) (bool, error)) {
	g.edges = append(g.edges, edge[S]{from, to, when, "if"})
}

// Else adds the edge to take when none of a node's conditions holds.
func (g *Graph[S]) Else(from, to string) {
	g.edges = append(g.edges, edge[S]{from: from, to: to, label: "else"})
}

func (g *Graph[S]) name() string { return cmp.Or(g.Name, "graph") }

// Describe implements [synth.Runner].
func (g *Graph[S]) Describe() synth.Spec {
	spec := synth.Spec{Name: g.name(), Kind: "graph", Description: g.Description}
	for _, n := range g.nodes {
		if n.runner != nil {
			spec.Members = append(spec.Members, n.runner)
		} else if n.sub != nil {
			spec.Members = append(spec.Members, n.sub)
		}
	}
	return spec
}

// Validate reports what would keep the graph from running: an unknown or unreachable
// node, a loop with no way out, or a state that cannot be stored. Every run begins with it.
func (g *Graph[S]) Validate() error {
	_, err := g.compile(0)
	return err
}

// Execute implements [synth.Runner].
func (g *Graph[S]) Execute(ctx context.Context, in synth.Value) (synth.Value, error) {
	p, err := g.compile(0)
	if err != nil {
		return synth.Value{}, err
	}
	var state S
	if err := p.layout.readInput(in, reflect.ValueOf(&state).Elem()); err != nil {
		return synth.Value{}, fault.New(fault.Config, "flow", "Pass the state as JSON, or tag a string field `flow:\"input\"` to take plain text.",
			"the input of %s: %v", g.name(), err)
	}
	err = p.run(ctx, &state)
	if cut, ok := errors.AsType[*cutBranch](err); ok {
		return cut.answer, nil
	}
	if err != nil {
		return synth.Value{}, err
	}
	return p.layout.answer(reflect.ValueOf(&state).Elem())
}

var mermaidText = strings.NewReplacer("#", "#35;", `"`, "#34;", "<", "#60;", ">", "#62;", "&", "#38;", "`", "#96;", "\n", " ")

// Mermaid returns a flowchart of the graph, or "" if [Graph.Validate] finds a fault.
func (g *Graph[S]) Mermaid() string {
	p, err := g.compile(0)
	if err != nil {
		return ""
	}
	var chart strings.Builder
	chart.WriteString("flowchart TD\n")
	for i, n := range g.nodes {
		fmt.Fprintf(&chart, "    n%d[\"%s\"]\n", i, mermaidText.Replace(n.name))
	}
	fmt.Fprintf(&chart, "    n%d([\"end\"])\n    n%d([\"start\"])\n", p.end, p.start)
	for i, link := range p.links {
		arrow := "-->"
		if label := p.edges[i].label; label != "" {
			arrow = "-. " + label + " .->"
		}
		fmt.Fprintf(&chart, "    n%d %s n%d\n", link.from, arrow, link.to)
	}
	return chart.String()
}
