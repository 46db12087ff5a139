package flow_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
)

// A world is what the nodes of a random graph act on.
type world struct {
	mu     sync.Mutex
	random *rand.Rand
	writes map[string]int
}

func (w *world) dawdle() {
	w.mu.Lock()
	nap := time.Duration(w.random.IntN(100)) * time.Millisecond
	w.mu.Unlock()
	time.Sleep(nap)
}

func fingerprint(b *board) uint32 { return crc32.ChecksumIEEE(fmt.Append(nil, *b)) }

// randomGraph has branches, joins, loops (some with two ways in) and pauses. Each
// node logs all that it can see, so any difference in order or merging shows at the end.
func randomGraph(seed uint64, w *world) *flow.Graph[board] {
	random, g := rand.New(rand.NewPCG(seed, 6)), new(flow.Graph[board])
	size := 3 + random.IntN(8)
	name := func(i int) string { return fmt.Sprint("n", i) }
	g.Merge = func(merged *board, branches []board) error {
		merged.Note, merged.Plain = fmt.Sprint("merged ", len(branches)), branches[0].Plain
		return nil
	}
	for i := range size {
		writesNote := random.IntN(3) == 0
		g.Node(name(i), func(ctx context.Context, b *board) error {
			w.dawdle()
			_, err := synth.Step(ctx, "write", func(ctx context.Context) (bool, error) {
				w.mu.Lock()
				w.writes[synth.Info(ctx).Step]++
				w.mu.Unlock()
				w.dawdle()
				return true, ctx.Err()
			})
			b.Log, b.Spent = append(b.Log, fmt.Sprint(name(i), ":", fingerprint(b))), b.Spent+1
			if writesNote {
				b.Note, b.Plain = b.Note+name(i), append(b.Plain, name(i))
			}
			return err
		})
		if i > 0 {
			g.Edge(name(random.IntN(i)), name(i))
		}
		if later := size - i - 1; later > 0 && random.IntN(2) == 0 {
			g.Edge(name(i), name(i+1+random.IntN(later)))
		} else if later > 0 && random.IntN(2) == 0 {
			g.EdgeIf(name(i), name(i+1+random.IntN(later)), func(b *board) bool { return fingerprint(b)%2 == 0 })
		}
		if random.IntN(4) == 0 {
			g.EdgeIf(name(i), name(random.IntN(i+1)), func(b *board) bool { return b.Spent < 8 })
		}
		g.Else(name(i), flow.End)
		switch random.IntN(10) {
		case 0:
			g.PauseBefore = append(g.PauseBefore, name(i))
		case 1:
			g.PauseAfter = append(g.PauseAfter, name(i))
		}
	}
	return g
}

// finish runs a graph to its end. With chaos it is interrupted at random steps, and
// each pause is answered alone in a later run; without, all are answered on the spot.
func finish(t *testing.T, seed uint64, chaos bool) string {
	w := &world{random: rand.New(rand.NewPCG(seed, uint64(len(fmt.Sprint(chaos))))), writes: map[string]int{}}
	g, opts, random := randomGraph(seed, w), inStore(), rand.New(rand.NewPCG(seed, 7))
	decide := func(_ context.Context, item synth.Pending) (synth.Answer, error) {
		if item.Kind == "in_doubt" {
			return synth.Answer{ID: item.ID, Action: synth.Settle, Value: true}, nil
		}
		return synth.Answer{ID: item.ID, Action: synth.Approve}, nil
	}
	if !chaos {
		opts = append(opts, synth.WithApprover(decide))
	}
	var answers []synth.Answer
	for range 5000 {
		ctx, interrupt := context.WithCancel(t.Context())
		left := 1 + random.IntN(60)
		res, err := synth.Run(ctx, g, "topic", append(opts, synth.WithAnswers(answers...), synth.WithObserver(func(context.Context, synth.Event) {
			if left--; chaos && left == 0 {
				interrupt()
			}
		}))...)
		interrupt()
		for step, count := range w.writes {
			if count > 1 {
				t.Fatalf("seed %d: %s was written %d times", seed, step, count)
			}
		}
		switch answers = nil; {
		case err == nil:
			return fmt.Sprint(len(w.writes) > 0, string(res.Output))
		case errors.Is(err, synth.ErrPaused):
			answer, _ := decide(ctx, res.Pending[random.IntN(len(res.Pending))])
			answers = []synth.Answer{answer}
		case !errors.Is(err, synth.ErrInterrupted):
			t.Fatalf("seed %d: %v\n%s", seed, err, g.Mermaid())
		}
	}
	t.Fatalf("seed %d: the run does not finish", seed)
	return ""
}

func TestRandomGraphsEndTheSameHoweverTheyAreInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for seed := range uint64(150) {
			if want, got := finish(t, seed, false), finish(t, seed, true); got != want {
				t.Fatalf("seed %d:\n%s\nuninterrupted %s\ninterrupted   %s", seed, randomGraph(seed, nil).Mermaid(), want, got)
			}
		}
	})
}
