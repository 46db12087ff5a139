// Package framework lets another framework run an agent's loop. [Use] runs LangGraph, the OpenAI
// Agents SDK or Strands in your Python installation. [Adapt] takes any loop that is written in Go.
//
//	agent, err := framework.Use(agent, framework.Config{Name: framework.LangGraph})
//
// The framework calls the model and the tools through Synth, so the journal, guards, permissions
// and cost apply as usual. The Result has two notes: "framework" names the framework, and "native"
// holds its own result.
package framework

import (
	"context"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
)

// The frameworks that run in Python.
const (
	LangGraph    = "langgraph"
	OpenAIAgents = "openai-agents"
	Strands      = "strands"
)

// Names returns the names of the Python frameworks that [Config.Name] accepts.
func Names() []string { return []string{LangGraph, OpenAIAgents, Strands} }

// Config says which Python framework to use, and how.
type Config struct {
	// Name is [LangGraph], [OpenAIAgents] or [Strands].
	Name string
	// Python is the interpreter. The default is the first of $SYNTH_PYTHON, the active virtual
	// environment, .venv in Dir, and python3.
	Python string
	// Dir is the Python process's working folder. The process gets this process's environment without
	// Synth's keys, plus the NAME=value entries of Env.
	Dir string
	Env []string
	// Object is the user's own graph or agent, as "file.py:name". That file can import
	// model, tools, instructions and options from the module synth.
	Object string
	// Options are keyword arguments for the framework's agent, and RunOptions for the call that runs it.
	Options, RunOptions map[string]any
}

var providers = strings.Fields("anthropic openai openai-chat azure gemini vertex ollama bedrock vllm local deepseek groq mistral openrouter xai direct auto test")

// checked returns the config with its name as [Names] spells it.
func (c Config) checked() (Config, error) {
	name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(c.Name)))
	choices := "The frameworks are " + strings.Join(Names(), ", ") + "."
	switch provider, _, _ := strings.Cut(name, "/"); {
	case name == "eino":
		return c, fault.New(fault.Config, "framework", "In a Go program, use the module github.com/synth/synth/interop/eino.",
			"Eino runs in process, and is not built in")
	case slices.Contains(providers, provider):
		return c, fault.New(fault.Config, "framework", "Name it in the model. "+choices,
			"%q is a provider of models, not a framework", c.Name)
	case !slices.Contains(Names(), name):
		return c, fault.New(fault.Config, "framework", choices, "there is no framework %q", c.Name)
	case c.Object != "" && !strings.Contains(c.Object, ".py:"):
		return c, fault.New(fault.Config, "framework", "Write it as file.py:name.",
			"the object %q names no variable in a Python file", c.Object)
	}
	if _, err := strictjson.Marshal([]any{c.Options, c.RunOptions}); err != nil {
		return c, fault.New(fault.Config, "framework", "Use values that JSON can hold.", "the options of %s: %v", name, err)
	}
	c.Name = name
	return c, nil
}

// Use returns a copy of agent whose loop runs in the Python framework that c names. Each run
// starts its own Python process. Use itself starts nothing.
func Use(agent *synth.Agent, c Config) (*synth.Agent, error) {
	c, err := c.checked()
	if err != nil {
		return nil, err
	}
	if agent.Loop != nil {
		return nil, fault.New(fault.Config, "framework", "Use an agent with a model and tools.",
			"%s has a loop of its own", agent.Describe().Name)
	}
	return Adapt(agent, c.Name, c.loop), nil
}

// A Loop runs an agent's turns, using s for every model call and tool call. It returns the answer,
// and the framework's own result as any value that encodes as JSON.
type Loop func(ctx context.Context, s *Session) (answer string, native any, err error)

// Adapt returns a copy of agent that runs loop in place of Synth's own loop. The name becomes the
// Result's note "framework".
//
// A resume runs loop again from its start, and the [Session] returns the recorded replies and
// results. So loop must make the same calls when it is given the same replies.
func Adapt(agent *synth.Agent, name string, loop Loop) *synth.Agent {
	adapted := *agent
	adapted.Loop = func(ctx context.Context, in synth.Value) (synth.Value, error) {
		if err := synth.Note(ctx, "framework", name); err != nil {
			return synth.Value{}, err
		}
		running := synth.Info(ctx).Agent
		s, err := newSession(ctx, running, in)
		if err != nil {
			return synth.Value{}, err
		}
		loopCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		s.stopLoop = cancel
		text, native, err := loop(loopCtx, s)
		answer, err := s.outcome(text, err)
		if err != nil {
			return synth.Value{}, err
		}
		// The native result repeats the answer, which a guard may yet block or redact.
		if !synth.Info(ctx).Held {
			if err := synth.Note(ctx, "native", native); err != nil {
				return synth.Value{}, err
			}
		}
		return s.accept(answer)
	}
	return &adapted
}
