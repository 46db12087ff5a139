package agentfile

import (
	"cmp"
	"context"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/yamlkeys"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/provider"
)

type memoryDef struct {
	yamlkeys.At
	Embedder  *modelDef `key:"embedder" doc:"The embedding model. It turns semantic memory on."`
	Scope     string    `key:"scope" enum:"user,thread,shared" doc:"Whose memory a run uses. By default the user's. A run that names no user then has the shared key-value data."`
	Limit     int       `key:"limit" doc:"How many notes a run recalls."`
	MinScore  float64   `key:"min_score" doc:"The cosine similarity that a note must pass to be recalled."`
	Automatic *bool     `key:"automatic" doc:"False leaves recalling and remembering to the model's tools."`
}

func memoryToolNames() (names []string) {
	for _, tool := range slices.Concat(memory.Data{}.Tools(), new(memory.Semantic).Tools()) {
		names = append(names, tool.Name)
	}
	return names
}

func (b *builder) addMemory(def *definition, agent *synth.Agent) error {
	m := def.Memory
	if m.Limit < 0 || m.MinScore < -1 || m.MinScore >= 1 {
		return b.fail(m.Line, "Try limit: 5 and min_score: 0.3.", "the memory's limit cannot be negative, and min_score lies between -1 and 1")
	}
	scope := map[string]memory.Scope{"user": memory.ByUser, "thread": memory.ByThread, "shared": memory.Shared}[m.Scope]
	notes := &memory.Semantic{Store: b.opts.Store, Scope: scope, Limit: m.Limit, MinScore: float32(m.MinScore)}
	noteTools := def.listed(notes.Tools())
	agent.Tools = slices.Concat(agent.Tools, def.listed(memory.Data{Store: b.opts.Store, Scope: scope}.Tools()), noteTools)
	if m.Embedder == nil {
		if len(noteTools) > 0 || slices.ContainsFunc([]string{"limit", "min_score", "automatic"}, m.Has) {
			return b.fail(cmp.Or(m.Line, def.LineOf("tools")), "Add one, as in memory: {embedder: openai/text-embedding-3-small}.", "semantic memory needs an embedder")
		}
		return nil
	}
	notes.Embedder = b.embedder(m.Embedder)
	if m.Automatic == nil || *m.Automatic {
		agent.Toolkits = append(agent.Toolkits, notes.Toolkit())
	}
	return nil
}

// listed returns those of the built-in tools that the definition names.
func (def *definition) listed(builtIn []synth.Tool) []synth.Tool {
	return slices.DeleteFunc(builtIn, func(tool synth.Tool) bool {
		return !slices.ContainsFunc(def.Tools, func(t toolDef) bool {
			return yamlkeys.Fold(t.Name) == yamlkeys.Fold(tool.Name) && !t.Has("command") && !t.Has("agent")
		})
	})
}

// embedder is [builder.model] for an embedding model.
func (b *builder) embedder(def *modelDef) llm.Embedder {
	var embedder llm.Embedder
	c, err := def.config(b.opts.Progress)
	if err == nil {
		embedder, err = provider.NewEmbedder(*c)
	}
	if err != nil {
		// A run on the test model needs no key until it embeds something.
		err = b.blame(def.Line, err)
		if b.opts.Model != "test" {
			b.file.unready = cmp.Or(b.file.unready, err)
		}
		return unusable{err: err}
	}
	return embedder
}

func (u unusable) Embed(context.Context, []string) ([][]float32, error) { return nil, u.err }
