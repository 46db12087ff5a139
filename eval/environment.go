package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// An Environment rewards actions. An episode shows its records one after another, in
// an order that the seed decides, and takes one action for each.
type Environment[R any] struct {
	Name    string
	Records []R
	// Observe returns what the agent is shown of a record: the whole of it, if nil.
	Observe func(R) any
	// Reward scores an action, and says whether it terminates the episode.
	Reward func(ctx context.Context, record R, action string) (reward float64, terminated bool, err error)
	// MaxSteps, if positive, truncates an episode.
	MaxSteps int
}

// A Transition is one step of an episode.
type Transition struct {
	// Record is an index of the environment's Records.
	Record int     `json:"record"`
	Action string  `json:"action"`
	Reward float64 `json:"reward"`
	// Terminated means that the reward function said so or the records ran out, and
	// Truncated that MaxSteps cut the episode short.
	Terminated bool `json:"terminated,omitempty"`
	Truncated  bool `json:"truncated,omitempty"`
}

// A Summary is an episode so far. It is the output of an episode's run.
type Summary struct {
	Seed       uint64       `json:"seed"`
	Total      float64      `json:"total_reward"`
	Mean       float64      `json:"mean_reward"`
	Terminated bool         `json:"terminated"`
	Truncated  bool         `json:"truncated"`
	History    []Transition `json:"history"`
}

// Over reports whether the episode has ended.
func (s *Summary) Over() bool { return s.Terminated || s.Truncated }

// An Episode is one pass through an environment. It is not safe for concurrent use.
type Episode[R any] struct {
	Summary
	env   *Environment[R]
	order []int
}

// Reset begins an episode. The same seed gives the same order.
func (e *Environment[R]) Reset(seed uint64) *Episode[R] {
	return &Episode[R]{
		Summary: Summary{Seed: seed, Terminated: len(e.Records) == 0},
		env:     e, order: rand.New(rand.NewPCG(seed, 0)).Perm(len(e.Records)),
	}
}

// Observation returns what is to be acted on next, or nil once the episode is over.
func (ep *Episode[R]) Observation() any {
	if ep.Over() {
		return nil
	}
	record := ep.env.Records[ep.order[len(ep.History)]]
	if ep.env.Observe == nil {
		return record
	}
	return ep.env.Observe(record)
}

// Step takes an action on the present observation.
func (ep *Episode[R]) Step(ctx context.Context, action string) (Transition, error) {
	t, err := ep.judge(ctx, action)
	if err == nil {
		ep.add(t)
	}
	return t, err
}

func (ep *Episode[R]) judge(ctx context.Context, action string) (t Transition, err error) {
	if ep.Over() || ep.env.Reward == nil {
		return t, fault.New(fault.Config, "eval", "Reset an environment that has a Reward function.",
			"the episode is over, or cannot be rewarded")
	}
	steps := len(ep.History) + 1
	t = Transition{Record: ep.order[steps-1], Action: action}
	if t.Reward, t.Terminated, err = ep.env.Reward(ctx, ep.env.Records[t.Record], action); math.IsNaN(t.Reward) || math.IsInf(t.Reward, 0) {
		err = errors.Join(err, fmt.Errorf("the reward %v is not a finite number", t.Reward))
	}
	t.Terminated = t.Terminated || steps == len(ep.order)
	t.Truncated = !t.Terminated && steps == ep.env.MaxSteps
	return t, err
}

func (ep *Episode[R]) add(t Transition) {
	ep.History, ep.Total, ep.Terminated, ep.Truncated = append(ep.History, t), ep.Total+t.Reward, t.Terminated, t.Truncated
	ep.Mean = ep.Total / float64(len(ep.History))
}

func (e *Environment[R]) name() string { return cmp.Or(e.Name, "episode") }

// Runner returns a runner whose input is a seed, and which plays that episode with
// policy's answers as the actions. So an episode is stored, resumed, traced and
// evaluated as any run is. Its output is a [Summary].
func (e *Environment[R]) Runner(policy synth.Runner) synth.Runner {
	return synth.Func(e.name(), func(ctx context.Context, seed uint64) (Summary, error) {
		ep := e.Reset(seed)
		for !ep.Over() {
			number := strconv.Itoa(len(ep.History) + 1)
			res, err := synth.Run(ctx, policy, ep.Observation(), synth.WithName("action-"+number))
			if err != nil {
				return Summary{}, err
			}
			t, err := synth.Step(ctx, "reward-"+number, func(ctx context.Context) (Transition, error) { return ep.judge(ctx, res.Text) }, synth.Read)
			if err != nil {
				return Summary{}, err
			}
			ep.add(t)
		}
		return ep.Summary, nil
	})
}

// Save stores an episode that was played by hand as a run, given [synth.WithStore].
func (ep *Episode[R]) Save(ctx context.Context, opts ...synth.Option) (*synth.Result, error) {
	played := synth.Func(ep.env.name(), func(context.Context, uint64) (Summary, error) { return ep.Summary, nil })
	return played.Run(ctx, ep.Seed, opts...)
}

// Replay takes a stored episode's actions again, under the present records and reward function.
func (e *Environment[R]) Replay(ctx context.Context, episode *synth.Result) (*Episode[R], error) {
	stored, err := summaryOf(episode)
	if err != nil {
		return nil, err
	}
	ep := e.Reset(stored.Seed)
	for i := 0; i < len(stored.History) && !ep.Over(); i++ {
		if ep.order[i] != stored.History[i].Record {
			return nil, fault.New(synth.ErrDiverged, "eval", "Replay it on the records that it had.",
				"the number of records has changed since the episode")
		}
		if _, err := ep.Step(ctx, stored.History[i].Action); err != nil {
			return nil, err
		}
	}
	return ep, nil
}

func summaryOf(res *synth.Result) (s Summary, _ error) {
	if !json.Valid(res.Output) || strictjson.Unmarshal(res.Output, &s) != nil {
		return s, fault.New(fault.Config, "eval", "Pass the Result of a finished episode.", "run %q is not an episode", res.RunID)
	}
	return s, nil
}

// MeanReward scores the run of an episode by its mean reward, which must lie between 0 and 1.
func MeanReward(least float64) Scorer {
	return Scorer{Name: "mean_reward", Min: least, Score: func(_ context.Context, _ Case, res *synth.Result) (float64, error) {
		s, err := summaryOf(res)
		return s.Mean, err
	}}
}
