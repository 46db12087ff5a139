// Genkit's Generate, with tools.
package main

import (
	"context"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"
	"github.com/firebase/genkit/go/plugins/compat_oai"

	"github.com/synth/synth/bench/internal/job"
)

func main() { job.Serve(prepare) }

func prepare(ctx context.Context, w *job.Work) (job.Run, error) {
	plugin := &compat_oai.OpenAICompatible{Provider: "scripted", BaseURL: w.URL + "/v1", APIKey: "none"}
	g := genkit.Init(ctx, genkit.WithPlugins(plugin))
	add := genkit.DefineTool(g, job.ToolName, job.ToolDescription, func(_ *ai.ToolContext, args job.Args) (string, error) { return w.Add(args), nil })
	return func(ctx context.Context, see func(string)) error {
		_, err := genkit.Generate(ctx, g, ai.WithModelName("scripted/"+w.Model), ai.WithSystem(job.Instructions), ai.WithPrompt(job.Prompt),
			ai.WithTools(add), ai.WithMaxTurns(job.MaxTurns), ai.WithStreaming(func(_ context.Context, chunk *ai.ModelResponseChunk) error {
				if chunk.Role != ai.RoleTool {
					see(chunk.Text())
				}
				return nil
			}))
		return err
	}, nil
}
