package storetest

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/synth/synth/journal"
)

// noise returns text that does not compress, as some indexes would otherwise do.
func noise(n int) string {
	var text strings.Builder
	for text.Len() < n {
		text.WriteString(rand.Text())
	}
	return text.String()[:n]
}

func limitsAreAccepted(s storage) {
	ctx, id, key, labels := s.Context(), noise(journal.MaxID), noise(journal.MaxKey), map[string]string{}
	for range journal.MaxLabels {
		labels[noise(journal.MaxID)] = noise(journal.MaxID)
	}
	big := records(1, 1)
	big[0].Data = bytes.Repeat([]byte("\x00\xff"), journal.MaxData/2)
	s.ok(s.claim(s.a, id).Append(ctx, journal.Batch{Records: big, Head: &journal.Head{Name: key, Labels: labels}}))
	s.equal(bytes.Equal(s.read(id, 1, 0)[0].Data, big[0].Data), true)
	s.equal(s.list(journal.Query{Name: key, Labels: labels}), []string{id})
	s.ok(second(s.a.Post(ctx, id, key, nil)))
	s.ok(s.a.Put(ctx, noise(journal.MaxKey), key, nil))
}

func pastLimitsIsRefused(s storage) {
	ctx, w := s.Context(), s.start(s.a, "r")
	for _, bad := range []string{"a\x00", "\xff", noise(journal.MaxKey + 1)} {
		for _, err := range []error{
			second(s.a.Claim(ctx, bad, nil)), second(s.a.Head(ctx, bad)), second(s.a.Read(ctx, bad, 1, 0)), s.a.Delete(ctx, bad),
			second(s.a.Post(ctx, "r", bad, nil)), second(s.a.List(ctx, journal.Query{Name: bad})),
			w.Append(ctx, journal.Batch{Head: &journal.Head{Name: bad}}),
			w.Append(ctx, journal.Batch{Head: &journal.Head{Labels: map[string]string{"k": bad}}}),
			s.a.Put(ctx, bad, "k", nil), s.a.Add(ctx, "s", bad, nil), s.a.Remove(ctx, "s", bad),
			second(s.a.Get(ctx, "s", bad)), second(s.a.Scan(ctx, bad, "", 0)),
		} {
			s.fails(err, journal.ErrLimit)
		}
	}
	huge, labels := records(2, 3), map[string]string{}
	huge[1].Data = make([]byte, journal.MaxData+1)
	for i := range journal.MaxLabels + 1 {
		labels[fmt.Sprint(i)] = ""
	}
	for _, err := range []error{
		second(s.a.Claim(ctx, "", nil)), second(s.a.Claim(ctx, noise(journal.MaxID+1), nil)), s.a.Put(ctx, "s", "", nil),
		w.Append(ctx, journal.Batch{Records: huge}), w.Append(ctx, journal.Batch{Head: &journal.Head{Labels: labels}}),
		s.a.Put(ctx, "s", "k", huge[1].Data), second(s.a.Post(ctx, "r", "k", huge[1].Data)),
	} {
		s.fails(err, journal.ErrLimit)
	}
	s.equal(s.read("r", 1, 0), records(1, 1))
}
