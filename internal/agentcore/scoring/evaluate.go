package scoring

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore/types"
	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
)

// PassMark is the least score that is not marked.
const PassMark = 0.5

// Evaluate has each evaluator score a run. A finding without a score did not pass, and says why.
func Evaluate(ctx context.Context, a account.Account, res *synth.Result, evaluators []string) ([]synth.Finding, error) {
	const maxSpans = 20_000
	built, err := traceOf(res)
	if err != nil {
		return nil, err
	}
	if len(built.Spans) > maxSpans {
		return nil, fault.New(synth.ErrLimit, "agentcore", "Evaluate a shorter run.",
			"the run has %d spans, and AWS takes %d", len(built.Spans), maxSpans)
	}
	input := new(types.EvaluationInputMemberSessionSpans)
	for _, span := range built.Spans {
		input.Value = append(input.Value, document.NewLazyDocument(asLogged(built, span)))
	}
	client, each := bedrockagentcore.NewFromConfig(a.Config), make([][]synth.Finding, len(evaluators))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, name := range evaluators {
		group.Go(func() error {
			id := settings.EvaluatorID(name)
			out, err := client.Evaluate(ctx, &bedrockagentcore.EvaluateInput{EvaluatorId: &id, EvaluationInput: input})
			if err != nil {
				return a.Explain("evaluating with "+id, err)
			}
			for _, r := range out.EvaluationResults {
				why := cmp.Or(aws.ToString(r.ErrorMessage), aws.ToString(r.ErrorCode), aws.ToString(r.Explanation))
				each[i] = append(each[i], Finding(a, id, r.Value, aws.ToString(r.Label), why))
			}
			if each[i] == nil {
				each[i] = append(each[i], Finding(a, id, nil, "", "the evaluator found nothing to score"))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(each...), nil
}

// Finding describes a score, without any credential that its explanation quotes.
func Finding(a account.Account, evaluator string, score *float64, label, why string) synth.Finding {
	if label != "" && why != "" {
		label += ": "
	}
	return synth.Finding{Name: evaluator, Score: score, Passed: score != nil && *score >= PassMark, Message: a.Scrub(label + why)}
}
