package flow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// The kinds of step that a graph records. The input of either lists the steps that led to it.
const (
	kindNode  = "node"
	kindPause = "pause"
)

// A checkpoint is the output of such a step: what it changed, never the whole state.
type checkpoint struct {
	Changes map[string]*change `json:"changes,omitempty"`
	// To lists the edges taken, on a node's last step.
	To []string `json:"to,omitempty"`
	// Cut is set, alone, if the node's answer was cut off or refused. Its branch ends there.
	Cut *synth.Value `json:"cut,omitempty"`
}

// An arrival is the state that a step begins with.
type arrival[S any] struct {
	*state
	parents []*visit
	// With clashes, the branches as they were go to merge.
	clashes  []clash
	branches []S
	merge    func(*S, []S) error
}

func (a *arrival[S]) typed() *S { return a.value.Addr().Interface().(*S) }

func (a *arrival[S]) settle() error {
	if a.clashes == nil {
		return nil
	}
	return a.merge(a.typed(), a.branches)
}

func (p *program[S]) gather(branches []branch, at string) (*arrival[S], error) {
	a := &arrival[S]{state: branches[0].state, merge: p.Merge}
	for _, b := range branches {
		a.parents = append(a.parents, b.last)
		if p.Merge != nil && len(branches) > 1 {
			a.branches = append(a.branches, b.clone().value.Interface().(S))
		}
	}
	var err error
	if a.clashes, err = join(branches); a.clashes != nil && p.Merge == nil {
		err = a.clashes[0].err(p.layout, at)
	}
	return a, err
}

// visitNode takes a node's steps: itself, and any pause before and after it.
func (p *program[S]) visitNode(ctx context.Context, f *firing) error {
	node := p.nameOf(f.node)
	name := node
	if f.number > 1 {
		name += "#" + strconv.Itoa(f.number)
	}
	steps := []string{""}
	if slices.Contains(p.PauseBefore, node) {
		steps = []string{"before", ""}
	}
	if slices.Contains(p.PauseAfter, node) {
		steps = append(steps, "after")
	}
	var targets []string
	for i, pause := range steps {
		a, err := p.gather(f.branches, node)
		if err != nil {
			return err
		}
		f.out, targets, err = p.step(ctx, a, f.node, name, pause, i == len(steps)-1)
		if err != nil {
			return naming("node "+name, err)
		}
		f.branches = []branch{f.out}
	}
	for _, target := range targets {
		i := slices.IndexFunc(p.out[f.node], func(link int) bool { return p.edges[link].to == target })
		if i < 0 {
			return changedGraph(name, fmt.Errorf("it took an edge to %s, which is gone", target))
		}
		if link := p.out[f.node][i]; !slices.Contains(f.links, link) {
			f.links = append(f.links, link)
		}
	}
	if targets == nil {
		return changedGraph(name, errors.New("it was to pause afterwards"))
	}
	return nil
}

func changedGraph(step string, err error) error {
	return fault.New(synth.ErrDiverged, "flow", "Resume with the code that started the run, or fork it from before this node.",
		"node %s no longer fits the journal: %v", step, err)
}

func (p *program[S]) step(ctx context.Context, a *arrival[S], node int, name, pause string, last bool) (branch, []string, error) {
	from := make([]string, len(a.parents))
	for i, parent := range a.parents {
		from[i] = parent.name
	}
	spec := synth.StepSpec{Kind: kindNode, Effect: synth.Group, Input: from}
	if pause != "" {
		spec.Kind, name = kindPause, name+"~"+pause
	}
	live := false
	done, err := synth.Step(ctx, name, func(ctx context.Context) (done checkpoint, err error) {
		if live, err = true, a.settle(); err == nil && pause != "" {
			err = p.pause(ctx, a, pause+" "+p.nameOf(node))
		} else if err == nil {
			err = p.call(ctx, node, a.typed())
		}
		if cut, ok := errors.AsType[*cutBranch](err); ok {
			return checkpoint{Cut: &cut.answer}, nil
		}
		if err == nil {
			done.Changes, err = a.checkpoint(pause != "" || p.subs[node] != nil)
		}
		if err != nil || !last {
			return done, err
		}
		done.To, err = p.choose(node, a.typed())
		if err == nil && done.To == nil {
			err = fault.New(ErrNoEdge, "flow", "Add an Else edge, and resume the run.", "none of its conditions holds")
		}
		return done, err
	}, spec)
	if err != nil {
		return branch{}, nil, err
	}
	if done.Cut != nil {
		return branch{}, nil, &cutBranch{node: name, answer: *done.Cut}
	}
	if err := a.apply(done.Changes); err != nil {
		return branch{}, nil, changedGraph(name, err)
	}
	if p.Logger != nil {
		p.Logger.DebugContext(ctx, "checkpoint", "graph", p.name(), "run", synth.Info(ctx).RunID, "step", name,
			"changed", slices.Sorted(maps.Keys(done.Changes)), "edges", done.To, "replayed", !live)
	}
	return branch{a.state, newVisit(name, a.parents, done.Changes)}, done.To, nil
}

// checkpoint returns the step's changes. A field that was merged by hand is always
// among them, so that a later join cannot undo the decision.
func (a *arrival[S]) checkpoint(anyEdit bool) (map[string]*change, error) {
	changes, err := a.changes(anyEdit || a.clashes != nil)
	if changes == nil && a.clashes != nil {
		changes = map[string]*change{}
	}
	for _, c := range a.clashes {
		data, encodeErr := encode(a.field(c.field))
		changes[a.fields[c.field].name], err = &change{Set: data}, errors.Join(err, encodeErr)
	}
	return changes, err
}

func (p *program[S]) call(ctx context.Context, i int, s *S) error {
	n := &p.nodes[i]
	switch {
	case n.fn != nil:
		return n.fn(ctx, s)
	case n.sub != nil:
		return p.subs[i].run(ctx, s)
	}
	res, err := synth.Run(ctx, n.runner, n.input(s))
	if err != nil {
		return err
	}
	if isIncomplete(res.Stop) {
		answer := res.Value()
		answer.Stop = res.Stop
		return &cutBranch{node: n.name, answer: answer}
	}
	return n.output(s, res)
}

// pause asks a person, and asks again while the edit does not fit the state.
func (p *program[S]) pause(ctx context.Context, a *arrival[S], where string) error {
	prompt := fmt.Sprintf("Graph %s is paused %s. Approve to go on, or answer with the fields to change.", p.name(), where)
	question := synth.Question{Details: a.typed(), Default: struct{}{}, Deadline: p.Deadline, RejectAtDeadline: !p.GoOnAtDeadline}
	for try, complaint := 1, ""; ; try++ {
		edits, err := synth.Ask[map[string]json.RawMessage](ctx, "ask-"+strconv.Itoa(try), complaint+prompt, question)
		if err != nil {
			return err
		}
		if err = a.edit(edits); err == nil {
			return nil
		}
		complaint = fmt.Sprintf("That edit was not made: %v. ", err)
	}
}

// edit replaces fields of the state's value, all or none. In a map that is tagged "merge"
// it changes only the keys that are given.
func (s *state) edit(edits map[string]json.RawMessage) error {
	values := map[int]reflect.Value{}
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		i := s.find(name)
		if i < 0 {
			return fmt.Errorf("the state has no field %q", name)
		}
		edit := edits[name]
		if s.fields[i].role == roleMerge {
			edit = withOtherKeys(edit, s.field(i))
		}
		values[i] = reflect.New(s.field(i).Type())
		if err := strictjson.Unmarshal(edit, values[i].Interface()); err != nil {
			return fmt.Errorf("the field %s takes a %v", name, s.field(i).Type())
		}
	}
	for i, value := range values {
		s.field(i).Set(value.Elem())
	}
	return nil
}

// withOtherKeys adds to an edit of a map the entries that it does not name, and leaves
// out those that it sets to null. An edit that is not an object is returned as it is.
func withOtherKeys(edit json.RawMessage, current reflect.Value) json.RawMessage {
	var given, all map[string]json.RawMessage
	stored, err := encode(current)
	if err != nil || json.Unmarshal(edit, &given) != nil || given == nil || json.Unmarshal(stored, &all) != nil {
		return edit
	}
	if all == nil {
		all = map[string]json.RawMessage{}
	}
	for key, value := range given {
		all[key] = value
		if string(value) == "null" {
			delete(all, key)
		}
	}
	return strictjson.Must(all)
}
