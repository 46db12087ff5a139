package redis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// eachInRange calls see for the members of a sorted set between two bounds, with their values
// in a hash, until it returns false.
func (s *store) eachInRange(ctx context.Context, set, hash, after, before string, see func(journal.Entry) (more bool, err error)) error {
	const page = 1000
	for {
		entries, err := s.entries(ctx, nil, "page", set, hash, after, before, page)
		if err != nil {
			return err
		}
		for _, e := range entries {
			more, err := see(e)
			if err != nil {
				return s.damaged(hash)
			}
			if !more {
				return nil
			}
			after = e.Key
		}
		if len(entries) < page {
			return nil
		}
	}
}

func (s *store) Totals(ctx context.Context, q journal.TotalsQuery) (totals []journal.Total, _ error) {
	days, err := ask(ctx, s, nil, func(ctx context.Context) ([]string, error) {
		return s.client.ZRangeArgs(ctx, redis.ZRangeArgs{Key: s.prefix + "usage-days", ByScore: true, Start: int64(q.From), Stop: int64(q.To)}).Result()
	})
	if err != nil {
		return nil, err
	}
	for _, day := range days {
		prefix := q.Label + "\x00" + day + "\x00"
		if !q.AllTenants {
			prefix += q.Tenant + "\x00"
		}
		if !q.AllTenants && q.Label != "" && q.Value != nil {
			prefix += *q.Value + "\x00"
		}
		err := s.eachInRange(ctx, "usage-rows", "usage", prefix, storage.PrefixEnd(prefix), func(row journal.Entry) (bool, error) {
			t, err := decodeTotal(row)
			if (q.Agent == "" || t.Agent == q.Agent) && (q.Label == "" || q.Value == nil || t.Value == *q.Value) {
				totals = append(totals, t)
			}
			return true, err
		})
		if err != nil {
			return nil, err
		}
	}
	return totals, nil
}

func decodeTotal(row journal.Entry) (t journal.Total, _ error) {
	name, sums, fields := strings.Split(row.Key, "\x00"), strings.Fields(string(row.Value)), t.Fields()
	if len(name) < 6 || len(sums) != len(fields) {
		return t, fmt.Errorf("%q is not a row of sums", row.Key)
	}
	day, err := strconv.ParseInt(name[1], 10, 32)
	t.Day, t.Tenant, t.Value, t.Agent, t.Model = journal.Day(day), name[2], name[3], name[4], name[5]
	for i, sum := range sums {
		number, bad := strconv.ParseInt(sum, 10, 64)
		*fields[i], err = number, errors.Join(err, bad)
	}
	return t, err
}

func (s *store) Accounts(ctx context.Context, q journal.AccountQuery) (accounts []journal.Account, _ error) {
	after, before := storage.AccountRange(q)
	err := s.eachInRange(ctx, "account-keys", "accounts", after, before, func(e journal.Entry) (bool, error) {
		account, err := storage.DecodeAccount(string(e.Value))
		if q.Matches(account) {
			accounts = append(accounts, account)
		}
		return len(accounts) < q.Limit, err
	})
	return accounts, err
}

func (s *store) PutAccounts(ctx context.Context, accounts []journal.Account) error {
	for page := range slices.Chunk(accounts, pageSize) {
		args := []any{"put_accounts"}
		for i := range page {
			args = append(args, storage.EncodeAccount(&page[i]))
		}
		if _, err := s.number(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
