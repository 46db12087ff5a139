package synth

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/text/words"
	"github.com/synth/synth/journal"
)

const (
	// maxScanned is how many runs one search reads in a store that has no index of their words.
	maxScanned = 2000
	// maxSearchWords bounds the distinct words of a query.
	maxSearchWords = 64
)

// A SearchQuery selects runs. Zero fields match everything.
type SearchQuery struct {
	// Query holds the same filters and paging as for [List]. To select a thread, use the label
	// "thread".
	journal.Query
	// Words must all appear in a run's input or answer, as whole words in any letter case. If Words
	// is a run's id, that run comes first.
	Words string
	// Since leaves out the runs that began earlier.
	Since time.Time
	// Verdict selects the runs with that verdict: "pass", "flag" or "block".
	Verdict string
}

// A SearchPage is one page of the results of [Search].
type SearchPage struct {
	// Runs holds summaries of the matching runs, as [List] returns them.
	Runs []*Result
	// Scanned is the number of runs that were read, if the store has no word index, as with Redis
	// and encrypted stores. One search reads at most 2,000 runs, so a page may be short and still
	// have a Next.
	Scanned int
	// Next, if set, is the query for the next page. Its Before says how far back this one looked.
	Next *SearchQuery
}

// Search returns the stored runs whose input or answer contains the query's words, newest first. It
// searches the full texts, not their summaries.
func Search(ctx context.Context, store journal.Store, q SearchQuery) (*SearchPage, error) {
	store, q.Query = withinTenant(ctx, store), queryInCase(ctx, q.Query)
	wanted := journal.Words(q.Words)
	if len(wanted) > maxSearchWords {
		return nil, fault.New(ErrLimit, "search", "Use fewer.", "the search has %d words; the limit is %d", len(wanted), maxSearchWords)
	}
	if q.Verdict != "" && !slices.Contains(verdicts, q.Verdict) {
		return nil, fault.New(ErrConfig, "search", "Use pass, flag or block.", "there is no verdict %.40q", q.Verdict)
	}
	s := search{store: store, filter: q.Query, since: q.Since, id: strings.TrimSpace(q.Words), words: wanted}
	s.filter.Kind, s.filter.Limit = journal.RunLog, cmp.Or(max(q.Limit, 0), 100)
	if q.Verdict != "" {
		s.filter.Labels = map[string]string{VerdictLabel: q.Verdict}
		maps.Copy(s.filter.Labels, q.Labels)
	}
	if err := s.find(ctx); err != nil {
		return nil, AsError(err)
	}
	page := &SearchPage{Runs: summariesOf(s.found), Scanned: s.scanned}
	if s.last != nil {
		q.Before, q.BeforeID = s.last.Created, s.last.ID
		page.Next = &q
	}
	return page, nil
}

// A search gathers one page.
type search struct {
	store  journal.Store
	filter journal.Query
	since  time.Time
	id     string
	words  []string

	found   []journal.Head
	scanned int
	// last is the run that the next page follows, or nil if there is none.
	last *journal.Head
}

func (s *search) find(ctx context.Context) error {
	if s.id != "" || s.filter.Labels[VerdictLabel] != "" {
		if err := Upgrade(ctx, s.store); err != nil {
			return err
		}
	}
	if s.id == "" {
		return s.takePage(func(q journal.Query) ([]journal.Head, error) { return s.store.List(ctx, q) })
	}
	if err := s.findByID(ctx); err != nil || len(s.words) == 0 {
		return err
	}
	if index := journal.AbilitiesOf(s.store).LogSearch; index != nil {
		return s.takePage(func(q journal.Query) ([]journal.Head, error) { return index.SearchLogs(ctx, q, s.words) })
	}
	return s.scan(ctx)
}

// findByID puts the run whose id is the query on the first page.
func (s *search) findByID(ctx context.Context) error {
	if s.filter.BeforeID != "" || engine.CheckID("run", s.id) != nil {
		return nil
	}
	head, err := s.store.Head(ctx, s.id)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err == nil && s.filter.Matches(head, false) && !head.Created.Before(s.since) {
		s.found = append(s.found, head)
	}
	return err
}

// room returns how many more runs the page takes. It takes one beside a run that was found by its id.
func (s *search) room() int { return max(s.filter.Limit-len(s.found), 1) }

func (s *search) takePage(list func(journal.Query) ([]journal.Head, error)) error {
	q, room := s.filter, s.room()
	q.Limit = room + 1 // the extra one shows whether there is a next page
	heads, err := list(q)
	heads = slices.DeleteFunc(heads, func(h journal.Head) bool { return h.Created.Before(s.since) })
	if len(heads) > room {
		heads = heads[:room]
		s.last = new(heads[room-1])
	}
	s.found = append(s.found, slices.DeleteFunc(heads, func(h journal.Head) bool { return h.ID == s.id })...)
	return err
}

// scan reads the journals of the runs that pass the filters.
func (s *search) scan(ctx context.Context) error {
	q, room := s.filter, s.room()
	q.Limit = 200
	var previous *journal.Head
	for {
		heads, err := s.store.List(ctx, q)
		if err != nil {
			return err
		}
		for _, head := range heads {
			if head.Created.Before(s.since) {
				return nil
			}
			if room == 0 || s.scanned == maxScanned {
				s.last = previous
				return nil
			}
			matches, err := s.hasWords(ctx, head.ID)
			if err != nil {
				return err
			}
			if matches && head.ID != s.id {
				s.found = append(s.found, head)
				room--
			}
			s.scanned++
			previous, q.Before, q.BeforeID = &head, head.Created, head.ID
		}
		if len(heads) < q.Limit {
			return nil
		}
	}
}

func (s *search) hasWords(ctx context.Context, runID string) (bool, error) {
	t, err := engine.Load(ctx, s.store, runID)
	switch {
	case err == nil:
		return t.Header.Entry != webhookRunner && words.ContainsAll(searchedText(t, decodeStored(t.Header.Input)), s.words), nil
	case errors.Is(err, ErrNotFound), isUnreadable(err):
		return false, nil
	}
	return false, err
}
