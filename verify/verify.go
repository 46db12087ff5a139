// Package verify scores an answer against its sources and its task, and passes,
// flags, corrects or blocks it. The default checks need no model.
//
// On an agent it is one guard, and the conversation's tool results are the sources:
//
//	v := &verify.Verifier{Inline: true}
//	agent.Guards = append(agent.Guards, v.Guard())
//
// [Wrap] does the same for any Go function, and [Verifier.Verify] scores one [Case].
// Unless it is Inline, a verifier works in the background: Close it before exiting.
// After a crash, [Verifier.Recover] finds the answers of stored runs that were still queued.
package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/llm"
)

// A Case is an answer with what it can be checked against. Only Output is needed.
type Case struct {
	Input  string `json:"input"`
	Output string `json:"output"`
	// Sources are texts or JSON that the answer should rest on, and Truth is a known good answer.
	Sources []string `json:"sources,omitempty"`
	Truth   string   `json:"truth,omitempty"`
	// Instructions are what the answer's writer was told beside the input.
	Instructions string          `json:"instructions,omitempty"`
	Schema       json.RawMessage `json:"schema,omitempty"`
	// History holds the turns before this one, oldest first.
	History []Turn `json:"history,omitempty"`
	// Calls are the tool calls that led to the answer. Their results are sources too.
	// Their JSON name is the one that the verification service takes.
	Calls []synth.ToolCall `json:"steps,omitempty"`
	// EarlierCalls are those of earlier turns, oldest first. Each result is a source until its call is made again.
	EarlierCalls []synth.ToolCall `json:"earlier_steps,omitempty"`
	// Steps are the other steps that led to it.
	Steps   []Step        `json:"other_steps,omitempty"`
	Latency time.Duration `json:"latency_ns,omitempty"`
	// Name is the agent's or the function's, and RunID the run's, if there is one.
	Name  string `json:"name,omitempty"`
	RunID string `json:"run_id,omitempty"`
}

// A Turn is an earlier question with its answer.
type Turn struct {
	Input  string `json:"input"`
	Output string `json:"output"`
}

// A Step is something other than a tool call that a wrapped function did. See [AddStep].
type Step struct {
	// Kind is any word, such as "retrieval". The output of a step is a source, unless its kind is "model" or "llm".
	Kind    string        `json:"kind"`
	Name    string        `json:"name"`
	Input   string        `json:"input,omitempty"`
	Output  string        `json:"output,omitempty"`
	Latency time.Duration `json:"latency_ns,omitempty"`
}

func (s Step) isModel() bool { return s.Kind == "model" || s.Kind == "llm" }

// A Verifier checks answers. The zero value runs [DefaultChecks] in the background,
// without correction. It is safe for concurrent use; do not change or copy it once in use.
type Verifier struct {
	// Checks replaces [DefaultChecks].
	Checks []Check
	// Judge decides the claims that a [Support] check cannot, unless that check has a judge of its own.
	// [Self] is the agent's own model.
	Judge llm.Model
	// Backend, if set, scores cases in place of Checks.
	Backend    Backend
	Thresholds Thresholds

	// Inline holds each answer back until its verdict, and so can block it.
	Inline bool
	// Timeout limits one verification. The default is 2 s, or 12 s with correction, or a minute
	// with a Judge.
	Timeout time.Duration
	// BlockUnverified blocks an answer that could not be verified. Otherwise it is flagged.
	BlockUnverified bool

	// Correct has a model mend an answer that does not pass. It implies Inline.
	Correct bool
	// Model writes the corrections. On an agent it is the agent's own by default.
	Model llm.Model
	// MaxAttempts limits the attempts to correct one answer. The default is 3.
	MaxAttempts int
	// Transparent puts the original answer and the attempts in the verdict.
	Transparent bool

	// Window is how many earlier turns the checks see. The default is 10.
	Window int
	// MaxQueue is how many answers may wait for verification in the background. Further answers
	// are dropped. The default is 10,000.
	MaxQueue int
	// BatchSize and BatchInterval say when waiting answers are verified. By default that is once
	// there are 50, or after 1 s.
	BatchSize     int
	BatchInterval time.Duration
	// OnVerdict is given every verdict on an agent or a wrapped function.
	OnVerdict func(Case, *Verdict)
	// Logger is warned of flags, blocks and drops. Nil means [slog.Default].
	Logger *slog.Logger

	queue queue
}

// A Backend scores cases elsewhere, such as on a verification service.
type Backend interface {
	// Score returns each case's findings, in order. It is given one case inline,
	// and a batch in the background. The verifier decides and corrects.
	Score(ctx context.Context, cases []Case) ([][]Finding, error)
}

// Validate reports a setting that cannot work.
func (v *Verifier) Validate() error {
	t := v.Thresholds.withDefaults()
	switch {
	case !t.inOrder():
		return fault.New(fault.Config, "verify", "Keep block ≤ flag ≤ pass ≤ 1.",
			"the thresholds are pass %v, flag %v and block %v", t.Pass, t.Flag, t.Block)
	case v.Timeout < 0 || v.MaxAttempts < 0 || v.Window < 0 || v.MaxQueue < 0 || v.BatchSize < 0 || v.BatchInterval < 0:
		return fault.New(fault.Config, "verify", "Give a positive one, or leave it out.",
			"a timeout, window, queue size, batch size, interval or number of attempts is negative")
	case slices.ContainsFunc(v.Checks, func(c Check) bool { return c.Name == "" || c.Run == nil }):
		return fault.New(fault.Config, "verify", "Give it both.", "a check has no name or no Run function")
	}
	return nil
}

func (v *Verifier) inline() bool { return v.Inline || v.Correct }

func (v *Verifier) timeout() time.Duration {
	if v.Judge != nil {
		return cmp.Or(v.Timeout, time.Minute)
	}
	if v.Correct {
		return cmp.Or(v.Timeout, 12*time.Second)
	}
	return cmp.Or(v.Timeout, 2*time.Second)
}

func (v *Verifier) window(turns []Turn) []Turn {
	return turns[max(0, len(turns)-cmp.Or(max(0, v.Window), 10)):]
}

// Verify scores one case now, whatever the mode, and corrects nothing. If the
// verifier itself fails, the verdict is unverified.
func (v *Verifier) Verify(ctx context.Context, c Case) *Verdict {
	ctx, cancel := context.WithTimeout(ctx, v.timeout())
	defer cancel()
	return v.score(ctx, c)
}

// VerifyAndCorrect scores one case now. If the answer does not pass, and the verifier has
// Correct and a Model, it also tries to correct the answer. It returns the final answer with
// that answer's verdict.
func (v *Verifier) VerifyAndCorrect(ctx context.Context, c Case) (string, *Verdict) {
	if !v.Correct || v.Model == nil || v.Validate() != nil {
		return c.Output, v.Verify(ctx, c)
	}
	return v.settle(ctx, c, corrector{model: v.Model, schema: c.Schema, fits: func(string) error { return nil }})
}

func (v *Verifier) score(ctx context.Context, c Case) *Verdict {
	start := time.Now()
	c.History = v.window(c.History)
	var verdict *Verdict
	switch err := v.Validate(); {
	case err != nil:
		verdict = v.decide([]Finding{{Check: "verifier", Error: err.Error()}})
	case v.Backend != nil:
		verdict = v.scoreRemotely(ctx, []Case{c})[0]
	default:
		verdict = v.decide(v.runChecks(ctx, c))
	}
	verdict.Latency = time.Since(start)
	return verdict
}

func (v *Verifier) scoreRemotely(ctx context.Context, cases []Case) []*Verdict {
	findings, err := bounded(ctx, func() ([][]Finding, error) { return v.Backend.Score(ctx, cases) })
	if err == nil && len(findings) != len(cases) {
		err = fmt.Errorf("it scored %d of %d cases", len(findings), len(cases))
	}
	verdicts := make([]*Verdict, len(cases))
	for i := range verdicts {
		if err != nil {
			verdicts[i] = v.decide([]Finding{{Check: "backend", Error: err.Error()}})
		} else {
			verdicts[i] = v.decide(findings[i])
		}
	}
	return verdicts
}

func (v *Verifier) runChecks(ctx context.Context, c Case) []Finding {
	checks := v.Checks
	if len(checks) == 0 {
		checks = DefaultChecks()
	}
	ctx = context.WithValue(ctx, verifierJudge{}, v.Judge)
	findings := make([]Finding, len(checks))
	var wg sync.WaitGroup
	for i, check := range checks {
		wg.Go(func() {
			named := withStepName(ctx, fmt.Sprintf("%d-%s", i+1, check.Name))
			finding, err := bounded(ctx, func() (Finding, error) { return check.Run(named, c) })
			if err != nil {
				finding = Finding{Error: err.Error()}
			}
			finding.Check = check.Name
			findings[i] = finding
		})
	}
	wg.Wait()
	return findings
}

// bounded calls fn, but neither waits for it past the end of ctx nor lets it panic.
func bounded[T any](ctx context.Context, fn func() (T, error)) (none T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var out outcome
		defer func() {
			if value := recover(); value != nil {
				out.err = fmt.Errorf("panic: %v", value)
			}
			done <- out
		}()
		out.value, out.err = fn()
	}()
	select {
	case out := <-done:
		if out.err == nil || ctx.Err() == nil {
			return out.value, out.err
		}
	case <-ctx.Done():
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return none, errors.New("timed out")
	}
	return none, ctx.Err()
}

// report tells the log and the callback. The log gets no text of the answer.
func (v *Verifier) report(ctx context.Context, c Case, verdict *Verdict) {
	if verdict.Action != Pass {
		v.logger().WarnContext(ctx, verdict.Error(), "name", c.Name, "run", c.RunID, "severe", verdict.Severe)
	}
	if v.OnVerdict != nil {
		v.OnVerdict(c, verdict)
	}
}

func (v *Verifier) logger() *slog.Logger { return cmp.Or(v.Logger, slog.Default()) }
