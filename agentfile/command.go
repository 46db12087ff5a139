package agentfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/proc"
)

const (
	maxCommandOutput = 8 << 20
	maxCommandErrors = 16 << 10
	// defaultUndoTimeout is as long as a call gets by default.
	defaultUndoTimeout = 2 * time.Minute
)

// A command is a tool that is a program.
type command struct {
	args []string
	dir  string
	env  map[string]string
	// writes is set if being killed leaves its outcome unknown.
	writes bool
}

func (b *builder) commandTool(def *definition, t toolDef) (synth.Tool, error) {
	if strings.TrimSpace(t.Description) == "" {
		return synth.Tool{}, b.fail(t.Line, "Say what it does: the model chooses by it.", "tool %s has no description", t.Name)
	}
	args, err := b.program(t.Command, def.Workdir, t.LineOf("command"))
	if err = cmp.Or(err, b.checkSchema(t.At, "parameters", t.Parameters)); err != nil {
		return synth.Tool{}, err
	}
	effect := cmp.Or(synth.Effect(t.Effect), synth.Write)
	c := &command{args: args, dir: def.Workdir, env: t.Env, writes: effect == synth.Write}
	tool := synth.Tool{
		Name: t.Name, Description: t.Description, Schema: t.Parameters, Effect: effect,
		Concurrent: t.Concurrent, Final: t.Final, Timeout: t.Timeout, Run: c.run,
	}
	if !t.Has("undo") {
		return tool, nil
	}
	if effect == synth.Read {
		return synth.Tool{}, b.fail(t.LineOf("undo"), "Remove undo, or the effect.", "tool %s only reads, so it has nothing to undo", t.Name)
	}
	undoArgs, err := b.program(t.Undo, c.dir, t.LineOf("undo"))
	undo := &command{args: undoArgs, dir: def.Workdir, env: t.Env, writes: true}
	tool.Undo = undo.asUndo(cmp.Or(t.Timeout, def.Limits.ToolTimeout, defaultUndoTimeout))
	return tool, err
}

// asUndo returns the command as a tool's Undo. One that outlasts a positive timeout is in doubt.
func (c *command) asUndo(timeout time.Duration) func(context.Context, synth.FinishedCall) error {
	return func(ctx context.Context, call synth.FinishedCall) error {
		input, err := strictjson.Marshal(map[string]any{"args": call.Args, "result": call.Result.String()})
		if err != nil {
			return err
		}
		if timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, timeout)
			defer cancel()
		}
		_, err = c.run(ctx, input)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("%w: the undo timed out after %s", synth.ErrInDoubt, timeout)
		}
		return err
	}
}

// program resolves a command's first word, and protects what it runs in dir. A program that
// is missing leaves the file unready.
func (b *builder) program(words []string, dir string, line int) ([]string, error) {
	if len(words) == 0 || words[0] == "" {
		return nil, b.fail(line, "Write it as [program, argument, …].", "the command is empty")
	}
	name := words[0]
	if filepath.Base(name) != name {
		name = b.resolve(name)
	}
	if _, err := exec.LookPath(name); err != nil {
		cure := "Install it, or give its path relative to the agent file."
		if errors.Is(err, os.ErrPermission) {
			cure = "Make it executable: chmod +x " + words[0]
		} else if strings.Contains(words[0], " ") {
			cure = "Write the command as a list, a word each: [program, argument, …]."
		}
		b.file.unready = cmp.Or(b.file.unready, b.fail(line, cure, "the command %q cannot be run: %v", words[0], errors.Unwrap(err)))
	}
	resolved := append([]string{name}, words[1:]...)
	b.protectCommand(resolved, dir)
	return resolved, nil
}

func (c *command) run(ctx context.Context, args json.RawMessage) (synth.Value, error) {
	stdout, stderr := &proc.Output{Limit: maxCommandOutput}, &proc.Output{Limit: maxCommandErrors}
	cmd, info := exec.Command(c.args[0], c.args[1:]...), synth.Info(ctx)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, stdout, io.MultiWriter(stderr, synth.Progress(ctx))
	var line bytes.Buffer // one line, for scripts that read one
	if err := json.Compact(&line, args); err != nil {
		return synth.Value{}, err
	}
	line.WriteByte('\n')
	cmd.Stdin = &line
	cmd.Env = append(proc.Environ(), "PWD="+c.dir, "SYNTH_RUN_ID="+info.RunID, "SYNTH_THREAD_ID="+info.ThreadID,
		"SYNTH_ATTEMPT="+strconv.Itoa(info.Attempt), "SYNTH_IDEMPOTENCY_KEY="+info.IdempotencyKey,
		"SYNTH_RUN_LABELS="+string(strictjson.Must(labelsOf(info))), "SYNTH_RUN_CALLER="+info.Caller, "SYNTH_RUN_TENANT="+info.Tenant)
	for name, value := range c.env {
		value, err := expand(value)
		if err != nil {
			return synth.Value{}, synth.Fatal(fmt.Errorf("%w: %w", synth.ErrConfig, err))
		}
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	err := proc.Run(ctx, cmd)
	if err == nil {
		return synth.Value{Text: strings.TrimRight(stdout.String(), "\r\n")}, nil
	}
	if exit := new(*exec.ExitError); errors.As(err, exit) && (*exit).ExitCode() < 0 && c.writes {
		err = fmt.Errorf("%w: %w", synth.ErrInDoubt, err)
	}
	if said := strings.TrimSpace(stderr.String() + "\n" + stdout.String()); said != "" {
		err = fmt.Errorf("%w: %s", err, said)
	}
	return synth.Value{}, err
}
