package cli

import (
	"errors"
	"io"
	"sync"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider"
)

// namedModel returns a model that lasts until the command ends.
func (in *invocation) namedModel(name string) (llm.Model, error) {
	model, err := provider.New(provider.Config{Model: name, Progress: in.Err})
	if closer, ok := model.(io.Closer); ok {
		in.cleanups = append(in.cleanups, closer.Close)
	}
	return model, err
}

// modelFinder is namedModel for runs, which may call it at once. A fault comes from the model's first call.
func (in *invocation) modelFinder() func(name string) llm.Model {
	var found sync.Map
	in.cleanups = append(in.cleanups, func() (err error) {
		for _, model := range found.Range {
			if closer, ok := model.(io.Closer); ok {
				err = errors.Join(err, closer.Close())
			}
		}
		return err
	})
	return func(name string) llm.Model {
		model, _ := found.LoadOrStore(name, provider.Model(name)) // one that is not used has started nothing
		return model.(llm.Model)
	}
}

// offered returns the named models beside those of defaultModels.
func (in *invocation) offered(names []string) (_ map[string]llm.Model, err error) {
	models := defaultModels()
	for _, name := range names {
		if models[name], err = in.namedModel(name); err != nil {
			return nil, err
		}
	}
	return models, nil
}

// defaultModels returns test, and the default of each provider that is configured.
func defaultModels() map[string]llm.Model {
	models := map[string]llm.Model{"test": provider.Model("test")}
	for _, name := range []string{"anthropic", "bedrock", "openai", "gemini", "vllm", "ollama"} {
		if model, err := provider.New(provider.Config{Priority: []string{name}}); err == nil {
			models[name+"/"+model.Info().Name] = model
		}
	}
	return models
}
