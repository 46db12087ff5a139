package tools

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
)

func counting(effect synth.Effect, err error) (synth.Tool, *int) {
	calls := new(int)
	return synth.Tool{Name: "t", Effect: effect, Run: func(context.Context, json.RawMessage) (synth.Value, error) {
		*calls++
		return synth.Value{Text: "private"}, err
	}}, calls
}

func TestCacheIsBoundedExpiresAndIsEmptiedByAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := Cache(2, time.Minute)
		read, calls := counting(synth.Read, nil)
		write, writes := counting("", nil)
		expect := func(args string, want int) {
			t.Helper()
			if must(cache(read).Run(t.Context(), []byte(args))); *calls != want {
				t.Errorf("after %s: %d calls, want %d", args, *calls, want)
			}
		}
		expect(`{"a":1,"b":2}`, 1)
		expect(`{"b":2, "a":1}`, 1)
		expect(`{"a":9007199254740992}`, 2)
		expect(`{"a":9007199254740993}`, 3)
		expect(`{"a":1,"b":2}`, 4)
		time.Sleep(time.Minute)
		expect(`{"a":1,"b":2}`, 5)
		must(cache(write).Run(t.Context(), nil))
		must(cache(write).Run(t.Context(), nil))
		expect(`{"a":1,"b":2}`, 6)
		if *writes != 2 {
			t.Error("a write was cached")
		}
	})
}

func TestRetryRepeatsOnlyWhatIsSafe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("down")
		for _, c := range []struct {
			effect synth.Effect
			err    error
			want   int
		}{{synth.Read, failure, 3}, {synth.Idempotent, failure, 3}, {synth.Read, nil, 1}, {"", failure, 1}, {synth.Read, synth.Fatal(failure), 1}} {
			tool, calls := counting(c.effect, c.err)
			if _, err := Retry(3, time.Second)(tool).Run(t.Context(), nil); *calls != c.want || !errors.Is(err, c.err) {
				t.Errorf("%+v: %d calls, %v", c, *calls, err)
			}
		}
	})
}

func TestRateLimitSpacesCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tool, _ := counting(synth.Read, nil)
		limit, start := RateLimit(2, time.Second), time.Now()
		for range 6 {
			must(limit(tool).Run(t.Context(), nil))
		}
		if took := time.Since(start); took != 2*time.Second {
			t.Errorf("took %s on the fake clock", took)
		}
	})
}

func TestATimedOutWriteIsInDoubt(t *testing.T) {
	for _, effect := range []synth.Effect{synth.Read, synth.Write} {
		tool := synth.Tool{Effect: effect, Run: func(ctx context.Context, _ json.RawMessage) (synth.Value, error) {
			<-ctx.Done()
			return synth.Value{}, ctx.Err()
		}}
		if _, err := Timeout(time.Millisecond)(tool).Run(t.Context(), nil); err == nil || errors.Is(err, synth.ErrInDoubt) != (effect == synth.Write) {
			t.Errorf("%s: got %v", effect, err)
		}
	}
}

func TestLogShowsContentOnlyWhenDebugging(t *testing.T) {
	for _, level := range []slog.Level{slog.LevelInfo, slog.LevelDebug} {
		var out strings.Builder
		tool, _ := counting(synth.Read, nil)
		must(Log(slog.New(slog.NewTextHandler(&out, &slog.HandlerOptions{Level: level})))(tool).Run(t.Context(), []byte(`"private"`)))
		if !strings.Contains(out.String(), "tool=t") || strings.Contains(out.String(), "private") != (level == slog.LevelDebug) {
			t.Errorf("got %s", &out)
		}
	}
}
