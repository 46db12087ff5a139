package encrypted

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"sync"

	"github.com/synth/synth/internal/codec/keyring"
	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/journal"
)

// This file is [journal.FullText]. The store gets each text sealed, under a blinded key and with
// no words, so its index stays empty. A process reads a space whole to index it in memory,
// and again after the space has changed.

const (
	// versionKey sorts before every blinded key. Its value is random, and changes with the space.
	versionKey = "!"
	// maxCachedBytes bounds the texts whose indexes are kept, unless one space is larger.
	maxCachedBytes = 256 << 20
)

type texts struct {
	view *view

	mu     sync.Mutex
	cached []*textSpace // the one that was used last is at the end
}

// A textSpace is a space as it was at one version. It does not change once it is loaded.
type textSpace struct {
	name    string
	version []byte

	loading sync.Mutex
	loaded  bool
	items   []journal.Item // by key
	index   words.Index
	bytes   int // guarded by texts.mu
}

func textPlace(space, storedKey string) place { return place{what: 't', name: space, key: storedKey} }

func newVersion() journal.Text { return journal.Text{Key: versionKey, Value: random(16)} }

func (t *texts) PutTexts(ctx context.Context, space string, given []journal.Text) error {
	sealed := make([]journal.Text, 0, len(given)+1)
	for _, text := range given {
		key := t.view.blind(space, text.Key)
		sealed = append(sealed, journal.Text{Key: key, Value: t.view.seal(textPlace(space, key), []byte(text.Key), []byte(text.Text), text.Value)})
	}
	return t.view.inner.FullText.PutTexts(keyring.Hold(ctx), space, append(sealed, newVersion()))
}

// RemoveTexts removes the version first, so that no index outlives the texts if it is cut off.
func (t *texts) RemoveTexts(ctx context.Context, space string, keys ...string) error {
	if len(keys) == 0 {
		_, err := t.removeSpace(ctx, space)
		return err
	}
	defer t.forget(space)
	stored := []string{versionKey}
	for _, key := range keys {
		stored = append(stored, t.view.blind(space, key))
	}
	held, inner := keyring.Hold(ctx), t.view.inner.FullText
	if err := inner.RemoveTexts(held, space, stored...); err != nil {
		return err
	}
	if first, err := t.readStored(ctx, space, "", 1); err != nil || len(first) == 0 {
		return err
	}
	return inner.PutTexts(held, space, []journal.Text{newVersion()})
}

func (t *texts) removeSpace(ctx context.Context, space string) (int, error) {
	defer t.forget(space)
	version, err := t.version(ctx, space)
	if err != nil {
		return 0, err
	}
	removed, err := t.view.inner.Inventory.RemoveSpace(ctx, journal.Space{Kind: journal.TextSpace, Name: space})
	if version != nil {
		removed = max(removed-1, 0)
	}
	return removed, err
}

func (t *texts) SearchTexts(ctx context.Context, space, query string, k int) (matches []journal.Match, _ error) {
	loaded, err := t.load(ctx, space)
	if err != nil {
		return nil, err
	}
	loaded.index.Search(query, k, func(key string, score float32) {
		at := sort.Search(len(loaded.items), func(i int) bool { return loaded.items[i].Key >= key })
		matches = append(matches, journal.Match{Entry: journal.Entry{Key: key, Value: bytes.Clone(loaded.items[at].Value)}, Score: score})
	})
	return matches, nil
}

func (t *texts) read(ctx context.Context, space, after string, limit int) ([]journal.Item, error) {
	loaded, err := t.load(ctx, space)
	if err != nil {
		return nil, err
	}
	return page(slices.Clone(loaded.items), itemKey, after, limit), nil
}

func itemKey(item journal.Item) string { return item.Key }

func (t *texts) readStored(ctx context.Context, space, after string, limit int) ([]journal.Item, error) {
	return t.view.inner.Inventory.ReadSpace(ctx, journal.Space{Kind: journal.TextSpace, Name: space}, after, limit)
}

// version returns nil for a space that is empty, or that is being changed.
func (t *texts) version(ctx context.Context, space string) ([]byte, error) {
	first, err := t.readStored(ctx, space, "", 1)
	if err != nil || len(first) == 0 || first[0].Key != versionKey {
		return nil, err
	}
	return first[0].Value, nil
}

// load returns a space as it is now. Searches that arrive together share one reading of it.
func (t *texts) load(ctx context.Context, space string) (*textSpace, error) {
	version, err := t.version(ctx, space)
	if err != nil {
		return nil, err
	}
	s := t.use(space, version)
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.loaded {
		return s, nil
	}
	if s.items, err = t.readAll(ctx, space); err != nil {
		return nil, err
	}
	size := 0
	for _, item := range s.items {
		s.index.Put(item.Key, item.Text)
		size += len(item.Text) + len(item.Value) + 100
	}
	s.loaded = true
	t.makeRoom(s, size)
	return s, nil
}

func (t *texts) readAll(ctx context.Context, space string) (items []journal.Item, _ error) {
	for after := versionKey; ; {
		stored, err := t.readStored(ctx, space, after, 2000)
		if err != nil || len(stored) == 0 {
			return page(items, itemKey, "", 0), err
		}
		for _, sealed := range stored {
			var key, text, value []byte
			if err := t.view.open(ctx, textPlace(space, sealed.Key), sealed.Value, &key, &text, &value); err != nil {
				return nil, err
			}
			items = append(items, journal.Item{Entry: journal.Entry{Key: string(key), Value: bytes.Clone(value)}, Text: string(text)})
			after = sealed.Key
		}
	}
}

// use returns the cached space if it has this version, and otherwise a new one in its place.
func (t *texts) use(name string, version []byte) *textSpace {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &textSpace{name: name, version: version}
	if at := slices.IndexFunc(t.cached, func(c *textSpace) bool { return c.name == name }); at >= 0 {
		if bytes.Equal(t.cached[at].version, version) {
			s = t.cached[at]
		}
		t.cached = slices.Delete(t.cached, at, at+1)
	}
	if version != nil {
		t.cached = append(t.cached, s)
	}
	return s
}

// makeRoom notes the size of a space that was loaded, and drops those used longest ago.
func (t *texts) makeRoom(loaded *textSpace, size int) {
	const maxSpaces = 1024
	t.mu.Lock()
	defer t.mu.Unlock()
	loaded.bytes = size
	total := 0
	for _, s := range t.cached {
		total += s.bytes
	}
	for len(t.cached) > maxSpaces || len(t.cached) > 1 && total > maxCachedBytes {
		total -= t.cached[0].bytes
		t.cached = slices.Delete(t.cached, 0, 1)
	}
}

func (t *texts) forget(name string) { t.use(name, nil) }
