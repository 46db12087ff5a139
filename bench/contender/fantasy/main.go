// Fantasy's agent.
package main

import (
	"context"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/anthropic"
	"charm.land/fantasy/providers/openai"

	"github.com/synth/synth/bench/internal/job"
)

func main() { job.Serve(prepare) }

func provider(w *job.Work) (fantasy.Provider, error) {
	if w.API == "anthropic" {
		return anthropic.New(anthropic.WithBaseURL(w.URL), anthropic.WithAPIKey("none"))
	}
	return openai.New(openai.WithBaseURL(w.URL+"/v1"), openai.WithAPIKey("none"),
		openai.WithUseResponsesAPI(), openai.WithResponsesAPIFunc(func(string) bool { return w.API == "responses" }))
}

func prepare(ctx context.Context, w *job.Work) (job.Run, error) {
	p, err := provider(w)
	if err != nil {
		return nil, err
	}
	model, err := p.LanguageModel(ctx, w.Model)
	if err != nil {
		return nil, err
	}
	add := fantasy.NewAgentTool(job.ToolName, job.ToolDescription, func(_ context.Context, args job.Args, _ fantasy.ToolCall) (fantasy.ToolResponse, error) {
		return fantasy.NewTextResponse(w.Add(args)), nil
	})
	agent := fantasy.NewAgent(model, fantasy.WithSystemPrompt(job.Instructions), fantasy.WithTools(add))
	return func(ctx context.Context, see func(string)) error {
		_, err := agent.Stream(ctx, fantasy.AgentStreamCall{Prompt: job.Prompt, OnTextDelta: func(_, text string) error {
			see(text)
			return nil
		}})
		return err
	}, nil
}
