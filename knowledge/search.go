package knowledge

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/journal"
)

const (
	maxLimit = 50
	// maxResultBytes bounds the passages of one search, as JSON.
	maxResultBytes = 16_000
	// candidates is how many passages each kind of search offers for fusion.
	candidates = 50
	// rankOffset is the constant of reciprocal rank fusion. A low one trusts the top of each ranking more.
	rankOffset = 10
)

// Search returns the passages that fit a query best, best first: at most limit of them, or the
// Base's Limit if that is 0, and at most 16 KB. It does not sync.
func (b *Base) Search(ctx context.Context, store journal.Store, query string, limit int) ([]Passage, error) {
	x, err := b.open(ctx, store)
	if err != nil {
		return nil, err
	}
	return x.search(ctx, query, limit)
}

func (x *index) search(ctx context.Context, query string, limit int) ([]Passage, error) {
	limit, query = cmp.Or(limit, x.Limit, 5), clip.Head(strings.TrimSpace(query), passageBytes)
	switch {
	case query == "":
		return nil, fault.New(fault.Config, "knowledge", "Give some words to look for.", "the query is empty")
	case limit < 1 || limit > maxLimit:
		return nil, fault.New(fault.Config, "knowledge", "Leave it out for 5.", "a search gives from 1 to %d passages, not %d", maxLimit, limit)
	case x.Embedder == nil:
		matches, err := x.texts.SearchTexts(ctx, x.passageSpace(), query, limit)
		if err != nil {
			return nil, err
		}
		return passagesOf(matches)
	}
	var byWords, byMeaning []journal.Match
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		byWords, err = x.texts.SearchTexts(ctx, x.passageSpace(), query, candidates)
		return err
	})
	group.Go(func() error {
		vectors, err := x.semantic.Embed(ctx, []string{query})
		if err == nil {
			byMeaning, err = x.vectors.Nearest(ctx, x.vectorSpace(), vectors[0], candidates)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	fused := fuse(byWords, byMeaning)
	return passagesOf(fused[:min(len(fused), limit)])
}

// fuse merges rankings by the reciprocals of each match's ranks. The earlier ranking wins a tie.
func fuse(rankings ...[]journal.Match) []journal.Match {
	var all []journal.Match
	places := map[string]int{}
	for _, ranking := range rankings {
		for rank, m := range ranking {
			place, seen := places[m.Key]
			if !seen {
				place, places[m.Key] = len(all), len(all)
				all = append(all, journal.Match{Entry: m.Entry})
			}
			all[place].Score += 1 / float32(rankOffset+rank)
		}
	}
	slices.SortStableFunc(all, func(a, b journal.Match) int { return cmp.Compare(b.Score, a.Score) })
	return all
}

func passagesOf(matches []journal.Match) ([]Passage, error) {
	passages := make([]Passage, len(matches))
	for i, m := range matches {
		if json.Unmarshal(m.Value, &passages[i]) != nil {
			return nil, damaged()
		}
	}
	return withinBudget(passages), nil
}

// withinBudget returns the first passages that fit in a result.
func withinBudget(passages []Passage) []Passage {
	size := len(`{"passages":[]}`)
	for i, p := range passages {
		if size += len(strictjson.Must(p)) + 1; size > maxResultBytes {
			return passages[:i]
		}
	}
	return passages
}
