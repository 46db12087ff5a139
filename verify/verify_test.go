package verify_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
	"github.com/synth/synth/verify"
)

var quiet = slog.New(slog.DiscardHandler)

func scoring(score float64) verify.Check {
	return verify.Check{Name: "fixed", Run: func(context.Context, verify.Case) (verify.Finding, error) { return verify.Finding{Score: score}, nil }}
}

func TestDecisionsAtTheDefaultsAndNoAveraging(t *testing.T) {
	for score, want := range map[float64]string{1: "pass false", 0.8: "pass false", 0.79: "flag false", 0.5: "flag false", 0.49: "flag true", 0.3: "flag true", 0.29: "block false"} {
		v := &verify.Verifier{Checks: append(slices.Repeat([]verify.Check{scoring(1)}, 20), scoring(score))}
		if got := v.Verify(t.Context(), verify.Case{}); fmt.Sprint(got.Action, " ", got.Severe) != want || *got.Confidence != score {
			t.Errorf("%v: got %+v", score, got)
		}
	}
	for thresholds, want := range map[verify.Thresholds]verify.Action{{Pass: 0.1}: verify.Pass, {Block: -1}: verify.Flag, {Block: 0.9}: verify.Block} {
		v := &verify.Verifier{Checks: []verify.Check{scoring(0.2)}, Thresholds: thresholds}
		if got := v.Verify(t.Context(), verify.Case{}); got.Action != want || got.Unverified {
			t.Errorf("%+v: got %+v", thresholds, got)
		}
	}
	if err := (&verify.Verifier{Thresholds: verify.Thresholds{Pass: 80}}).Validate(); !errors.Is(err, synth.ErrConfig) {
		t.Errorf("got %v", err)
	}
}

func TestChecksWithNothingToGoOnAreSkippedNotPassed(t *testing.T) {
	got := new(verify.Verifier).Verify(t.Context(), verify.Case{Output: "Hello there."})
	data, _ := json.Marshal(got)
	if !got.Unverified || got.Action != verify.Flag || strings.Count(string(data), `"score":null`) != 6 || !strings.HasPrefix(string(data), `{"confidence":null`) {
		t.Errorf("got %s", data)
	}
}

func TestChecksWithoutAModel(t *testing.T) {
	call := func(args, result string) synth.ToolCall {
		return synth.ToolCall{Name: "poll", Args: []byte(args), Result: result}
	}
	const schema = `{"type": "object", "required": ["id"]}`
	noRefunds := verify.Rule("refunds", func(c verify.Case) error {
		if strings.Contains(c.Output, "refund") {
			return errors.New("it promises a refund")
		}
		return nil
	})
	for _, c := range []struct {
		check     verify.Check
		good, bad verify.Case
		problem   string
	}{
		{verify.Schema([]byte(schema)), verify.Case{Output: `{"id": 1}`}, verify.Case{Output: `{}`}, "id"},
		{verify.Schema(nil), verify.Case{Output: `{"id": 1}`, Schema: []byte(schema)}, verify.Case{Output: `id`, Schema: []byte(schema)}, "not JSON"},
		{
			verify.Support(nil), verify.Case{Input: "Capital of France?", Output: "The capital of France is Paris.", Truth: "Paris"},
			verify.Case{Input: "Capital of France?", Output: "The capital of France is Lyon.", Truth: "Paris"}, "Lyon",
		},
		{
			verify.Drift(nil), verify.Case{Input: "How do I reset my password?", Output: "Open Settings and choose Reset."},
			verify.Case{Input: "How do I reset my password?", Output: "Bake the dough with fresh yeast in a hot oven."}, "topic",
		},
		{
			verify.Contradiction(nil), verify.Case{Output: "The fee is $5.", History: []verify.Turn{{Output: "The fee is $5."}}},
			verify.Case{Output: "The fee is $9.", History: []verify.Turn{{Output: "The fee is $5."}}}, "has 5, not 9",
		},
		{
			verify.Loops(), verify.Case{Calls: []synth.ToolCall{call(`{}`, "1%"), call(`{}`, "50%"), call(`{}`, "99%")}},
			verify.Case{Calls: slices.Repeat([]synth.ToolCall{call(`{"a":1,"b":2}`, "x"), call(`{}`, "y"), call(`{"b":2, "a":1}`, "x")}, 2)}, "4 times",
		},
		{noRefunds, verify.Case{Output: "Hello."}, verify.Case{Output: "A refund!"}, "promises"},
	} {
		v := &verify.Verifier{Checks: []verify.Check{c.check}}
		good, bad := v.Verify(t.Context(), c.good), v.Verify(t.Context(), c.bad)
		if good.Action != verify.Pass || bad.Action == verify.Pass || !strings.Contains(fmt.Sprint(bad.Findings[0].Problems), c.problem) {
			t.Errorf("%s: good %+v, bad %+v", c.check.Name, good.Findings, bad.Findings)
		}
	}
}

func TestJudgedChecks(t *testing.T) {
	c := verify.Case{Input: "the task", Output: "the answer", Sources: []string{"the source"}, History: []verify.Turn{{Output: "said before"}}}
	judge := synthtest.Script(synthtest.Say(`{"problems": ["made up"], "score": 0.1}`))
	for shown, check := range map[string]verify.Check{
		"the source": verify.Judged("sourced", judge, "It is sourced."), "the task": verify.Drift(judge), "said before": verify.Contradiction(judge), "the answer": verify.Judged("tone", judge, "It is polite."),
	} {
		got := (&verify.Verifier{Checks: []verify.Check{check}}).Verify(t.Context(), c)
		if got.Action != verify.Block || got.Findings[0].Problems[0] != "made up" || !strings.Contains(judge.LastRequest().Messages[0].Text(), shown) {
			t.Errorf("%s: got %+v", check.Name, got)
		}
	}
}

func TestAVerifierThatFailsSaysUnverified(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, check := range map[string]verify.Check{
			"slow": {Name: "slow", Run: func(context.Context, verify.Case) (verify.Finding, error) {
				time.Sleep(3 * time.Second)
				return verify.Finding{Score: 1}, nil
			}},
			"panics":    verify.Rule("panics", nil),
			"NaN":       scoring(math.NaN()),
			"down":      verify.Drift(synthtest.Script(synthtest.Fail(llm.ErrAuth))),
			"rambles":   verify.Drift(synthtest.Script(synthtest.Say("Looks fine to me."))),
			"too large": verify.Support(nil),
		} {
			for _, c := range []struct {
				other  float64
				strict bool
				want   verify.Action
			}{{1, false, verify.Flag}, {1, true, verify.Block}, {0, false, verify.Block}} {
				v := &verify.Verifier{Checks: []verify.Check{check, scoring(c.other)}, BlockUnverified: c.strict}
				got := v.Verify(t.Context(), verify.Case{Input: "z", Output: strings.Repeat("x", 1<<20+1), Truth: "y"})
				if !got.Unverified || got.Action != c.want || got.Findings[0].Error == "" || got.Latency > 2*time.Second {
					t.Errorf("%s, %+v: got %+v", name, c, got)
				}
			}
		}
		time.Sleep(time.Minute) // for the checks that were abandoned
	})
}

func BenchmarkVerifyWithoutAModel(b *testing.B) {
	data, err := os.ReadFile(filepath.Join(testenv.GoSource(b), "testdata", "Isaac.Newton-Opticks.txt"))
	if err != nil {
		b.Skip(err)
	}
	prose := strings.Join(strings.Fields(string(data)), " ")[50_000:]
	var records []string
	for i := 0; len(records) < 20_000/125; i++ {
		records = append(records, fmt.Sprintf(`{"id": %d, "date": "2024-03-%02d", "paid": true, "note": %q}`, 1000+i, 1+i%28, prose[60*i:60*i+60]))
	}
	for name, source := range map[string]string{"prose": prose[:20_000], "json": "[" + strings.Join(records, ",") + "]"} {
		b.Run(name, func(b *testing.B) {
			v, c := new(verify.Verifier), verify.Case{Input: "How is light refracted?", Output: prose[5000:6000] + prose[40_000:41_000], Sources: []string{source}}
			b.ReportAllocs()
			for b.Loop() {
				if verdict := v.Verify(b.Context(), c); !strings.Contains(verdict.Error(), "support scored") {
					b.Fatal(verdict)
				}
			}
		})
	}
}
