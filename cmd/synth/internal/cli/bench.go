package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/trace"
)

// A benchReport gives times and use over the runs that succeeded.
type benchReport struct {
	Runs       int          `json:"runs"`
	Succeeded  int          `json:"succeeded"`
	Latency    *percentiles `json:"latency_ms"`
	FirstToken *percentiles `json:"first_token_ms"`
	Input      float64      `json:"input_tokens_per_run"`
	Output     float64      `json:"output_tokens_per_run"`
	Cost       *float64     `json:"cost_usd_per_run"`
}

type percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
}

// percentilesOf uses the nearest rank.
func percentilesOf(times []time.Duration) *percentiles {
	if len(times) == 0 {
		return nil
	}
	slices.Sort(times)
	at := func(percent int) float64 { return float64(times[(len(times)*percent+99)/100-1].Microseconds()) / 1000 }
	return &percentiles{at(50), at(95), at(99)}
}

func (p *percentiles) String() string {
	if p == nil {
		return "none"
	}
	return fmt.Sprintf("p50 %.1f ms · p95 %.1f ms · p99 %.1f ms", p.P50, p.P95, p.P99)
}

func (in *invocation) benchCommand() *cobra.Command {
	var ref targetRef
	var req host.Request
	var runs, warmup int
	var asJSON bool
	cmd := &cobra.Command{
		Use: "bench TARGET PROMPT", Short: "Measure a target's latency, tokens and cost", Args: cobra.ExactArgs(2),
		Long: "Runs the prompt again and again, one run at a time. The runs are real: they cost money, and their tools act.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if runs < 1 || warmup < 0 {
				return console.Usage("Give larger numbers.", "--runs must be at least 1, and --warmup at least 0")
			}
			ref.path, req.Input, req.Labels = args[0], &synth.Value{Text: args[1]}, map[string]string{"bench": "true"}
			target, err := in.startTarget(cmd.Context(), ref)
			if err != nil {
				return err
			}
			report, err := in.bench(cmd.Context(), target, req, runs, warmup)
			if report == nil {
				return err
			}
			if asJSON {
				return cmp.Or(in.PrintJSON(report), err)
			}
			return cmp.Or(in.table([][]string{
				{"Succeeded", fmt.Sprintf("%d of %d", report.Succeeded, report.Runs)},
				{"Latency", report.Latency.String()},
				{"First token", report.FirstToken.String()},
				{"Each run", fmt.Sprintf("%.0f tokens in · %.0f out · %s", report.Input, report.Output, display.Dollars(report.Cost))},
			}), err)
		},
	}
	cmd.Flags().IntVar(&runs, "runs", 10, "how many runs to measure")
	cmd.Flags().IntVar(&warmup, "warmup", 1, "how many runs to make first, unmeasured")
	cmd.Flags().StringVar(&req.Agent, "agent", "", "the entrypoint's `name`, if the target has several")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	ref.bind(cmd)
	return cmd
}

// bench returns a report with the first failure, if any.
func (in *invocation) bench(ctx context.Context, target console.Target, req host.Request, runs, warmup int) (_ *benchReport, failure error) {
	var latencies, firstTokens []time.Duration
	var results []*synth.Result
	for i := -warmup; i < runs; i++ {
		if console.IsTerminal(in.Err) {
			fmt.Fprintf(in.Err, "run %d of %d\r", i+warmup+1, runs+warmup)
		}
		began, firstToken := time.Now(), time.Duration(0)
		res, err := lastOf(target.Stream(ctx, req), func(ev synth.Event) {
			if firstToken == 0 && (ev.Type == synth.EventText || ev.Type == synth.EventReasoning) {
				firstToken = time.Since(began)
			}
		})
		switch {
		case res == nil || errors.Is(err, synth.ErrInterrupted):
			return nil, err
		case i < 0:
		case err != nil:
			failure = cmp.Or(failure, err)
		default:
			latencies, results = append(latencies, time.Since(began)), append(results, res)
			if firstToken > 0 {
				firstTokens = append(firstTokens, firstToken)
			}
		}
	}
	if console.IsTerminal(in.Err) {
		fmt.Fprint(in.Err, "\x1b[K")
	}
	sum, count := trace.Sum(results...), float64(max(1, len(results)))
	report := &benchReport{
		Runs: runs, Succeeded: len(results), Latency: percentilesOf(latencies), FirstToken: percentilesOf(firstTokens),
		Input: float64(sum.Usage.Input) / count, Output: float64(sum.Usage.Output) / count,
	}
	if sum.Cost != nil && results != nil {
		report.Cost = new(*sum.Cost / count)
	}
	return report, failure
}
