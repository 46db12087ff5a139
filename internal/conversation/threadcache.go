package conversation

import (
	"container/list"
	"sync"
)

// recent spares a process from decoding a whole window of messages on every turn.
// It changes no result: what it holds is checked against the store before use.
var recent cache

const (
	cacheBytes = 32 << 20
	// A history smaller than this is read about as fast as it is checked.
	leastCached = 16 << 10
)

// A cache keeps the histories that were loaded last. They never change.
type cache struct {
	mu    sync.Mutex
	byID  map[string]*list.Element
	order list.List // of cached, oldest first
	bytes int
}

type cached struct {
	id      string
	history *History
	bytes   int
}

func (c *cache) get(id string) *History {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.byID[id]; e != nil {
		return e.Value.(cached).history
	}
	return nil
}

func (c *cache) put(id string, h *History) {
	bytes := 0
	for _, turn := range h.turns {
		bytes += turn.bytes
	}
	if bytes < leastCached || bytes > cacheBytes/2 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil {
		c.byID = map[string]*list.Element{}
	}
	if e := c.byID[id]; e != nil {
		c.drop(e)
	}
	c.byID[id] = c.order.PushBack(cached{id, h, bytes})
	for c.bytes += bytes; c.bytes > cacheBytes; {
		c.drop(c.order.Front())
	}
}

// ForgetThread drops what this process has cached of a thread that was deleted.
func ForgetThread(id string) {
	recent.mu.Lock()
	defer recent.mu.Unlock()
	if e := recent.byID[id]; e != nil {
		recent.drop(e)
	}
}

func (c *cache) drop(e *list.Element) {
	old := c.order.Remove(e).(cached)
	delete(c.byID, old.id)
	c.bytes -= old.bytes
}
