package agentfile

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
)

// This file holds what an agent file leaves to programs and to callers in each run.

type perRunKeys struct {
	InstructionsCommand []string `key:"instructions_command" doc:"A program that prints further instructions for one run. It reads the run's labels, caller and tenant as JSON on stdin."`
	Validate            []string `key:"validate" doc:"A program that reads the answer as JSON on stdin. If it fails, the model is told what it printed, and goes back to work."`
}

func (b *builder) addPerRun(def *definition, agent *synth.Agent) error {
	if def.InstructionsCommand != nil {
		args, err := b.program(def.InstructionsCommand, def.Workdir, def.LineOf("instructions_command"))
		if err != nil {
			return err
		}
		agent.InstructionsFunc = (&command{args: args, dir: def.Workdir}).instructions
	}
	if def.Validate != nil {
		args, err := b.program(def.Validate, def.Workdir, def.LineOf("validate"))
		if err != nil {
			return err
		}
		agent.Validate = (&command{args: args, dir: def.Workdir}).validate
	}
	return nil
}

func (c *command) instructions(ctx context.Context) (string, error) {
	info := synth.Info(ctx)
	input := map[string]any{"labels": labelsOf(info), "caller": info.Caller, "tenant": info.Tenant, "thread_id": info.ThreadID}
	printed, err := c.run(ctx, strictjson.Must(input))
	return printed.Text, err
}

func labelsOf(info synth.RunInfo) map[string]string {
	if info.Labels == nil {
		return map[string]string{}
	}
	return info.Labels
}

func (c *command) validate(ctx context.Context, answer synth.Value) error {
	input := answer.JSON
	if input == nil {
		input = strictjson.Must(answer.Text)
	}
	_, err := c.run(ctx, input)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() < 0) {
		return synth.Fatal(err) // the program gave no verdict
	}
	return err
}

// clientTool returns a tool that the run's caller carries out.
func (b *builder) clientTool(t toolDef) (synth.Tool, error) {
	for _, key := range t.Keys() {
		if !slices.Contains([]string{"name", "description", "parameters", "client", "final"}, key) {
			return synth.Tool{}, b.fail(t.LineOf(key), "Remove it.", "a tool that the client runs takes no %s", key)
		}
	}
	if strings.TrimSpace(t.Description) == "" {
		return synth.Tool{}, b.fail(t.Line, "Say what it does: the model chooses by it.", "tool %s has no description", t.Name)
	}
	tool := synth.ClientTool(t.Name, t.Description, t.Parameters)
	tool.Final = t.Final
	return tool, b.checkSchema(t.At, "parameters", t.Parameters)
}
