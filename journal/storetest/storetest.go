// Package storetest checks that an implementation of [journal.Store] keeps the
// contract: claims and fencing, atomic batches, posts, listing, limits, key-value
// data, tenants, and whichever of [journal.Abilities] the store has. Every store that comes with Synth passes it.
package storetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/synth/synth/journal"
)

// A Suite tests one kind of store.
type Suite struct {
	// Create makes empty storage for one check. The function that it returns is called
	// once or more, to open that storage as separate processes would. A store that lives
	// in one process may return the same value each time. The suite closes what it opens.
	Create func(t *testing.T) (open func() journal.Store)
}

// Run runs each check as a subtest.
func (s Suite) Run(t *testing.T) {
	for _, test := range []struct {
		name string
		run  func(storage)
	}{
		{"RecordsReadBackByteForByte", recordsReadBack},
		{"ReadTakesARange", readTakesARange},
		{"HeadFollowsAppends", headFollowsAppends},
		{"RefusedBatchStoresNothing", refusedBatchStoresNothing},
		{"ReadersSeeWholeBatches", readersSeeWholeBatches},
		{"ManyLogsAppendAtOnce", manyLogsAppendAtOnce},
		{"DeleteRemovesEverything", deleteRemovesEverything},
		{"OneOfManyClaimantsWins", oneClaimantWins},
		{"FormerOwnerIsFenced", formerOwnerIsFenced},
		{"CloseReleasesClaims", closeReleasesClaims},
		{"RunningWithoutOwnerIsInterrupted", runningWithoutOwner},
		{"CancelledContextStillAppendsAndReleases", cancelledContext},
		{"FirstPostStandsUntilTaken", firstPostStands},
		{"OwnerHearsOfEachPost", ownerHearsOfPosts},
		{"ListAgreesWithAFilter", listAgreesWithAFilter},
		{"ListHasADefaultLimit", listHasADefaultLimit},
		{"LimitsAreAccepted", limitsAreAccepted},
		{"PastLimitsIsRefused", pastLimitsIsRefused},
		{"ValuesReadBackByteForByte", valuesReadBack},
		{"ScanPagesInByteOrder", scanPagesInByteOrder},
		{"OneOfManyAddsWins", oneAddWins},
		{"TenantsAreApart", tenantsAreApart},
		{"WorkersListAllTenants", workersListAllTenants},
		{"TextsAreRanked", textsAreRanked},
		{"TextsAreReplacedAndRemoved", textsAreReplacedAndRemoved},
		{"SearchAgreesWithAFilter", searchAgreesWithAFilter},
		{"LedgerAgreesWithItsAccounts", ledgerAgreesWithItsAccounts},
		{"InventoryNamesEverySpace", inventoryNamesEverySpace},
	} {
		t.Run(test.name, func(t *testing.T) {
			open := s.Create(t)
			both := storage{T: t, a: open(), b: open()}
			defer both.a.Close()
			defer both.b.Close()
			test.run(both)
		})
	}
}

// storage is one check's, opened twice.
type storage struct {
	*testing.T
	a, b journal.Store
}

var epoch = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// awkward holds data that some database or encoding is known to change.
var awkward = [][]byte{
	[]byte("a\x00b"), []byte("\xff\xfe\xc3"), []byte(`{"b": 1,  "a":"\u0000", "a":2}`),
	[]byte(`[9223372036854775807,-9223372036854775808,18446744073709551615,1.10]`),
	[]byte("007"), []byte("null"), {},
}

func (s storage) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s storage) fails(err error, kind journal.ErrorKind) {
	s.Helper()
	if e, ok := errors.AsType[*journal.Error](err); !ok || e.Kind != kind || e.Suggestion == "" {
		s.Fatalf("got %#v, want a *journal.Error of kind %s with a suggestion", err, kind)
	}
}

func (s storage) equal(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.Fatalf("(-want +got):\n%s", diff)
	}
}

func second[T any](_ T, err error) error { return err }

func (s storage) claim(store journal.Store, id string) journal.Writer {
	s.Helper()
	w, err := store.Claim(s.Context(), id, nil)
	s.ok(err)
	return w
}

// start claims a new log and gives it one record.
func (s storage) start(store journal.Store, id string) journal.Writer {
	s.Helper()
	w := s.claim(store, id)
	s.ok(w.Append(s.Context(), journal.Batch{Records: records(1, 1), Head: running()}))
	return w
}

func (s storage) head(id string) journal.Head {
	s.Helper()
	h, err := s.b.Head(s.Context(), id)
	s.ok(err)
	return h
}

func (s storage) read(id string, from int64, limit int) []journal.Record {
	s.Helper()
	got, err := s.b.Read(s.Context(), id, from, limit)
	s.ok(err)
	return got
}

func (s storage) list(q journal.Query) (ids []string) {
	s.Helper()
	heads, err := s.b.List(s.Context(), q)
	s.ok(err)
	for _, h := range heads {
		ids = append(ids, h.ID)
	}
	return ids
}

func (s storage) inbox(w journal.Writer) []journal.Entry {
	s.Helper()
	posts, err := w.Inbox(s.Context())
	s.ok(err)
	return posts
}

func running() *journal.Head { return &journal.Head{Kind: journal.RunLog, Status: journal.Running} }

func records(first, last int64) (all []journal.Record) {
	for seq := first; seq <= last; seq++ {
		all = append(all, journal.Record{Seq: seq, Time: epoch.Add(time.Duration(seq) * time.Second),
			Kind: "step", Step: fmt.Sprint("turn-", seq), Data: json.RawMessage(fmt.Sprint(seq))})
	}
	return all
}
