package flow

import (
	"bytes"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/synth/synth/fault"
)

// A visit is one recorded step of a graph. Visits and their parents form the history that joins merge.
type visit struct {
	name    string
	parents []*visit
	depth   int
	changes map[string]*change
}

func newVisit(name string, parents []*visit, changes map[string]*change) *visit {
	v := &visit{name: name, parents: parents, changes: changes}
	for _, parent := range parents {
		v.depth = max(v.depth, parent.depth+1)
	}
	return v
}

// A branch is a state, and the last step that it has been through.
type branch struct {
	*state
	last *visit
}

// A clash is a field that two concurrent steps wrote.
type clash struct {
	field         int
	first, second string
}

func (c clash) err(l *layout, join string) error {
	return fault.New(ErrTwoWriters, "flow", "Give each branch its own field, tag the field flow:\"append\", \"merge\" or \"sum\", or set the graph's Merge.",
		"%s and %s both changed %s before they joined at %s", c.first, c.second, l.fields[c.field].name, join)
}

// join adds to the first branch's state what only the others have seen.
func join(branches []branch) (clashes []clash, _ error) {
	merged, seen := branches[0].state, []*visit{branches[0].last}
	for _, other := range branches[1:] {
		ours, theirs := diverged(seen, other.last)
		for i, f := range merged.fields {
			if first, second := firstClash(f, ours, theirs); first != nil {
				clashes = append(clashes, clash{i, first.name, second.name})
				if err := merged.set(i, other.slots[i].data); err != nil {
					return nil, err
				}
				continue
			}
			for _, v := range theirs {
				if err := merged.redo(i, v.changes[f.name]); err != nil {
					return nil, fmt.Errorf("merging the field %s: %w", f.name, err)
				}
			}
		}
		seen = append(seen, other.last)
	}
	return clashes, nil
}

// redo makes a change from another branch.
func (s *state) redo(i int, c *change) error {
	if c == nil {
		return nil
	}
	if s.fields[i].role != roleSum {
		return s.change(i, c)
	}
	number := func(data []byte) *big.Rat {
		r, _ := new(big.Rat).SetString(string(data))
		return r
	}
	sum := number(s.slots[i].data)
	if sum.Add(sum, number(c.Set)).Sub(sum, number(c.Was)); sum.IsInt() {
		return s.set(i, []byte(sum.RatString()))
	}
	nearest, _ := sum.Float64()
	return s.set(i, strconv.AppendFloat(nil, nearest, 'g', -1, 64))
}

// diverged returns the visits behind ours alone, and those behind theirs alone with
// parents first. It looks no further back than where the two histories meet.
func diverged(ours []*visit, theirs *visit) (onlyOurs, onlyTheirs []*visit) {
	const isOurs, isTheirs, isBoth = 1, 2, 3
	sides := map[*visit]int{}
	var frontier []*visit
	mark := func(v *visit, side int) {
		if sides[v] == 0 {
			frontier = append(frontier, v)
		}
		sides[v] |= side
	}
	for _, v := range ours {
		mark(v, isOurs)
	}
	for mark(theirs, isTheirs); slices.ContainsFunc(frontier, func(v *visit) bool { return sides[v] != isBoth }); {
		deepest := slices.MaxFunc(frontier, func(a, b *visit) int { return a.depth - b.depth })
		frontier = slices.DeleteFunc(frontier, func(v *visit) bool { return v == deepest })
		if sides[deepest] == isOurs {
			onlyOurs = append(onlyOurs, deepest)
		}
		for _, parent := range deepest.parents {
			mark(parent, sides[deepest])
		}
	}
	var collect func(*visit)
	collect = func(v *visit) {
		if sides[v] == isTheirs {
			sides[v] = 0
			for _, parent := range v.parents {
				collect(parent)
			}
			onlyTheirs = append(onlyTheirs, v)
		}
	}
	collect(theirs)
	return onlyOurs, onlyTheirs
}

// firstClash returns a visit from each side whose changes to a field cannot be combined.
func firstClash(f field, ours, theirs []*visit) (*visit, *visit) {
	if f.role == roleSum {
		return nil, nil
	}
	a, b := writesTo(f, ours), writesTo(f, theirs)
	switch {
	case a.any == nil || b.any == nil:
	case a.whole != nil:
		return a.whole, b.any
	case b.whole != nil:
		return a.any, b.whole
	}
	for _, key := range slices.Sorted(maps.Keys(a.keys)) {
		if first, second := a.keys[key], b.keys[key]; second != nil && !bytes.Equal(first.changes[f.name].Put[key], second.changes[f.name].Put[key]) {
			return first, second
		}
	}
	return nil, nil
}

// writes holds the latest visits that changed a field at all, as a whole, and by key.
type writes struct {
	any, whole *visit
	keys       map[string]*visit
}

func writesTo(f field, visits []*visit) writes {
	w := writes{keys: map[string]*visit{}}
	for _, v := range visits {
		c := v.changes[f.name]
		if c == nil {
			continue
		}
		w.any = v
		if c.Set != nil || f.role != roleAppend && f.role != roleMerge {
			w.whole = v
		}
		for _, key := range slices.AppendSeq(slices.Clone(c.Drop), maps.Keys(c.Put)) {
			if w.keys[key] == nil || w.keys[key].depth < v.depth {
				w.keys[key] = v
			}
		}
	}
	return w
}
