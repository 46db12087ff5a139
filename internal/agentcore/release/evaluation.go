package release

import (
	"cmp"
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	control "github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcorecontrol/types"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/scoring"
	"github.com/synth/synth/internal/agentcore/settings"
)

// Online is the state of a runtime's online evaluation.
type Online struct {
	ID        string `json:"id"`
	Status    string `json:"status"`
	Execution string `json:"execution"`
	Failure   string `json:"failure,omitempty"`
}

// FindEvaluation returns the online evaluation that Synth made for the runtime of this name, or nil.
func FindEvaluation(ctx context.Context, a account.Account, name string) (*Online, error) {
	query := control.ListOnlineEvaluationConfigsInput{MaxResults: new(int32(100))} // no paginator: see findRuntime
	for more := true; more; more = aws.ToString(query.NextToken) != "" {
		page, err := control.NewFromConfig(a.Config).ListOnlineEvaluationConfigs(ctx, &query)
		if err != nil {
			return nil, a.Explain("listing the online evaluations", err)
		}
		for _, c := range page.OnlineEvaluationConfigs {
			if aws.ToString(c.OnlineEvaluationConfigName) == name && aws.ToString(c.Description) == mark {
				return &Online{
					ID: aws.ToString(c.OnlineEvaluationConfigId), Status: string(c.Status), Execution: string(c.ExecutionStatus), Failure: a.Scrub(aws.ToString(c.FailureReason)),
				}, nil
			}
		}
		query.NextToken = page.NextToken
	}
	return nil, nil
}

// setUpEvaluation brings online evaluation in line with eval_config.json.
func (r *release) setUpEvaluation(ctx context.Context, runtimeARN, role string) error {
	client, wanted := control.NewFromConfig(r.aws.Config), r.evaluations.SamplingRate > 0
	if !wanted && (r.existing == nil || r.existing.EnvironmentVariables[settings.SpansVar] == "") {
		return nil // it never was on, and whoever deploys need not be allowed to look
	}
	found, err := FindEvaluation(ctx, r.aws, r.Name)
	if err != nil || !wanted && found == nil {
		return err
	}
	change := control.UpdateOnlineEvaluationConfigInput{ExecutionStatus: types.OnlineEvaluationExecutionStatusDisabled}
	if wanted {
		service, logGroup := scoring.Source(runtimeARN)
		change = control.UpdateOnlineEvaluationConfigInput{
			ExecutionStatus: types.OnlineEvaluationExecutionStatusEnabled, EvaluationExecutionRoleArn: &role,
			Rule:             &types.Rule{SamplingConfig: &types.SamplingConfig{SamplingPercentage: new(100 * r.evaluations.SamplingRate)}},
			DataSourceConfig: &types.DataSourceConfigMemberCloudWatchLogs{Value: types.CloudWatchLogsInputConfig{ServiceNames: []string{service}, LogGroupNames: []string{logGroup}}},
		}
		for _, id := range r.evaluations.Evaluators {
			change.Evaluators = append(change.Evaluators, &types.EvaluatorReferenceMemberEvaluatorId{Value: id})
		}
	}
	err = onceRoleIsKnown(ctx, func() (err error) {
		if found != nil {
			change.OnlineEvaluationConfigId, change.Description = &found.ID, new(mark)
			_, err = client.UpdateOnlineEvaluationConfig(ctx, new(change))
			return err
		}
		_, err = client.CreateOnlineEvaluationConfig(ctx, &control.CreateOnlineEvaluationConfigInput{
			OnlineEvaluationConfigName: &r.Name, Description: new(mark), EnableOnCreate: new(true),
			EvaluationExecutionRoleArn: &role, Rule: change.Rule, DataSourceConfig: change.DataSourceConfig, Evaluators: change.Evaluators,
		})
		return err
	})
	if err == nil {
		until(ctx, 5*time.Minute, func() bool {
			found, err = FindEvaluation(ctx, r.aws, r.Name)
			return err != nil || found != nil && found.Status != "CREATING" && found.Status != "UPDATING"
		})
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return r.aws.Explain("the runtime is ready, but setting up its online evaluation failed", err)
	}
	if found = cmp.Or(found, &Online{Status: "missing"}); found.Status != "ACTIVE" {
		return fault.New("error", "agentcore", "Mend that, and deploy again.",
			"the runtime is ready, but its online evaluation is %s: %s", found.Status, found.Failure)
	}
	r.note(ok, "", "online evaluation: %s", found.Execution)
	return nil
}
