package eino

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/compose"

	"github.com/synth/synth/interop/framework"
)

// Invoke runs an Eino graph within a session, and returns its output. Each interrupt of the graph
// pauses the run with a question. The graph reads the answer with [compose.GetResumeContext], as a
// string, a bool, a float64, or a map or slice of those.
func Invoke[In, Out any](ctx context.Context, s *framework.Session, graph compose.AnyGraph, input In, opts ...compose.GraphAddNodeOpt) (Out, error) {
	var none Out
	runnable, err := compose.NewChain[In, Out]().AppendGraph(graph, opts...).Compile(ctx, compose.WithCheckPointStore(new(checkPoint)))
	if err != nil {
		return none, err
	}
	for resumed := ctx; ; {
		output, err := runnable.Invoke(resumed, input, compose.WithCheckPointID("synth"))
		raised, ok := compose.ExtractInterruptInfo(err)
		if !ok {
			return output, err
		}
		answers := map[string]any{}
		for _, interrupt := range raised.InterruptContexts {
			if answers[interrupt.ID], err = ask(s, interrupt.Info); err != nil {
				return none, err
			}
		}
		resumed = compose.BatchResumeWithData(ctx, answers)
	}
}

func ask(s *framework.Session, info any) (answer any, _ error) {
	prompt, isText := info.(string)
	if !isText {
		prompt = "The agent needs your answer."
	}
	data, err := s.Ask(prompt, info, nil)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &answer)
	return answer, err
}

// A checkPoint keeps a graph's state between an interrupt and its answer. After a pause the
// graph runs again from its start, so that need not outlast the process.
type checkPoint struct{ data []byte }

func (c *checkPoint) Get(context.Context, string) ([]byte, bool, error) {
	return c.data, c.data != nil, nil
}

func (c *checkPoint) Set(_ context.Context, _ string, data []byte) error {
	c.data = data
	return nil
}
