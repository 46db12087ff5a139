package knowledge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/journal"
)

// This file keeps what the index knows of each file.

// An entry is a document with what tells whether its file has changed.
type entry struct {
	Document
	// Modified is in nanoseconds. It is 0 if the file must be compared by its Digest.
	Modified int64 `json:"modified,omitempty"`
	// Digest is empty if the file must be read again. Passages is then the most that it may have in the index.
	Digest string `json:"digest,omitempty"`
	// Embedding is that of the [state] under which its passages were embedded.
	Embedding string `json:"embedding,omitempty"`
}

// keys returns the keys of the entry's passages, from the given one on.
func (e entry) keys(from int) []string {
	var keys []string
	prefix := digest([]byte(e.File)) + "-"
	for i := from; i < e.Passages; i++ {
		keys = append(keys, prefix+strconv.Itoa(i))
	}
	return keys
}

// shards is how many values the entries are spread over. A sync reads them all, and writes those that change.
const shards = 64

func shardOf(file string) int { return int(crc32.ChecksumIEEE([]byte(file)) % shards) }

// A manifest holds the entries by shard and file.
type manifest struct {
	entries [shards]map[string]entry
	changed [shards]bool
}

func (x *index) loadManifest(ctx context.Context) (*manifest, error) {
	stored, err := x.store.Scan(ctx, x.fileSpace(), "", 0)
	if err != nil {
		return nil, err
	}
	m := new(manifest)
	for i := range m.entries {
		m.entries[i] = map[string]entry{}
	}
	for _, shard := range stored {
		var entries []entry
		if json.Unmarshal(shard.Value, &entries) != nil {
			return nil, damaged()
		}
		for _, e := range entries {
			m.entries[shardOf(e.File)][e.File] = e
		}
	}
	return m, nil
}

func (m *manifest) get(file string) (entry, bool) {
	e, ok := m.entries[shardOf(file)][file]
	return e, ok
}

func (m *manifest) set(e entry) {
	if old, _ := m.get(e.File); old != e {
		m.entries[shardOf(e.File)][e.File], m.changed[shardOf(e.File)] = e, true
	}
}

func (m *manifest) remove(file string) {
	delete(m.entries[shardOf(file)], file)
	m.changed[shardOf(file)] = true
}

// all returns the entries in the order of their files.
func (m *manifest) all() []entry {
	var all []entry
	for _, shard := range m.entries {
		all = slices.AppendSeq(all, maps.Values(shard))
	}
	slices.SortFunc(all, func(a, b entry) int { return strings.Compare(a.File, b.File) })
	return all
}

func (x *index) saveManifest(ctx context.Context, m *manifest) error {
	for i, shard := range m.entries {
		if !m.changed[i] {
			continue
		}
		if err := x.store.Put(ctx, x.fileSpace(), fmt.Sprintf("%02d", i), strictjson.Must(slices.Collect(maps.Values(shard)))); err != nil {
			return err
		}
		m.changed[i] = false
	}
	return nil
}

// Documents lists the files that the last sync found, by name, with those that it could not read.
func (b *Base) Documents(ctx context.Context, store journal.Store) ([]Document, error) {
	x, err := b.open(ctx, store)
	if err != nil {
		return nil, err
	}
	m, err := x.loadManifest(ctx)
	if err != nil {
		return nil, err
	}
	documents := []Document{}
	for _, e := range m.all() {
		documents = append(documents, e.Document)
	}
	return documents, nil
}

// A state is what holds for the whole index.
type state struct {
	// Synced is when the last complete sync ended.
	Synced time.Time `json:"synced"`
	// Probe is the vector of probeText by the embedder that made the index's vectors, and Embedding a random name for them.
	Probe     []float32 `json:"probe,omitempty"`
	Embedding string    `json:"embedding,omitempty"`
}

const stateKey = "state"

func (x *index) loadState(ctx context.Context) (s state, _ error) {
	data, err := x.store.Get(ctx, x.stateSpace(), stateKey)
	switch {
	case errors.Is(err, journal.ErrNotFound):
		return s, nil
	case err == nil && json.Unmarshal(data, &s) != nil:
		return s, damaged()
	}
	return s, err
}

func (x *index) saveState(ctx context.Context, s state) error {
	return x.store.Put(ctx, x.stateSpace(), stateKey, strictjson.Must(s))
}
