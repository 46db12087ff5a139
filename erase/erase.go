// Package erase removes what a store holds about a person, a tenant, a run or a thread. It also
// removes what is past its retention period.
//
//	report, err := erase.Person(ctx, journal.Tenant(db, "acme"), erase.Who{Label: "user", Value: "ada"})
//
// Each function works on the tenant whose view of the store it is given. If a run that would be
// removed has a write in doubt, the function fails with [synth.ErrConflict], except that [Expired]
// skips the run. If a call is interrupted, call it again to remove the rest. The sums in the usage
// ledger never change.
package erase

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
)

// A Report counts what one call removed. It is filled in even when the call returns an error.
type Report struct {
	// Runs counts the deleted runs, whose entries in the search index are deleted too. Cancelled
	// counts those that were unfinished, and Threads counts the deleted threads.
	Runs      int `json:"runs"`
	Cancelled int `json:"cancelled_runs"`
	Threads   int `json:"threads"`
	// Notes and Data count the deleted entries of memory. Other counts a tenant's remaining values and
	// texts, such as documents and bundles.
	Notes int `json:"notes"`
	Data  int `json:"data"`
	Other int `json:"other"`
	// Accounts counts the runs whose labels and thread were replaced in the ledger.
	Accounts int `json:"ledger_accounts"`
}

// Who names a person by a label of their runs.
type Who struct {
	// Label and Value select the person's runs. Label is usually "user", which also selects the
	// person's memory under [memory.ByUser].
	Label string `json:"label,omitempty"`
	Value string `json:"value,omitempty"`
	// Scopes names further scopes of memory to erase, for a [memory.Scope] of your own.
	Scopes []string `json:"scopes,omitempty"`
}

// Person erases the runs that have the label which who names, and the person's notes and data. It
// also erases every thread that has one of those runs, including other people's runs on that
// thread. Unfinished runs are cancelled first.
//
// In the usage ledger, [Placeholder] replaces the person's thread ids, and the values of their
// labels that nobody else's runs have.
func Person(ctx context.Context, store journal.Store, who Who) (Report, error) {
	if who.Label == "" || who.Value == "" {
		return Report{}, fault.New(synth.ErrConfig, "erase", "Give both, such as user=ada.", "erasing a person needs a label and its value")
	}
	return perform(ctx, store, func(e *erasure) error { return e.person(ctx, who) })
}

// Tenant erases everything in a tenant's view of a store. Unfinished runs are cancelled first. The
// usage ledger keeps the tenant's name and sums, but the value of every label is replaced.
//
// Tenant does not revoke the tenant's API keys. Call server.RevokeTenant for that.
func Tenant(ctx context.Context, store journal.Store) (Report, error) {
	if journal.TenantOf(store) == "" {
		return Report{}, fault.New(synth.ErrConfig, "erase", "Name a tenant, or a person. To erase everything, delete the store.", "the default tenant cannot be erased as a whole")
	}
	return perform(ctx, store, func(e *erasure) error { return e.tenant(ctx) })
}

// Run deletes a run, the separate runs that it started, and its webhook deliveries. The run's
// messages stay in its thread.
//
// An unfinished run is cancelled first. Run refuses a run that is running, and one whose parent
// can still continue.
func Run(ctx context.Context, store journal.Store, runID string) (Report, error) {
	return perform(ctx, store, func(e *erasure) error {
		head, err := store.Head(ctx, runID)
		if errors.Is(err, journal.ErrNotFound) || err == nil && head.Kind != journal.RunLog {
			_, err = synth.Load(ctx, store, runID) // it says best what is wrong
		}
		if err != nil {
			return err
		}
		if head.Status == journal.Running {
			return fault.New(synth.ErrConflict, "erase", "Wait for it to stop, or cancel it.", "run %q is being run", runID)
		}
		if err := e.refuseNeeded(ctx, head); err != nil {
			return err
		}
		runs, err := e.withParts(ctx, []journal.Head{head})
		if err == nil {
			err = e.stop(ctx, runs)
		}
		if err != nil {
			return err
		}
		return e.deleteRuns(ctx, runs)
	})
}

// Thread deletes a thread as [memory.Threads.Delete] does, and reports how many runs and threads
// it removed.
func Thread(ctx context.Context, store journal.Store, threadID string) (Report, error) {
	return perform(ctx, store, func(e *erasure) error {
		runs, err := e.all(ctx, journal.Query{Labels: map[string]string{"thread": threadID}})
		if err == nil {
			err = each(runs, func(run journal.Head) error { return e.refuseNeeded(ctx, run) })
		}
		if err != nil {
			return err
		}
		return e.threads().Delete(ctx, threadID)
	})
}

// An erasure is one call. Its store counts what is deleted through it.
type erasure struct {
	store journal.Store

	mu      sync.Mutex
	report  Report
	deleted map[string]bool // runs, by id
}

func perform(ctx context.Context, store journal.Store, do func(*erasure) error) (Report, error) {
	// The ledger must have a run before it goes, and the index says what belongs to what.
	if err := synth.Upgrade(ctx, store); err != nil {
		return Report{}, err
	}
	e := &erasure{deleted: map[string]bool{}}
	e.store = journal.WithAbilities(countingStore{store, e}, journal.AbilitiesOf(store))
	err := do(e)
	return e.report, err
}

func (e *erasure) threads() memory.Threads { return memory.Threads{Store: e.store} }

func (e *erasure) count(change func(*Report)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change(&e.report)
}

type countingStore struct {
	journal.Store
	erasure *erasure
}

func (s countingStore) Delete(ctx context.Context, id string) error {
	if err := s.Store.Delete(ctx, id); err != nil {
		return err
	}
	s.erasure.count(func(r *Report) {
		if threadOf(id) != "" {
			r.Threads++
		} else {
			r.Runs++
			s.erasure.deleted[id] = true
		}
	})
	return nil
}

func (e *erasure) inventory() (journal.Inventory, error) {
	if inventory := journal.AbilitiesOf(e.store).Inventory; inventory != nil {
		return inventory, nil
	}
	return nil, fault.New(synth.ErrConfig, "erase", "Use one of Synth's stores, or implement journal.Inventory. Nothing was changed.",
		"the store cannot list what it holds, so an erasure would be incomplete")
}

// person removes first what only the runs lead to, so that a second call finds what is left.
func (e *erasure) person(ctx context.Context, who Who) error {
	inventory, err := e.inventory()
	if err != nil {
		return err
	}
	labels := map[string]string{who.Label: who.Value}
	runs, err := e.all(ctx, journal.Query{Labels: labels})
	if err == nil {
		runs, err = e.withParts(ctx, runs)
	}
	if err != nil {
		return err
	}
	threads, err := e.threadsOf(ctx, labels, runs)
	if err != nil {
		return err
	}
	for _, step := range []func() error{
		func() error { return e.refuseDoubtsOn(ctx, threads) },
		func() error { return e.stop(ctx, runs) },
		func() error { return e.eraseMemory(ctx, inventory, who, threads) },
		func() error { return e.deleteThreads(ctx, threads) },
		func() error { return e.deleteRuns(ctx, runs) },
		func() error { return e.forgetSteered(ctx) },
		func() error { return e.anonymize(ctx, who) },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (e *erasure) tenant(ctx context.Context) error {
	inventory, err := e.inventory()
	if err != nil {
		return err
	}
	var live []journal.Head
	for _, q := range []journal.Query{{Labels: map[string]string{synth.InDoubtLabel: "true"}}, {Status: unfinished}} {
		heads, err := e.all(ctx, q)
		if err != nil {
			return err
		}
		live = append(live, heads...)
	}
	if err := e.stop(ctx, live); err != nil {
		return err
	}
	for _, kind := range []string{journal.RunLog, journal.ThreadLog} {
		err := e.eachPage(ctx, journal.Query{Kind: kind}, func(heads []journal.Head) error {
			clear(e.deleted) // nothing needs them, and there may be millions
			return e.deleteLogs(ctx, heads)
		})
		if err != nil {
			return err
		}
	}
	spaces, err := inventory.Spaces(ctx, "")
	if err != nil {
		return err
	}
	if err := e.removeSpaces(ctx, inventory, spaces); err != nil {
		return err
	}
	return e.anonymizeAll(ctx)
}

// threadsOf returns the ids of the threads that have the labels, or that one of the runs is on.
func (e *erasure) threadsOf(ctx context.Context, labels map[string]string, runs []journal.Head) (ids []string, _ error) {
	labelled, err := e.all(ctx, journal.Query{Kind: journal.ThreadLog, Labels: labels})
	for _, head := range labelled {
		ids = append(ids, threadOf(head.ID))
	}
	for _, run := range runs {
		if summary := summaryOf(run); summary.ThreadID != "" && summary.ForkOf == "" { // a fork adds nothing to its thread
			ids = append(ids, summary.ThreadID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), err
}

func (e *erasure) deleteThreads(ctx context.Context, ids []string) error {
	return each(ids, func(id string) error {
		if err := e.threads().Delete(ctx, id); !errors.Is(err, synth.ErrNotFound) {
			return err
		}
		return nil
	})
}

// threadOf returns the id of the thread whose log this is, or "".
func threadOf(logID string) string {
	if id, ok := strings.CutPrefix(logID, conversation.ThreadPrefix); ok {
		return id
	}
	return ""
}
