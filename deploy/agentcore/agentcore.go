// Package agentcore runs agents on Amazon Bedrock AgentCore, and lets them use its services. It
// has not been run against AWS. Its tests use AWS's own SDK against moto and mocks.
//
// To make a Go program that `synth deploy --target agentcore` can deploy:
//
//	app.Main(app.Config{Store: store.Open, Runtime: agentcore.Serve}, agent)
//
// [CodeInterpreter], [Browser] and [Gateway] give an agent tools. [Memory] keeps threads after a
// container has ended. [Parameter] and [Secret] read settings, and [Evaluate] scores a run. All of
// them take the region and credentials from AWS's usual variables and files.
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

// Evaluate scores a run with AgentCore Evaluations. This sends the run's inputs, tool calls and
// answers to AWS.
//
// The default evaluators are Helpfulness, Correctness and GoalSuccessRate. A finding passes if its
// score is at least 0.5. A finding without a score gives the reason.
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
