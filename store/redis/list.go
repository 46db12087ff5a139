package redis

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

const (
	pageSize   = 256 // heads to a call, so that no script keeps the server long
	timeDigits = 16
	// anyTenant begins the kind under which the logs of all tenants are indexed by status.
	anyTenant = "synth.tenant//"
)

// place is a log's entry in an index, which sorts by creation and then by id.
func place(created time.Time, id string) string {
	return fmt.Sprintf("%0*x%s", timeDigits, uint64(created.UnixMicro())^1<<63, id)
}

func statusTerm(s journal.Status) string { return "status:" + string(s) }

// narrowingTerms names the indexes, other than by status, that hold every log with this name and labels.
func narrowingTerms(name string, labels map[string]string) []string {
	terms := []string{"all"}
	if name != "" {
		terms = append(terms, "name:"+name)
	}
	for key, value := range labels {
		terms = append(terms, fmt.Sprintf("label:%d:%s=%s", len(key), key, value))
	}
	return terms
}

func (s *store) index(kind, term string) string {
	return fmt.Sprintf("%sindex:%d:%s:%s", s.prefix, len(kind), kind, term)
}

func (s *store) Head(ctx context.Context, id string) (journal.Head, error) {
	heads, err := s.heads(ctx, []string{id}, func(journal.Head, bool) bool { return true })
	if len(heads) == 0 {
		return journal.Head{}, cmp.Or(err, storage.Missing(id))
	}
	return heads[0], nil
}

// heads returns those of the logs that exist and that keep accepts.
func (s *store) heads(ctx context.Context, ids []string, keep func(h journal.Head, posted bool) bool) (heads []journal.Head, err error) {
	for page := range slices.Chunk(ids, pageSize) {
		args := []any{"heads"}
		for _, id := range page {
			args = append(args, id)
		}
		rows, err := ask(ctx, s, nil, func(ctx context.Context) ([]any, error) { return s.eval(ctx, args...).Slice() })
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			h, posted, err := decodeHead(row)
			if err != nil {
				return nil, s.damaged(h.ID)
			}
			if keep(h, posted) {
				heads = append(heads, h)
			}
		}
	}
	return heads, nil
}

func decodeHead(row any) (h journal.Head, posted bool, err error) {
	var field [11]string
	values, _ := row.([]any)
	for i := range min(len(values), len(field)) {
		field[i], _ = values[i].(string)
	}
	number := func(text string) int64 {
		n, bad := strconv.ParseInt(text, 10, 64)
		err = errors.Join(err, bad)
		return n
	}
	h = journal.Head{ID: field[9], Kind: field[0], Name: field[1], Status: journal.Status(field[2]),
		Created: storage.Time(number(field[6])), Updated: storage.Time(number(field[7])), Seq: number(field[8])}
	if field[3] != "{}" {
		err = errors.Join(err, json.Unmarshal([]byte(field[3]), &h.Labels))
	}
	if field[4] != "" {
		h.Wake = storage.Time(number(field[4]))
	}
	if field[5] != "" {
		h.Summary = json.RawMessage(field[5])
	}
	return h, field[10] == "1", err
}

func (s *store) List(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	find := s.indexed
	if !q.Due.IsZero() {
		find = s.due
	}
	heads, err := find(ctx, q)
	slices.SortFunc(heads, storage.NewestFirst)
	heads = slices.CompactFunc(heads, func(a, b journal.Head) bool { return a.ID == b.ID })
	return heads[:min(len(heads), q.Limit)], err
}

func (s *store) due(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	ids, err := ask(ctx, s, nil, func(ctx context.Context) ([]string, error) {
		woken, err := s.client.ZRangeArgs(ctx, redis.ZRangeArgs{Key: s.prefix + "wake", ByScore: true, Start: "-inf", Stop: q.Due.UnixMicro()}).Result()
		if err != nil {
			return nil, err
		}
		posted, err := s.client.SMembers(ctx, s.prefix+"waiting").Result()
		return append(woken, posted...), err
	})
	if err != nil {
		return nil, err
	}
	return s.heads(ctx, ids, q.Matches)
}

// indexed returns the newest matches from each of the smallest set of indexes that covers q.
func (s *store) indexed(ctx context.Context, q journal.Query) (heads []journal.Head, err error) {
	terms, err := s.smallestCover(ctx, q)
	if err != nil {
		return nil, err
	}
	var indexes []string
	for _, term := range terms {
		indexes = append(indexes, s.index(q.Kind, term))
	}
	if q.AllTenants {
		for _, status := range storage.StoredStatuses(q) {
			indexes = append(indexes, s.index(anyTenant+q.Kind, statusTerm(status)))
		}
	}
	for _, index := range indexes {
		below := "+"
		if !q.Before.IsZero() {
			below = "(" + place(q.Before, q.BeforeID)
		}
		for found, more := 0, true; more && found < q.Limit; {
			places, err := ask(ctx, s, nil, func(ctx context.Context) ([]string, error) {
				return s.client.Do(ctx, "ZREVRANGEBYLEX", index, below, "-", "LIMIT", 0, pageSize).StringSlice()
			})
			if err != nil {
				return nil, err
			}
			ids := make([]string, len(places))
			for i, p := range places {
				ids[i], below = p[min(timeDigits, len(p)):], "("+p
			}
			page, err := s.heads(ctx, ids, q.Matches)
			if err != nil {
				return nil, err
			}
			heads, found, more = append(heads, page...), found+len(page), len(places) == pageSize
		}
	}
	return heads, nil
}

func (s *store) smallestCover(ctx context.Context, q journal.Query) (best []string, err error) {
	var covers [][]string
	for _, term := range narrowingTerms(q.Name, q.Labels) {
		covers = append(covers, []string{term})
	}
	if len(q.Status) > 0 {
		var terms []string
		for _, status := range storage.StoredStatuses(q) {
			terms = append(terms, statusTerm(status))
		}
		covers = append(covers, terms)
	}
	var fewest int64
	for _, cover := range covers {
		var size int64
		for _, term := range cover {
			n, err := ask(ctx, s, nil, func(ctx context.Context) (int64, error) { return s.client.ZCard(ctx, s.index(q.Kind, term)).Result() })
			if err != nil {
				return nil, err
			}
			size += n
		}
		if best == nil || size < fewest {
			best, fewest = cover, size
		}
	}
	return best, nil
}
