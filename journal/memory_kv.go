package journal

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/synth/synth/fault"
)

func (m *memory) Get(_ context.Context, space, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.spaces[space][key]
	if !ok {
		return nil, missing(key)
	}
	return bytes.Clone(value), nil
}

func (m *memory) Put(_ context.Context, space, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.set(space, key, value)
	return nil
}

func (m *memory) Add(_ context.Context, space, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, ok := m.spaces[space][key]; ok {
		return fault.New(ErrConflict, "store", "Use another key, or replace the value.", "%q already has a value", key)
	}
	m.set(space, key, value)
	return nil
}

func (m *memory) set(space, key string, value []byte) {
	if m.spaces[space] == nil {
		m.spaces[space] = map[string][]byte{}
	}
	m.spaces[space][key] = bytes.Clone(value)
}

func (m *memory) Remove(_ context.Context, space, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.spaces[space], key)
	return nil
}

func (m *memory) Scan(_ context.Context, space, after string, limit int) ([]Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return sortedEntries(m.spaces[space], after, limit), nil
}

func sortedEntries(values map[string][]byte, after string, limit int) []Entry {
	var entries []Entry
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if key > after && (limit <= 0 || len(entries) < limit) {
			entries = append(entries, Entry{key, bytes.Clone(values[key])})
		}
	}
	return entries
}
