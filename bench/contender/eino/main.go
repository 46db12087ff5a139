// Eino's ReAct agent.
package main

import (
	"context"
	"errors"
	"io"

	"github.com/cloudwego/eino-ext/components/model/openai"
	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/flow/agent/react"
	"github.com/cloudwego/eino/schema"

	"github.com/synth/synth/bench/internal/job"
)

func main() { job.Serve(prepare) }

func prepare(ctx context.Context, w *job.Work) (job.Run, error) {
	model, err := openai.NewChatModel(ctx, &openai.ChatModelConfig{BaseURL: w.URL + "/v1", APIKey: "none", Model: w.Model})
	if err != nil {
		return nil, err
	}
	add, err := utils.InferTool(job.ToolName, job.ToolDescription, func(_ context.Context, args job.Args) (string, error) { return w.Add(args), nil })
	if err != nil {
		return nil, err
	}
	agent, err := react.NewAgent(ctx, &react.AgentConfig{
		ToolCallingModel: model, ToolsConfig: compose.ToolsNodeConfig{Tools: []tool.BaseTool{add}}, MaxStep: 2 * job.MaxTurns,
	})
	return func(ctx context.Context, see func(string)) error {
		stream, err := agent.Stream(ctx, []*schema.Message{schema.SystemMessage(job.Instructions), schema.UserMessage(job.Prompt)})
		if err != nil {
			return err
		}
		defer stream.Close()
		for {
			piece, err := stream.Recv()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			see(piece.Content)
		}
	}, err
}
