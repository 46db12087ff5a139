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

// A service is AgentCore's data plane. It holds single operations and not the SDK's
// client, which would link every operation of the API into the program.
type service struct {
	account.Account
	CreateEvent                 operation[bedrockagentcore.CreateEventInput, bedrockagentcore.CreateEventOutput]
	ListEvents                  operation[bedrockagentcore.ListEventsInput, bedrockagentcore.ListEventsOutput]
	InvokeWebSearch             operation[bedrockagentcore.InvokeWebSearchInput, bedrockagentcore.InvokeWebSearchOutput]
	StartBrowserSession         operation[bedrockagentcore.StartBrowserSessionInput, bedrockagentcore.StartBrowserSessionOutput]
	StopBrowserSession          operation[bedrockagentcore.StopBrowserSessionInput, bedrockagentcore.StopBrowserSessionOutput]
	StartCodeInterpreterSession operation[bedrockagentcore.StartCodeInterpreterSessionInput, bedrockagentcore.StartCodeInterpreterSessionOutput]
	InvokeCodeInterpreter       operation[bedrockagentcore.InvokeCodeInterpreterInput, bedrockagentcore.InvokeCodeInterpreterOutput]
	StopCodeInterpreterSession  operation[bedrockagentcore.StopCodeInterpreterSessionInput, bedrockagentcore.StopCodeInterpreterSessionOutput]
}

type operation[In, Out any] func(context.Context, *In, ...func(*bedrockagentcore.Options)) (*Out, error)

func newService(a account.Account) *service {
	client := bedrockagentcore.NewFromConfig(a.Config)
	return &service{
		Account:                     a,
		CreateEvent:                 client.CreateEvent,
		ListEvents:                  client.ListEvents,
		InvokeWebSearch:             client.InvokeWebSearch,
		StartBrowserSession:         client.StartBrowserSession,
		StopBrowserSession:          client.StopBrowserSession,
		StartCodeInterpreterSession: client.StartCodeInterpreterSession,
		InvokeCodeInterpreter:       client.InvokeCodeInterpreter,
		StopCodeInterpreterSession:  client.StopCodeInterpreterSession,
	}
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
		l.found = newService(a)
	}
	return l.found, nil
}
