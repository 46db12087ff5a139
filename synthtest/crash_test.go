package synthtest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

// A sample is the code of a runner, in a new process.
type sample func(w *synthtest.World) synth.Runner

func function(body func(ctx context.Context, w *synthtest.World) (string, error)) sample {
	return func(w *synthtest.World) synth.Runner {
		return synth.Func("sample", func(ctx context.Context, _ string) (string, error) { return body(ctx, w) })
	}
}

// write is a step that has one effect.
func write(ctx context.Context, w *synthtest.World, what string, opts ...synth.StepOption) error {
	_, err := synth.Step(ctx, what, func(ctx context.Context) (bool, error) { return true, w.Do(ctx, what) }, opts...)
	return err
}

// agentWith is an agent that calls one tool twice, and then repeats its last result.
func agentWith(effect synth.Effect, newTool func(w *synthtest.World) func(context.Context) (string, error)) sample {
	return func(w *synthtest.World) synth.Runner {
		run := newTool(w)
		tool := synth.NewTool("act", "Acts.", func(ctx context.Context, _ map[string]int) (string, error) { return run(ctx) }, effect)
		return &synth.Agent{Tools: []synth.Tool{tool}, Model: synthtest.Func(func(_ context.Context, req *llm.Request) synthtest.Reply {
			if len(req.Messages) < 5 {
				return synthtest.Call("act", map[string]int{"n": len(req.Messages)})
			}
			return synthtest.Say(req.Messages[4].Parts[0].Text)
		})}
	}
}

func tool(effect synth.Effect, run func(ctx context.Context, w *synthtest.World) error) sample {
	return agentWith(effect, func(w *synthtest.World) func(context.Context) (string, error) {
		return func(ctx context.Context) (string, error) { return "done", run(ctx, w) }
	})
}

var plantedFaults = map[synthtest.FaultKind]map[string]sample{
	synthtest.RepeatedEffect: {
		"an effect between steps": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			return "", errors.Join(w.Do(ctx, "mail"), write(ctx, w, "pay"))
		}),
		"an effect after the last step": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			if err := write(ctx, w, "pay"); err != nil {
				return "", err
			}
			return "", w.Do(ctx, "mail")
		}),
		"a write step marked as a read": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			return "", write(ctx, w, "pay", synth.Read)
		}),
		"a write tool marked as a read": tool(synth.Read, func(ctx context.Context, w *synthtest.World) error { return w.Do(ctx, "pay") }),
		"an effect in a group":          tool(synth.Group, func(ctx context.Context, w *synthtest.World) error { return w.Do(ctx, "pay") }),
		"idempotent without a key":      tool(synth.Idempotent, func(ctx context.Context, w *synthtest.World) error { return w.Do(ctx, "pay") }),
		"idempotent with a new key":     tool(synth.Idempotent, func(ctx context.Context, w *synthtest.World) error { return w.DoOnce(ctx, rand.Text(), "pay") }),
		"a key that holds the attempt": tool(synth.Idempotent, func(ctx context.Context, w *synthtest.World) error {
			return w.DoOnce(ctx, fmt.Sprint(synth.Info(ctx).IdempotencyKey, synth.Info(ctx).Attempt), "pay")
		}),
		"an effect in Setup": func(w *synthtest.World) synth.Runner {
			return &synth.Agent{Model: synthtest.Script(), Setup: func(ctx context.Context) (context.Context, error) { return ctx, w.Do(ctx, "open a ticket") }}
		},
		"an effect in a hook": func(w *synthtest.World) synth.Runner {
			return &synth.Agent{Model: synthtest.Script(), Hooks: synth.Hooks{TurnStart: func(ctx context.Context, _ int) { _ = w.Do(ctx, "bill a turn") }}}
		},
	},
	synthtest.LostEffect: {
		"two effects in one write": tool(synth.Write, func(ctx context.Context, w *synthtest.World) error {
			return errors.Join(w.Do(ctx, "debit"), w.Do(ctx, "credit"))
		}),
		"a flag that a step sets": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			paid := false
			_, err := synth.Step(ctx, "pay", func(ctx context.Context) (bool, error) { paid = true; return true, w.Do(ctx, "pay") })
			if err != nil || !paid {
				return "", err
			}
			return "", write(ctx, w, "ship")
		}),
		"a check of the world between steps": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			seen := synthtest.State[bool](w)
			if *seen {
				return "", nil
			}
			*seen = true
			return "", write(ctx, w, "pay")
		}),
	},
	synthtest.DifferentResult: {
		"a count that a tool keeps": agentWith(synth.Read, func(*synthtest.World) func(context.Context) (string, error) {
			count := 0
			return func(context.Context) (string, error) { count++; return fmt.Sprint(count), nil }
		}),
		"a sum that steps add to": function(func(ctx context.Context, _ *synthtest.World) (string, error) {
			sum := 0
			for _, name := range []string{"a", "b"} {
				if _, err := synth.Step(ctx, name, func(context.Context) (int, error) { sum++; return 0, nil }, synth.Read); err != nil {
					return "", err
				}
			}
			return fmt.Sprint(sum), nil
		}),
	},
	synthtest.NotDeterministic: {
		"a random step name": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			_, err := synth.Step(ctx, rand.Text(), func(ctx context.Context) (bool, error) { return true, w.Do(ctx, "pay") })
			return "", err
		}),
		"the time in a step's input": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			return "", write(ctx, w, "pay", synth.StepSpec{Input: time.Now()})
		}),
		"a branch on the clock": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			if err := write(ctx, w, "pay"); err != nil || time.Now().UTC().Hour() < 9 {
				return "", err
			}
			return "", write(ctx, w, "call")
		}),
		"a random id in the result": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			return rand.Text(), write(ctx, w, "pay")
		}),
		"a map's order": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			var names []string
			for name := range map[string]bool{"a": true, "b": true, "c": true, "d": true, "e": true, "f": true, "g": true, "h": true} {
				names = append(names, name)
			}
			return "", write(ctx, w, "pay", synth.StepSpec{Input: names})
		}),
	},
}

func TestACrashTestFindsPlantedFaults(t *testing.T) {
	planted := 0
	for kind, samples := range plantedFaults {
		for name, runner := range samples {
			planted++
			t.Run(name, func(t *testing.T) {
				found := synthtest.Crash{Runner: runner, Input: "go"}.Find(t)
				if !slices.ContainsFunc(found, func(f synthtest.Fault) bool { return f.Kind == kind }) {
					t.Errorf("want %q, found %v", kind, found)
				}
			})
		}
	}
	if planted != 20 {
		t.Errorf("%d faults were planted", planted)
	}
}

func TestACrashTestPassesSoundCode(t *testing.T) {
	for name, runner := range map[string]sample{
		"a write": tool(synth.Write, func(ctx context.Context, w *synthtest.World) error { return w.Do(ctx, "pay") }),
		"a key": tool(synth.Idempotent, func(ctx context.Context, w *synthtest.World) error {
			return w.DoOnce(ctx, synth.Info(ctx).IdempotencyKey, "pay")
		}),
		"chance and time in steps": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			id, err := synth.Step(ctx, "id", func(context.Context) (string, error) { return fmt.Sprint(rand.Text(), time.Now().Unix()), nil }, synth.Read)
			if err != nil {
				return "", err
			}
			return synth.Step(ctx, "pay", func(ctx context.Context) (string, error) { return id, w.Do(ctx, "pay "+id) }, synth.StepSpec{Input: id})
		}),
		"goroutines, a person, a signal and a sleep": function(func(ctx context.Context, w *synthtest.World) (string, error) {
			var running sync.WaitGroup
			failures := make([]error, 3)
			for i := range failures {
				running.Go(func() { failures[i] = write(ctx, w, fmt.Sprint("pay ", i)) })
			}
			running.Wait()
			if err := errors.Join(failures...); err != nil {
				return "", err
			}
			if _, err := synth.Ask[bool](ctx, "ship", "Ship it?"); err != nil {
				return "", err
			}
			parcel, err := synth.Await[string](ctx, "parcel", 0)
			if err != nil {
				return "", err
			}
			return strings.ToUpper(parcel), synth.Sleep(ctx, "rest", time.Hour)
		}),
		"a separate run, and an undo": func(w *synthtest.World) synth.Runner {
			child := tool(synth.Write, func(ctx context.Context, w *synthtest.World) error { return w.Do(ctx, "book") })(w)
			outer := synth.Func("outer", func(ctx context.Context, _ string) (string, error) {
				if _, err := synth.Run(ctx, child, "go", synth.WithRunID("child")); err != nil {
					return "", err
				}
				if err := write(ctx, w, "pay", synth.Undo(func(ctx context.Context, _ bool) error { return w.Do(ctx, "refund") })); err != nil {
					return "", err
				}
				return "", errors.New("no stock")
			})
			outer.UndoOnFailure = true
			return outer
		},
	} {
		t.Run(name, func(t *testing.T) {
			synthtest.Crash{Runner: runner, Input: "go", Options: []synth.Option{synth.WithThread("t")}, Signals: []synth.Signal{{Name: "parcel", Value: "here"}}}.Test(t)
		})
	}
}
