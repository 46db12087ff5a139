package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

// around makes middleware from a function that is given the tool it wraps.
func around(wrap func(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error)) synth.Middleware {
	return func(tool synth.Tool) synth.Tool {
		wrapped := tool
		wrapped.Run = func(ctx context.Context, args json.RawMessage) (synth.Value, error) { return wrap(ctx, tool, args) }
		return wrapped
	}
}

// Log logs each call with its tool, run, duration and error. Arguments and results
// may be private, and are added only at the debug level. Nil means [slog.Default].
func Log(logger *slog.Logger) synth.Middleware {
	return around(func(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error) {
		logger, start := cmp.Or(logger, slog.Default()), time.Now()
		value, err := tool.Run(ctx, args)
		level := slog.LevelInfo
		attrs := []slog.Attr{
			slog.String("tool", tool.Name), slog.String("run", synth.Info(ctx).RunID), slog.Duration("duration", time.Since(start)),
		}
		if errors.Is(err, synth.ErrPaused) {
			attrs = append(attrs, slog.Bool("paused", true))
		} else if err != nil {
			level, attrs = slog.LevelWarn, append(attrs, slog.String("error", err.Error()))
		}
		if logger.Enabled(ctx, slog.LevelDebug) {
			attrs = append(attrs, slog.String("args", string(args)), slog.String("result", cmp.Or(value.Text, string(value.JSON))))
		}
		logger.LogAttrs(ctx, level, "tool call", attrs...)
		return value, err
	})
}

// Cache returns middleware that keeps up to size results of read tools for lifetime, by the
// tool's name and arguments. Calls share a result only if they have the same agent, permission
// rules, caller, thread and labels. The tools that read files are never cached.
//
// A call to a tool that is not a read empties the cache, and so does undoing such a call.
func Cache(size int, lifetime time.Duration) synth.Middleware {
	entries, _ := simplelru.NewLRU[[sha256.Size]byte, cached](max(size, 1), nil) // fails only on a size below 1
	c := &cache{entries: entries, lifetime: lifetime}
	wrap := around(c.run)
	return func(tool synth.Tool) synth.Tool {
		wrapped := wrap(tool)
		if tool.Undo != nil {
			wrapped.Undo = func(ctx context.Context, call synth.FinishedCall) error {
				defer c.empty()
				return tool.Undo(ctx, call)
			}
		}
		return wrapped
	}
}

type cache struct {
	lifetime time.Duration

	mu      sync.Mutex
	entries *simplelru.LRU[[sha256.Size]byte, cached]
	writes  int
}

type cached struct {
	value   synth.Value
	mark    llm.Mark
	expires time.Time
}

func (c *cache) run(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error) {
	if tool.Effect != synth.Read {
		defer c.empty()
		return tool.Run(ctx, args)
	}
	if slices.Contains(listingTools, tool.Name) || tool.Name == "load_skill" {
		return tool.Run(ctx, args) // any policy above the call has a say in each file
	}
	// Encoding a map sorts its keys, and raw values keep their digits.
	var fields map[string]json.RawMessage
	canonical := args
	if json.Unmarshal(args, &fields) == nil {
		canonical, _ = json.Marshal(fields)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", audienceOf(ctx, tool.Name), tool.Name, canonical))

	c.mu.Lock()
	entry, found := c.entries.Get(key)
	writes := c.writes
	c.mu.Unlock()
	if found && time.Now().Before(entry.expires) {
		synth.AddMark(ctx, entry.mark)
		return entry.value, nil
	}
	value, err := tool.Run(ctx, args)
	mark := synth.Info(ctx).Mark
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && writes == c.writes {
		c.entries.Add(key, cached{value, mark, time.Now().Add(c.lifetime)})
	}
	return value, err
}

// audienceOf describes all that a result may depend on, besides the call.
func audienceOf(ctx context.Context, tool string) string {
	run := synth.Info(ctx)
	audience := fmt.Sprintf("%q %q %q %q", run.Tenant, run.Caller, run.ThreadID, run.Labels)
	if run.Agent != nil {
		audience += fmt.Sprintf(" %q", run.Agent.Name)
	}
	_, judges := (&gate{ctx: ctx}).askOthers(tool, "file")
	for _, j := range judges {
		audience += fmt.Sprintf(" %q %d %q", j.root.dir, j.fallback, j.rules)
	}
	return audience
}

func (c *cache) empty() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Purge()
	c.writes++
}

// RateLimit returns middleware that lets at most the given number of calls start in each
// period, counted over all the tools that it wraps. Those calls may come in one burst. A
// further call waits, or fails at once if it would time out while waiting.
func RateLimit(calls int, period time.Duration) synth.Middleware {
	limiter := rate.NewLimiter(rate.Limit(float64(calls)/period.Seconds()), calls)
	return around(func(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error) {
		if limiter.Wait(ctx) != nil {
			return synth.Value{}, cmp.Or(ctx.Err(), fmt.Errorf("%s was not run: the limit is %d calls in %s", tool.Name, calls, period))
		}
		return tool.Run(ctx, args)
	})
}

// Retry makes up to attempts calls of a read or idempotent tool that fails. It
// waits about delay, and twice as long each time. A write is never retried,
// and nor is a [synth.Fatal] error.
func Retry(attempts int, delay time.Duration) synth.Middleware {
	return around(func(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error) {
		delays := backoff.ExponentialBackOff{
			InitialInterval: max(delay, 0), MaxInterval: max(delay, time.Minute), Multiplier: 2, RandomizationFactor: 0.125,
		}
		for attempt := 1; ; attempt++ {
			value, err := tool.Run(ctx, args)
			if err == nil || attempt >= attempts || !repeatable(tool) || synth.IsFatal(err) || errors.Is(err, synth.ErrInDoubt) {
				return value, err
			}
			select {
			case <-ctx.Done():
				return synth.Value{}, ctx.Err()
			case <-time.After(delays.NextBackOff()):
			}
		}
	})
}

func repeatable(tool synth.Tool) bool {
	return tool.Effect == synth.Read || tool.Effect == synth.Idempotent
}

// Timeout ends a call's context after limit. Listed after [Retry], it bounds each
// attempt. A write that it cuts short is in doubt.
func Timeout(limit time.Duration) synth.Middleware {
	return around(func(ctx context.Context, tool synth.Tool, args json.RawMessage) (synth.Value, error) {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		value, err := tool.Run(limited, args)
		if err == nil || limited.Err() == nil || ctx.Err() != nil {
			return value, err
		}
		err = fmt.Errorf("%s timed out after %s", tool.Name, limit)
		if !repeatable(tool) && tool.Effect != synth.Group {
			err = fmt.Errorf("%w: %w", synth.ErrInDoubt, err)
		}
		return synth.Value{}, err
	})
}
