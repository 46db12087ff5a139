package journal

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth/fault"
)

// NewMemory returns a store that lasts as long as the process.
func NewMemory() Store {
	return Checked(&memory{
		logs:     map[string]*memoryLog{},
		claims:   map[string]*memoryWriter{},
		spaces:   map[string]map[string][]byte{},
		texts:    map[string]*memoryTexts{},
		accounts: map[string]Account{},
	})
}

type memory struct {
	mu       sync.Mutex
	logs     map[string]*memoryLog
	claims   map[string]*memoryWriter
	spaces   map[string]map[string][]byte
	texts    map[string]*memoryTexts
	accounts map[string]Account
}

type memoryLog struct {
	head    Head
	records []Record
	posts   map[string][]byte
	text    string
}

func stored(t time.Time) time.Time { return t.Truncate(time.Microsecond).UTC() }

func missing(id string) error {
	return fault.New(ErrNotFound, "store", "Check the spelling, and that this is the store it was saved in.", "%q is not in this store", id)
}

func claimed(id string) error {
	return fault.New(ErrConflict, "store", "Wait for its owner to finish, or cancel the run.", "%q has another owner", id)
}

func (m *memory) Claim(_ context.Context, id string, notify func()) (Writer, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.claims[id] != nil {
		return nil, claimed(id)
	}
	w := &memoryWriter{store: m, id: id, notify: notify}
	if log := m.logs[id]; log != nil {
		w.seq = log.head.Seq
	}
	m.claims[id] = w
	return w, nil
}

func (m *memory) headOf(log *memoryLog) Head {
	head := log.head
	head.Labels = maps.Clone(head.Labels)
	if head.Status == Running && m.claims[head.ID] == nil {
		head.Status = Interrupted
	}
	return head
}

func (m *memory) Head(_ context.Context, id string) (Head, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	log := m.logs[id]
	if log == nil {
		return Head{}, missing(id)
	}
	return m.headOf(log), nil
}

func (m *memory) Read(_ context.Context, id string, from int64, limit int) ([]Record, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	log := m.logs[id]
	if log == nil {
		return nil, missing(id)
	}
	records := log.records[min(from-1, log.head.Seq):]
	if limit > 0 {
		records = records[:min(limit, len(records))]
	}
	return slices.Clone(records), nil
}

func (m *memory) List(_ context.Context, q Query) ([]Head, error) {
	return m.list(q, func(*memoryLog) bool { return true }), nil
}

func (m *memory) list(q Query, keep func(*memoryLog) bool) []Head {
	m.mu.Lock()
	defer m.mu.Unlock()
	var heads []Head
	for _, log := range m.logs {
		if head := m.headOf(log); q.Matches(head, len(log.posts) > 0) && keep(log) {
			heads = append(heads, head)
		}
	}
	slices.SortFunc(heads, func(a, b Head) int {
		return cmp.Or(b.Created.Compare(a.Created), cmp.Compare(b.ID, a.ID))
	})
	return heads[:min(len(heads), q.Limit)]
}

func (m *memory) Post(_ context.Context, id, key string, data []byte) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	log := m.logs[id]
	if log == nil {
		return nil, missing(id)
	}
	if standing, ok := log.posts[key]; ok {
		return bytes.Clone(standing), nil
	}
	if log.posts == nil {
		log.posts = map[string][]byte{}
	}
	log.posts[key] = bytes.Clone(data)
	if w := m.claims[id]; w != nil && w.notify != nil {
		w.notify()
	}
	return data, nil
}

func (m *memory) Delete(_ context.Context, id string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.claims[id] != nil {
		return claimed(id)
	}
	if m.logs[id] == nil {
		return missing(id)
	}
	delete(m.logs, id)
	return nil
}

func (m *memory) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, w := range m.claims {
		if w.notify != nil {
			w.notify()
		}
	}
	clear(m.claims)
	return nil
}

type memoryWriter struct {
	store  *memory
	id     string
	seq    int64
	notify func()
}

func (w *memoryWriter) Seq() int64 { return w.seq }

func (w *memoryWriter) Append(_ context.Context, b Batch) error {
	m := w.store
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.claims[w.id] != w {
		return claimed(w.id)
	}
	log := m.logs[w.id]
	if log == nil {
		log = &memoryLog{head: Head{ID: w.id, Kind: b.Head.Kind, Created: stored(b.Records[0].Time)}}
		m.logs[w.id] = log
	}
	if h := b.Head; h != nil {
		log.head.Name, log.head.Status, log.head.Wake = h.Name, h.Status, stored(h.Wake)
		log.head.Labels, log.head.Summary = maps.Clone(h.Labels), bytes.Clone(h.Summary)
		m.index(log, h.Index)
	}
	log.records = slices.Grow(log.records, len(b.Records))
	for _, r := range b.Records {
		r.Time = stored(r.Time)
		log.records = append(log.records, r)
		w.seq, log.head.Seq, log.head.Updated = r.Seq, r.Seq, r.Time
	}
	for _, key := range b.Taken {
		delete(log.posts, key)
	}
	return nil
}

func (w *memoryWriter) Inbox(context.Context) ([]Entry, error) {
	m := w.store
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.claims[w.id] != w {
		return nil, claimed(w.id)
	}
	if log := m.logs[w.id]; log != nil {
		return sortedEntries(log.posts, "", 0), nil
	}
	return nil, nil
}

func (w *memoryWriter) Release(context.Context) error {
	m := w.store
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.claims[w.id] == w {
		delete(m.claims, w.id)
	}
	return nil
}
