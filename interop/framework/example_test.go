package framework_test

import (
	"context"
	"fmt"

	"github.com/synth/synth"
	"github.com/synth/synth/interop/framework"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

func ExampleAdapt() {
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("Hello."))}
	agent = framework.Adapt(agent, "one-shot", func(_ context.Context, s *framework.Session) (string, any, error) {
		reply, err := s.Generate(llm.Request{Messages: s.Messages})
		if err != nil {
			return "", nil, err
		}
		return reply.Message.Text(), map[string]int{"turns": 1}, nil
	})
	res, err := agent.Run(context.Background(), "Hi.")
	fmt.Printf("%s %s %s %v\n", res.Text, res.Notes["framework"], res.Notes["native"], err)
	// Output: Hello. "one-shot" {"turns":1} <nil>
}
