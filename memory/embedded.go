package memory

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// embedded is [journal.Vectors] over plain key-value data.
//
// A space is a row of slots, numbered from 0 without gaps. A writer takes the next
// with Add, so a process catches up with the others by reading on from the last
// that it knows. Erasing empties a slot; others learn of it when a search finds it.
type embedded struct {
	store journal.KV
	cache *indexCache
}

const slotVersion = 1

func slotKey(slot int) string { return fmt.Sprintf("%012d", slot) }

// encodeSlot writes the version, the sizes of the key and the vector, then those and the value.
func encodeSlot(key string, vector []float32, value []byte) []byte {
	data := binary.LittleEndian.AppendUint32([]byte{slotVersion, byte(len(key))}, uint32(len(vector)))
	data = append(data, key...)
	for _, x := range vector {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return append(data, value...)
}

func decodeSlot(data []byte) (key string, vector []float32, value []byte, ok bool) {
	const header = 6
	if len(data) < header || data[0] != slotVersion {
		return "", nil, nil, false
	}
	keySize, size, rest := int(data[1]), int(binary.LittleEndian.Uint32(data[2:])), data[header:]
	if len(rest) < keySize+4*size {
		return "", nil, nil, false
	}
	vector = make([]float32, size)
	for i := range vector {
		vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(rest[keySize+4*i:]))
	}
	return string(rest[:keySize]), vector, rest[keySize+4*size:], true
}

func damaged(space string) error {
	return fault.New(synth.ErrConfig, "memory", "Upgrade Synth.", "a note in %q is damaged or from a newer version of Synth", space)
}

func otherSize(space string, has, got int) error {
	return fault.New(synth.ErrConfig, "memory", "Use the embedder that they were made with, or clear the scope.",
		"%q holds vectors of another size: %d, not %d", space, has, got)
}

// open returns a space's index, locked and up to date. If size is not 0 its vectors must have that size.
func (e embedded) open(ctx context.Context, space string, size int) (*index, error) {
	x := e.cache.get(e.store, space)
	x.mu.Lock()
	err := e.forgetIfErased(ctx, space, x)
	if err == nil {
		err = e.catchUp(ctx, space, x)
	}
	if err == nil && !x.takes(size) {
		err = e.reload(ctx, space, x) // it may have been cleared elsewhere
	}
	if err == nil && !x.takes(size) {
		err = otherSize(space, x.size, size)
	}
	if err != nil {
		x.mu.Unlock()
		return nil, err
	}
	return x, nil
}

// forgetIfErased resets an index whose whole space was removed, which its last slot shows.
func (e embedded) forgetIfErased(ctx context.Context, space string, x *index) error {
	if len(x.vectors) == 0 {
		return nil
	}
	data, err := e.store.Get(ctx, space, slotKey(len(x.vectors)-1))
	if errors.Is(err, journal.ErrNotFound) || err == nil && len(data) > 0 && !bytes.Equal(data, x.last) {
		x.reset()
		return nil
	}
	return err
}

func (e embedded) reload(ctx context.Context, space string, x *index) error {
	x.reset()
	return e.catchUp(ctx, space, x)
}

func (e embedded) catchUp(ctx context.Context, space string, x *index) error {
	const pageSize = 5000
	for {
		// Usually nothing is new, and every store says so quickest by key.
		if _, err := e.store.Get(ctx, space, slotKey(len(x.vectors))); errors.Is(err, journal.ErrNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		entries, err := e.store.Scan(ctx, space, slotKey(len(x.vectors)-1), pageSize)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			key, vector, _, ok := decodeSlot(entry.Value)
			if !ok && len(entry.Value) > 0 || entry.Key != slotKey(len(x.vectors)) {
				return damaged(space)
			}
			x.add(key, vector)
			x.last = entry.Value
		}
	}
}

func (e embedded) PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error {
	if len(key) > math.MaxUint8 {
		return fault.New(synth.ErrLimit, "memory", "Use a shorter one, such as its hash.", "the key of a vector has %d bytes; the limit is %d", len(key), math.MaxUint8)
	}
	x, err := e.open(ctx, space, len(vector))
	if err != nil {
		return err
	}
	defer x.mu.Unlock()
	for {
		if slot, known := x.slots[key]; known {
			if data, err := e.store.Get(ctx, space, slotKey(slot)); err != nil || len(data) > 0 {
				return err // a key stands for its text, so there is nothing to change
			}
			x.remove(key)
		}
		data := encodeSlot(key, vector, value)
		err := e.store.Add(ctx, space, slotKey(len(x.vectors)), data)
		if err == nil {
			x.add(key, vector)
			x.last = data
		}
		if !errors.Is(err, journal.ErrConflict) {
			return err
		}
		if err := e.catchUp(ctx, space, x); err != nil {
			return err
		}
	}
}

func (e embedded) RemoveVectors(ctx context.Context, space string, keys ...string) error {
	x, err := e.open(ctx, space, 0)
	if err != nil {
		return err
	}
	defer x.mu.Unlock()
	if len(keys) == 0 {
		for key := range x.slots {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if slot, known := x.slots[key]; known {
			if err := e.store.Put(ctx, space, slotKey(slot), nil); err != nil {
				return err
			}
			x.remove(key)
		}
	}
	return nil
}

func (e embedded) Nearest(ctx context.Context, space string, vector []float32, k int) ([]journal.Match, error) {
	x, err := e.open(ctx, space, len(vector))
	if err != nil {
		return nil, err
	}
	defer x.mu.Unlock()
	for {
		hits := x.nearest(vector, k)
		matches, err := e.fetch(ctx, space, hits)
		if err != nil || len(matches) == len(hits) {
			return matches, err
		}
		if err := e.reload(ctx, space, x); err != nil {
			return nil, err
		}
	}
}

// fetch reads the slots that a search found, but for those erased since they were indexed.
func (e embedded) fetch(ctx context.Context, space string, hits []hit) (matches []journal.Match, _ error) {
	for _, h := range hits {
		data, err := e.store.Get(ctx, space, slotKey(h.slot))
		if err != nil {
			return nil, err
		}
		if key, _, value, ok := decodeSlot(data); ok {
			matches = append(matches, journal.Match{Entry: journal.Entry{Key: key, Value: value}, Score: h.score})
		}
	}
	return matches, nil
}

// moveSlots moves a space from key-value data to the store's own vectors. Such data was
// written through a view of the store that lacked them. The first slot goes last, so
// that a move which is cut off is taken up again.
func moveSlots(ctx context.Context, store journal.KV, native journal.Vectors, space string) error {
	if _, err := store.Get(ctx, space, slotKey(0)); errors.Is(err, journal.ErrNotFound) {
		return nil
	}
	slots, err := store.Scan(ctx, space, "", 0)
	if err != nil {
		return err
	}
	for _, slot := range slices.Backward(slots) {
		key, vector, value, ok := decodeSlot(slot.Value)
		if !ok && len(slot.Value) > 0 {
			return damaged(space)
		}
		if ok {
			if err := native.PutVector(ctx, space, key, vector, value); err != nil {
				return err
			}
		}
		if err := store.Remove(ctx, space, slot.Key); err != nil {
			return err
		}
	}
	return nil
}
