package memory

import (
	"reflect"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/synth/synth/journal"
)

// An index holds the vectors of one space in memory.
type index struct {
	mu      sync.Mutex
	vectors [][]float32 // by slot; nil where erased
	slots   map[string]int
	size    int    // of the latest vector
	last    []byte // what the last slot held

	bytes atomic.Int64 // read without mu
	used  int64        // guarded by the cache
	// checkedAt is the space's mark of clearing when it was found to fit the embedder, or nil.
	checkedAt atomic.Pointer[string]
}

func (x *index) reset() {
	x.vectors, x.slots = nil, map[string]int{}
	x.bytes.Store(0)
}

func (x *index) takes(size int) bool { return size == 0 || len(x.slots) == 0 || size == x.size }

func (x *index) add(key string, vector []float32) {
	const perSlot = 100
	if vector != nil {
		x.remove(key) // it was erased and written again elsewhere
		x.slots[key], x.size = len(x.vectors), len(vector)
	}
	x.vectors = append(x.vectors, vector)
	x.bytes.Add(perSlot + 4*int64(len(vector)))
}

func (x *index) remove(key string) {
	if slot, known := x.slots[key]; known {
		x.vectors[slot] = nil
		delete(x.slots, key)
	}
}

type hit struct {
	slot  int
	score float32
}

// nearest returns the k best slots, best first, and the later of two that tie.
func (x *index) nearest(query []float32, k int) []hit {
	var best []hit
	for slot, vector := range x.vectors {
		if len(vector) != len(query) {
			continue
		}
		score := dot(query, vector)
		if len(best) == k && score < best[k-1].score {
			continue
		}
		at := sort.Search(len(best), func(i int) bool { return best[i].score <= score })
		best = slices.Insert(best, at, hit{slot, score})
		best = best[:min(len(best), k)]
	}
	return best
}

// dot keeps four sums, so that each addition need not wait for the one before.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		s0 += a[0]*b[0] + a[4]*b[4]
		s1 += a[1]*b[1] + a[5]*b[5]
		s2 += a[2]*b[2] + a[6]*b[6]
		s3 += a[3]*b[3] + a[7]*b[7]
	}
	for i := range a {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}

// Past either limit the indexes used longest ago are dropped, to be read again if needed.
const (
	maxIndexes    = 1024
	maxIndexBytes = 512 << 20
)

type indexCache struct {
	mu      sync.Mutex
	indexes map[indexKey]*index
	clock   int64
}

type indexKey struct {
	store journal.KV
	space string
}

func (c *indexCache) get(store journal.KV, space string) *index {
	x := &index{slots: map[string]int{}}
	if !reflect.ValueOf(store).Comparable() {
		return x // such a store cannot be known again
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.indexes == nil {
		c.indexes = map[indexKey]*index{}
	}
	key := indexKey{store, space}
	if known := c.indexes[key]; known != nil {
		x = known
	} else {
		c.makeRoom()
		c.indexes[key] = x
	}
	c.clock++
	x.used = c.clock
	return x
}

func (c *indexCache) makeRoom() {
	for {
		var oldest indexKey
		var bytes int64
		for key, x := range c.indexes {
			if bytes += x.bytes.Load(); oldest.store == nil || x.used < c.indexes[oldest].used {
				oldest = key
			}
		}
		if len(c.indexes) < maxIndexes && bytes <= maxIndexBytes {
			return
		}
		delete(c.indexes, oldest)
	}
}
