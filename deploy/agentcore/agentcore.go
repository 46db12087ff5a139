// Package agentcore runs agents on Amazon Bedrock AgentCore, and gives them its services.
// It is tested through AWS's own SDK against moto and mocks, and has not been run against AWS.
//
// A Go program becomes a runtime, which `synth deploy --target agentcore` can ship, with:
//
//	app.Main(app.Config{Store: store.Open, Runtime: agentcore.Serve}, agent)
//
// [CodeInterpreter], [Browser] and [Gateway] are toolkits. [Memory] keeps threads beyond
// a container's life, [Parameter] and [Secret] read settings, and [Evaluate] scores a run.
// All take their region and credentials from AWS's usual variables and files.
package agentcore

import (
	"context"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/scoring"
	"github.com/synth/synth/internal/agentcore/settings"
)

// Evaluate has AgentCore Evaluations score a run, which sends AWS its inputs, calls and
// answers. The evaluators default to Helpfulness, Correctness and GoalSuccessRate.
// A finding passes with a score of 0.5. One without a score says why it has none.
func Evaluate(ctx context.Context, res *synth.Result, evaluators ...string) ([]synth.Finding, error) {
	a, err := account.Open(ctx, "", "")
	if err != nil {
		return nil, err
	}
	if len(evaluators) == 0 {
		evaluators = settings.UsualEvaluators()
	}
	return scoring.Evaluate(ctx, a, res, evaluators)
}

// A service is AgentCore's data plane.
type service struct {
	*bedrockagentcore.Client
	account.Account
}

// A link finds AWS when it is first needed, so that an agent can be built without credentials.
type link struct {
	mu    sync.Mutex
	found *service
}

func (l *link) open(ctx context.Context) (*service, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.found == nil {
		a, err := account.Open(ctx, "", "")
		if err != nil {
			return nil, err
		}
		l.found = &service{bedrockagentcore.NewFromConfig(a.Config), a}
	}
	return l.found, nil
}
