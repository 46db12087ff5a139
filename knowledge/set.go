package knowledge

import (
	"context"
	"reflect"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// A Set is the knowledge bases of one agent or flow, used as one.
type Set []*Base

// Of returns the knowledge bases that a runner, or any runner within it, can search.
func Of(r synth.Runner) Set {
	var set Set
	seen := map[any]bool{} // runners may hold each other
	var visit func(synth.Runner)
	visit = func(r synth.Runner) {
		spec := r.Describe()
		var id any = [2]string{spec.Kind, spec.Name}
		if reflect.TypeOf(r).Kind() == reflect.Pointer {
			id = r
		}
		if seen[id] {
			return
		}
		seen[id] = true
		for _, tool := range spec.Tools {
			if b, ok := tool.Source.(*Base); ok && !slices.ContainsFunc(set, b.sharesIndex) {
				set = append(set, b)
			} else if tool.Runner != nil {
				visit(tool.Runner)
			}
		}
		for _, member := range spec.Members {
			visit(member)
		}
	}
	visit(r)
	return set
}

func (b *Base) sharesIndex(other *Base) bool {
	name, _ := b.indexName() // using the Base reports a fault
	otherName, _ := other.indexName()
	return name == otherName
}

// Sync syncs each Base that has files, and sums their reports.
func (s Set) Sync(ctx context.Context, store journal.Store) (*Report, error) {
	sum := &Report{Unreadable: []Document{}}
	for _, b := range s {
		if !b.hasFiles() {
			continue
		}
		r, err := b.Sync(ctx, store)
		if err != nil {
			return nil, err
		}
		sum.Added += r.Added
		sum.Changed += r.Changed
		sum.Unchanged += r.Unchanged
		sum.Removed += r.Removed
		sum.Ignored += r.Ignored
		sum.Passages += r.Passages
		sum.Unreadable = append(sum.Unreadable, r.Unreadable...)
	}
	return sum, nil
}

// Documents lists the documents of one Base after another.
func (s Set) Documents(ctx context.Context, store journal.Store) ([]Document, error) {
	all := []Document{}
	for _, b := range s {
		documents, err := b.Documents(ctx, store)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, nil
}

// Search searches each Base as its tool would, syncing first if that is due. It interleaves
// the results, taking one passage from each Base in turn.
func (s Set) Search(ctx context.Context, store journal.Store, query string, limit int) ([]Passage, error) {
	var rankings [][]Passage
	most := 0
	for _, b := range s {
		x, err := b.open(ctx, store)
		if err == nil {
			err = x.refresh(ctx)
		}
		if err != nil {
			return nil, err
		}
		passages, err := x.search(ctx, query, limit)
		if err != nil {
			return nil, err
		}
		rankings, most = append(rankings, passages), max(most, len(passages))
	}
	all := []Passage{}
	for rank := range most {
		for _, passages := range rankings {
			if rank < len(passages) && (limit == 0 || len(all) < limit) {
				all = append(all, passages[rank])
			}
		}
	}
	return withinBudget(all), nil
}
