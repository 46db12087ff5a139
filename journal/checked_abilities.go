package journal

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// check returns the abilities of the underlying store behind the same checks as the rest.
func (c *checked) check(a Abilities) Abilities {
	if a.Vectors != nil {
		a.Vectors = checkedVectors{c, a.Vectors}
	}
	if a.FullText != nil {
		a.FullText = checkedTexts{c, a.FullText}
	}
	if a.LogSearch != nil {
		a.LogSearch = checkedLogSearch{c, a.LogSearch}
	}
	return a
}

func checkSpace(space string, keys ...string) error {
	err := checkKey(space, "-")
	for _, key := range keys {
		err = cmp.Or(err, checkKey(space, key))
	}
	return err
}

type checkedVectors struct {
	store   *checked
	vectors Vectors
}

func (c checkedVectors) PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error {
	if err := c.store.admit(ctx, checkSpace(space, key), checkSize(ctx, "the value", value)); err != nil {
		return err
	}
	return c.vectors.PutVector(ctx, space, key, vector, value)
}

func (c checkedVectors) RemoveVectors(ctx context.Context, space string, keys ...string) error {
	if err := c.store.admit(ctx, checkSpace(space, keys...)); err != nil {
		return err
	}
	return c.vectors.RemoveVectors(ctx, space, keys...)
}

func (c checkedVectors) Nearest(ctx context.Context, space string, vector []float32, k int) ([]Match, error) {
	if err := c.store.admit(ctx, checkSpace(space)); err != nil {
		return nil, err
	}
	return c.vectors.Nearest(ctx, space, vector, k)
}

type checkedTexts struct {
	store *checked
	texts FullText
}

// PutTexts passes on only the last of the texts that share a key.
func (c checkedTexts) PutTexts(ctx context.Context, space string, texts []Text) error {
	err := checkSpace(space)
	var distinct []Text
	seen := map[string]bool{}
	for _, t := range slices.Backward(texts) {
		err = cmp.Or(err, checkKey(space, t.Key), checkSize(ctx, "the value", t.Value), checkSize(ctx, "the text", t.Text))
		if !seen[t.Key] {
			seen[t.Key] = true
			distinct = append(distinct, t)
		}
	}
	if err := c.store.admit(ctx, err); err != nil || len(distinct) == 0 {
		return err
	}
	slices.Reverse(distinct)
	return c.texts.PutTexts(ctx, space, distinct)
}

func (c checkedTexts) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	if err := c.store.admit(ctx, checkSpace(space, keys...)); err != nil {
		return err
	}
	return c.texts.RemoveTexts(ctx, space, keys...)
}

func (c checkedTexts) SearchTexts(ctx context.Context, space, query string, k int) ([]Match, error) {
	if err := c.store.admit(ctx, checkSpace(space)); err != nil || k <= 0 {
		return nil, err
	}
	return c.texts.SearchTexts(ctx, space, query, k)
}

type checkedLogSearch struct {
	store  *checked
	search LogSearch
}

func (c checkedLogSearch) SearchLogs(ctx context.Context, q Query, words []string) ([]Head, error) {
	q, err := checkQuery(q)
	if err := c.store.admit(ctx, err); err != nil {
		return nil, err
	}
	q.Due, q.AllTenants = time.Time{}, false
	return c.search.SearchLogs(ctx, q, words)
}
