package flow

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// A Router schedules one pass over a graph: it visits the entry, and then every node
// that a visit returns, until none is left. The state, the conditions and the journal
// stay with the graph. Package interop/framework has LangGraph as one.
type Router func(ctx context.Context, routes Routes) error

// Routes is a graph as a [Router] sees it.
type Routes struct {
	Entry string
	// Edges lists, for every node, the nodes that it can lead to.
	Edges map[string][]string
	// Visit runs a node if it is due, and returns the nodes to visit next. A join that
	// still waits returns itself. After an error, return. Visits may be concurrent.
	Visit func(node string) (next []string, err error)
}

// handOver is runNodes with the graph's Router in charge.
func (w *walk[S]) handOver(ctx context.Context) error {
	nodeCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	var mu sync.Mutex
	var ended outcome
	due := w.due()
	routes := Routes{Entry: w.nameOf(due[0].node), Edges: map[string][]string{}}
	for node := range w.end {
		routes.Edges[w.nameOf(node)] = w.targets(w.out[node])
	}
	routes.Visit = func(name string) (next []string, _ error) {
		mu.Lock()
		defer mu.Unlock()
		isDue := func(f *firing) bool { return w.nameOf(f.node) == name }
		if i := slices.IndexFunc(due, isDue); i >= 0 && nodeCtx.Err() == nil {
			f := due[i]
			due = slices.Delete(due, i, i+1)
			mu.Unlock()
			w.fire(nodeCtx, f)
			mu.Lock()
			if f.err != nil {
				if ended.add(f.err) {
					cancel()
				}
				return nil, f.err
			}
			w.advance(f)
			due, next = append(due, w.due()...), w.targets(f.links)
		}
		if slices.ContainsFunc(due, isDue) || slices.ContainsFunc(w.waiting, func(t token) bool { return w.nameOf(w.links[t.link].to) == name }) {
			next = append(next, name)
		}
		return next, ended.err()
	}
	err := w.Router(ctx, routes)
	mu.Lock()
	defer mu.Unlock()
	if ended.err() != nil {
		return ended.err()
	}
	if err == nil && len(due) > 0 {
		return fmt.Errorf("graph %s: its router stopped before the node %s", w.name(), w.nameOf(due[0].node))
	}
	return err
}

func (w *walk[S]) targets(links []int) []string {
	names := []string{}
	for _, link := range links {
		if to := w.links[link].to; to != w.end {
			names = append(names, w.nameOf(to))
		}
	}
	return names
}
