package store_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
)

// fiveWrites logs each of its writes in done, and calls midway between the second and the third.
func fiveWrites(done *[]int, midway func()) *synth.Agent {
	return synth.Func("writes", func(ctx context.Context, _ string) (sum int, _ error) {
		for i := 1; i <= 5; i++ {
			if i == 3 {
				midway()
			}
			n, err := synth.Step(ctx, strconv.Itoa(i), func(context.Context) (int, error) {
				*done = append(*done, i)
				return i, nil
			})
			if err != nil {
				return 0, err
			}
			sum += n
		}
		return sum, nil
	})
}

func wantWhole(t *testing.T, db journal.Store, done []int) {
	t.Helper()
	res, err := synth.Load(t.Context(), db, "r")
	must(t, err)
	if res.Status != journal.Done || res.Text != "15" || !slices.Equal(done, []int{1, 2, 3, 4, 5}) {
		t.Errorf("the run is %s with %q after the writes %v", res.Status, res.Text, done)
	}
}

func (s server) restartInMidRunIsRetried(t *testing.T) {
	db := open(t, s.empty(t))
	var done []int
	_, err := fiveWrites(&done, s.Restart).Run(t.Context(), "go", synth.WithStore(db), synth.WithRunID("r"))
	must(t, err)
	wantWhole(t, db, done)
}

func (s server) outageStopsARun(t *testing.T) {
	url := s.empty(t)
	var done []int
	impatient := open(t, url+"&retry_for=50ms&lease=1s")
	res, err := fiveWrites(&done, s.Stop).Run(t.Context(), "go", synth.WithStore(impatient), synth.WithRunID("r"))
	s.Start()
	if !errors.Is(err, journal.ErrStore) || !strings.Contains(err.Error(), "not available") || res.Status != journal.Interrupted || len(done) != 2 {
		t.Fatalf("got %v, the status %s and the writes %v", err, res.Status, done)
	}
	// The first store stays open: a claim that it could not release must not outlive the outage.
	db := open(t, url)
	must(t, claimSoon(t, db, "r").Release(t.Context()))
	_, err = synth.Resume(t.Context(), fiveWrites(&done, func() {}), "r", synth.WithStore(db))
	must(t, err)
	wantWhole(t, db, done)
}

func awkwardValuesSurvive(t *testing.T, db journal.Store) {
	type values struct {
		NUL, Invalid string
		Bytes        []byte
		Least        int64
		Most         uint64
	}
	want := values{"a\x00b", "a\uFFFDb", []byte("\x00\xff"), math.MinInt64, math.MaxUint64}
	passes := 0
	agent := synth.Func("awkward", func(ctx context.Context, _ string) (values, error) {
		got, err := synth.Step(ctx, "make\x00\xff", func(context.Context) (values, error) {
			made := want
			made.Invalid = "a\xffb"
			return made, nil
		})
		if passes++; passes == 1 {
			return got, errors.New("stop\x00\xff")
		}
		return got, err
	})
	opts := []synth.Option{synth.WithStore(db), synth.WithRunID("r"), synth.WithThread("t")}
	if _, err := agent.Run(t.Context(), "in\x00\xff", opts...); err == nil || err.Error() != "stop\x00\uFFFD" {
		t.Fatalf("got %q", err)
	}
	got, res, err := synth.RunAs[values](t.Context(), agent, "in\x00\xff", opts...)
	must(t, err)
	if !reflect.DeepEqual(got, want) || res.Input.Text != "in\x00\uFFFD" {
		t.Errorf("got %+v from %q", got, res.Input.Text)
	}
}

func TestAwkwardValuesSurviveAResumeInEmbeddedStores(t *testing.T) {
	awkwardValuesSurvive(t, open(t, "memory:"))
	awkwardValuesSurvive(t, open(t, filepath.Join(t.TempDir(), "synth.db")))
}
