package hosted

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/journal"
)

// A runScope shows one run, its thread, and key-value spaces of its own. It does not
// embed the store, so that a new method of stores is not let through unseen.
type runScope struct {
	store               journal.Store
	run, thread, spaces string

	mu     sync.Mutex
	held   journal.Writer // until the guest claims it
	notify atomic.Pointer[func()]
}

// ClaimRun claims a run for a guest, and returns the part of the store that the guest
// may use, whose key-value spaces begin with spaces. Close it.
func ClaimRun(ctx context.Context, store journal.Store, runID, threadID, spaces string) (_ journal.Store, err error) {
	s := &runScope{store: store, run: runID, spaces: spaces}
	if threadID != "" {
		s.thread = conversation.ThreadPrefix + threadID
	}
	s.held, err = store.Claim(ctx, runID, func() {
		if notify := s.notify.Load(); notify != nil {
			(*notify)()
		}
	})
	whole := journal.AbilitiesOf(store)
	abilities := journal.Abilities{Tenant: whole.Tenant}
	if whole.Vectors != nil {
		abilities.Vectors = scopedVectors{whole.Vectors, spaces}
	}
	if whole.FullText != nil {
		abilities.FullText = scopedTexts{whole.FullText, spaces}
	}
	if whole.Ledger != nil {
		abilities.Ledger = scopedLedger{whole.Ledger}
	}
	return journal.WithAbilities(s, abilities), err
}

var errOutOfScope = fault.New(journal.ErrConfig, "store", "Use the server's API for the rest.",
	"a deployed run reaches only its own journal, thread and key-value data")

func (s *runScope) shows(id string) bool { return id == s.run || id == s.thread && id != "" }

func (s *runScope) take() journal.Writer {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.held
	s.held = nil
	return held
}

func (s *runScope) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	if !s.shows(id) {
		return nil, errOutOfScope
	}
	if id == s.run {
		if held := s.take(); held != nil {
			s.notify.Store(&notify)
			return held, nil
		}
	}
	return s.store.Claim(ctx, id, notify)
}

func (s *runScope) Close() error {
	if held := s.take(); held != nil {
		return held.Release(context.Background())
	}
	return nil
}

func (s *runScope) Head(ctx context.Context, id string) (journal.Head, error) {
	if !s.shows(id) {
		return journal.Head{}, errOutOfScope
	}
	return s.store.Head(ctx, id)
}

func (s *runScope) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	if !s.shows(id) {
		return nil, errOutOfScope
	}
	return s.store.Read(ctx, id, from, limit)
}

func (*runScope) List(context.Context, journal.Query) ([]journal.Head, error) {
	return nil, errOutOfScope
}

func (*runScope) Post(context.Context, string, string, []byte) ([]byte, error) {
	return nil, errOutOfScope
}

func (*runScope) Delete(context.Context, string) error { return errOutOfScope }

func (s *runScope) Get(ctx context.Context, space, key string) ([]byte, error) {
	if space == record.BudgetSpace { // the run reads its tenant's budgets, and cannot change them
		return s.store.Get(ctx, space, key)
	}
	return s.store.Get(ctx, s.spaces+space, key)
}

func (s *runScope) Put(ctx context.Context, space, key string, value []byte) error {
	return s.store.Put(ctx, s.spaces+space, key, value)
}

func (s *runScope) Add(ctx context.Context, space, key string, value []byte) error {
	return s.store.Add(ctx, s.spaces+space, key, value)
}

func (s *runScope) Remove(ctx context.Context, space, key string) error {
	return s.store.Remove(ctx, s.spaces+space, key)
}

func (s *runScope) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	return s.store.Scan(ctx, s.spaces+space, after, limit)
}
