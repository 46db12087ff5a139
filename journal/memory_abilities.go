package journal

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/words"
)

// memoryTexts is one space of texts.
type memoryTexts struct {
	texts map[string]Text
	index words.Index
}

func (m *memory) PutTexts(_ context.Context, space string, texts []Text) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.texts[space] == nil {
		m.texts[space] = &memoryTexts{texts: map[string]Text{}}
	}
	for _, t := range texts {
		t.Value = bytes.Clone(t.Value)
		m.texts[space].texts[t.Key] = t
		m.texts[space].index.Put(t.Key, t.Text)
	}
	return nil
}

func (m *memory) RemoveTexts(_ context.Context, space string, keys ...string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	held := m.texts[space]
	if held == nil {
		return nil
	}
	for _, key := range keys {
		delete(held.texts, key)
		held.index.Remove(key)
	}
	if len(keys) == 0 || len(held.texts) == 0 {
		delete(m.texts, space)
	}
	return nil
}

func (m *memory) SearchTexts(_ context.Context, space, query string, k int) (matches []Match, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if held := m.texts[space]; held != nil {
		held.index.Search(query, k, func(key string, score float32) {
			matches = append(matches, Match{Entry{key, bytes.Clone(held.texts[key].Value)}, score})
		})
	}
	return matches, nil
}

// index keeps what a head's Index holds. The caller holds m.mu.
func (m *memory) index(log *memoryLog, index *Index) {
	if index == nil {
		return
	}
	log.text = index.Text
	if a := index.Account; a != nil {
		m.accounts[a.Key] = cloneAccount(*a)
	}
}

func (m *memory) SearchLogs(_ context.Context, q Query, wanted []string) ([]Head, error) {
	return m.list(q, func(log *memoryLog) bool { return words.ContainsAll(log.text, wanted) }), nil
}

func (m *memory) Totals(_ context.Context, q TotalsQuery) (totals []Total, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, a := range m.accounts {
		totals = append(totals, q.Select(a)...)
	}
	return totals, nil
}

func cloneAccount(a Account) Account {
	a.Labels, a.Lines = maps.Clone(a.Labels), slices.Clone(a.Lines)
	return a
}

func (m *memory) Accounts(_ context.Context, q AccountQuery) (accounts []Account, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(m.accounts)) {
		if a := m.accounts[key]; q.Matches(a) && len(accounts) < q.Limit {
			accounts = append(accounts, cloneAccount(a))
		}
	}
	return accounts, nil
}

func (m *memory) PutAccounts(_ context.Context, accounts []Account) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, a := range accounts {
		m.accounts[a.Key] = cloneAccount(a)
	}
	return nil
}

func (m *memory) Tenants(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	names := map[string]bool{}
	for id := range m.logs {
		if tenant, _ := SplitID(id); tenant != "" {
			names[tenant] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), nil
}

func (m *memory) Spaces(_ context.Context, prefix string) (spaces []Space, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, values := range m.spaces {
		if len(values) > 0 && strings.HasPrefix(name, prefix) {
			spaces = append(spaces, Space{ValueSpace, name})
		}
	}
	for name := range m.texts {
		if strings.HasPrefix(name, prefix) {
			spaces = append(spaces, Space{TextSpace, name})
		}
	}
	return spaces, nil
}

func (m *memory) ReadSpace(_ context.Context, space Space, after string, limit int) (items []Item, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if space.Kind == ValueSpace {
		for _, e := range sortedEntries(m.spaces[space.Name], after, limit) {
			items = append(items, Item{Entry: e})
		}
	} else if held := m.texts[space.Name]; held != nil && space.Kind == TextSpace {
		for _, key := range slices.Sorted(maps.Keys(held.texts)) {
			if t := held.texts[key]; key > after && (limit <= 0 || len(items) < limit) {
				items = append(items, Item{Entry: Entry{key, bytes.Clone(t.Value)}, Text: t.Text})
			}
		}
	}
	return items, nil
}

func (m *memory) RemoveSpace(_ context.Context, space Space) (removed int, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if space.Kind == ValueSpace {
		removed = len(m.spaces[space.Name])
		delete(m.spaces, space.Name)
	} else if held := m.texts[space.Name]; held != nil && space.Kind == TextSpace {
		removed = len(held.texts)
		delete(m.texts, space.Name)
	}
	return removed, nil
}
