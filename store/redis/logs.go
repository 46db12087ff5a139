package redis

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/internal/storage"
)

// A record is stored as its time, the lengths of its kind and step, and then those and its data.
const recordHeader = 8 + 4 + 4

func encodeRecord(r journal.Record) []byte {
	b := make([]byte, 0, recordHeader+len(r.Kind)+len(r.Step)+len(r.Data))
	b = binary.BigEndian.AppendUint64(b, uint64(r.Time.UnixMicro()))
	b = binary.BigEndian.AppendUint32(b, uint32(len(r.Kind)))
	b = binary.BigEndian.AppendUint32(b, uint32(len(r.Step)))
	return append(append(append(b, r.Kind...), r.Step...), r.Data...)
}

func decodeRecord(seq int64, b []byte) (r journal.Record, ok bool) {
	if len(b) < recordHeader {
		return r, false
	}
	step := recordHeader + int64(binary.BigEndian.Uint32(b[8:]))
	data := step + int64(binary.BigEndian.Uint32(b[12:]))
	if data > int64(len(b)) {
		return r, false
	}
	r = journal.Record{Seq: seq, Time: storage.Time(int64(binary.BigEndian.Uint64(b))), Kind: string(b[recordHeader:step]), Step: string(b[step:data])}
	if data < int64(len(b)) {
		r.Data = b[data:]
	}
	return r, true
}

func (s *store) damaged(id string) error {
	return fault.New(journal.ErrStore, "store", "Restore it from a backup, and let nothing else change the keys under "+s.prefix,
		"%q in %s is damaged", id, s.name)
}

// accountOf returns the stored form of an index's account, or "". The store does not index a log's text.
func accountOf(index *journal.Index) string {
	if index == nil || index.Account == nil {
		return ""
	}
	return storage.EncodeAccount(index.Account)
}

func (s *store) Append(ctx context.Context, c storage.Claim, b journal.Batch) error {
	args := []any{"append", c.ID, s.owner, c.Token, c.Batch, c.Seq, len(b.Records)}
	if n := len(b.Records); n > 0 {
		args = append(args, b.Records[0].Time.UnixMicro(), b.Records[n-1].Time.UnixMicro(), place(b.Records[0].Time, c.ID))
	} else {
		args = append(args, "", "", "")
	}
	if h := b.Head; h != nil {
		terms, _ := json.Marshal(append(narrowingTerms(h.Name, h.Labels), statusTerm(h.Status))) // strings always encode
		args = append(args, h.Kind, h.Name, string(h.Status), storage.Labels(h.Labels), storage.Wake(h), []byte(h.Summary), terms, accountOf(h.Index))
	} else {
		args = append(args, "", "", "", "", "", "", "", "")
	}
	for _, r := range b.Records {
		args = append(args, encodeRecord(r))
	}
	for _, key := range b.Taken {
		args = append(args, key)
	}
	answer, err := s.number(ctx, args...)
	if err != nil {
		return err
	}
	return storage.Answer(answer, c.ID)
}

func (s *store) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	from, last := min(from, math.MaxUint32), int64(-1)
	if limit > 0 {
		last = from - 2 + min(int64(limit), math.MaxUint32)
	}
	stored, err := ask(ctx, s, nil, func(ctx context.Context) ([]string, error) {
		return s.client.LRange(ctx, s.prefix+"records:"+id, from-1, last).Result()
	})
	if err == nil && len(stored) == 0 {
		if from == 1 {
			return nil, storage.Missing(id)
		}
		_, err = s.Head(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	records := make([]journal.Record, len(stored))
	for i, text := range stored {
		var ok bool
		if records[i], ok = decodeRecord(from+int64(i), []byte(text)); !ok {
			return nil, s.damaged(id)
		}
	}
	return records, nil
}

func (s *store) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	standing, err := ask(ctx, s, func() error { return storage.Missing(id) }, func(ctx context.Context) (string, error) {
		return s.eval(ctx, "post", id, key, data).Text()
	})
	if err != nil {
		return nil, err
	}
	s.Notify(id)
	return []byte(standing), nil
}

func (s *store) Inbox(ctx context.Context, c storage.Claim) ([]journal.Entry, error) {
	posts, err := s.entries(ctx, func() error { return storage.Claimed(c.ID) }, "inbox", c.ID, s.owner, c.Token)
	slices.SortFunc(posts, func(a, b journal.Entry) int { return strings.Compare(a.Key, b.Key) })
	return posts, err
}

func (s *store) Delete(ctx context.Context, id string) error {
	return s.do(ctx, func(ctx context.Context, again bool) error {
		answer, err := s.eval(ctx, "delete", id).Int64()
		if err != nil || again && answer == storage.NotFound { // the attempt before may have done it
			return err
		}
		return storage.Answer(answer, id)
	})
}
