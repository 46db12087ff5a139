package synth

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
)

// A RetryPolicy is a [StepOption] that tries a step again after it fails. Each try is a
// step, and each delay is a [Sleep], so a crash does not reset the count or the delay.
// All tries have the same idempotency key. A write that is in doubt is not tried again.
type RetryPolicy struct {
	// Tries is the most times that the step runs, including the first.
	Tries int
	// Delay is the wait before the second try. It doubles for each further try. The default is 1
	// second.
	Delay time.Duration
	// MaxDelay is the longest wait between tries. The default is 1 hour.
	MaxDelay time.Duration
	// If, when set, reports whether an error should be retried. A [Fatal] error is never retried.
	If func(error) bool
}

func (p RetryPolicy) applyTo(spec *StepSpec) { spec.Retry = p }

// retrySuffix follows the key of a step in the keys of its further tries.
const retrySuffix = "~try-"

// firstTry returns the key of the first try at the step with this key.
func firstTry(key string) string {
	if first, number, ok := strings.Cut(key[len(record.Dir(key)):], retrySuffix); ok && strings.Trim(number, "0123456789") == "" {
		return record.Dir(key) + first
	}
	return key
}

// executeWithRetries executes a step, and then further tries as its policy allows.
func (s *scope) executeWithRetries(ctx context.Context, plan *engine.Plan, p *RetryPolicy, body func(*scope) (*record.End, error)) (engine.Outcome, error) {
	out, err := s.execute(ctx, plan, body)
	delay, longest := cmp.Or(p.Delay, time.Second), cmp.Or(p.MaxDelay, time.Hour)
	for try := 2; out.End.Failed(); try++ {
		next := *plan
		next.Key = plan.Key + retrySuffix + strconv.Itoa(try)
		delayKey := plan.Key + "~delay-" + strconv.Itoa(try)
		// A try that is recorded stands, even if the policy has changed since.
		wanted := try <= p.Tries && !out.End.Facts.Fatal && (p.If == nil || p.If(err))
		if !wanted && !s.run.expects(next.Key) {
			break
		}
		wait := &record.Wait{Until: time.Now().Add(min(delay, longest)).UTC()}
		if _, _, err := s.wait(ctx, delayKey, &record.Start{Kind: KindSleep, Effect: record.Group, Wait: wait}); err != nil {
			return engine.Outcome{}, err
		}
		delay = min(2*delay, longest)
		out, err = s.execute(ctx, &next, body)
	}
	return out, err
}

// Patched lets new code add or change a step without disturbing runs that had already
// passed this point. It reports false for those runs, and true for all others. The answer
// is recorded under the name, so it never changes. Outside a run it reports true.
//
//	if synth.Patched(ctx, "fraud-check") {
//		// the new step
//	}
//
// Once no unfinished run is older than the change, the condition can be removed.
func Patched(ctx context.Context, name string) bool {
	s := scopeOf(ctx)
	if s == nil {
		return true
	}
	key := s.Key(name + "~patch")
	if recorded := s.run.Lookup(key); recorded.End.Succeeded() {
		s.Revisit(recorded.Step)
		return *record.OutputAs[bool](recorded.End)
	}
	applies := !s.HasUnreached()
	if s.run.recording != nil {
		applies = s.run.recording.Has(key) && string(s.run.recording.Tree.Step(key).ShownOutput()) == "true"
		if !applies {
			return false
		}
	}
	// If the step cannot be recorded now, the next pass comes to the same answer.
	_, _ = s.execute(context.WithoutCancel(ctx), &engine.Plan{Key: key, Start: record.Start{Kind: "patch", Name: name, Effect: record.Group}},
		func(*scope) (*record.End, error) {
			return &record.End{Output: strictjson.Must(applies)}, nil
		})
	return applies
}
