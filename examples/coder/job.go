package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
	"unicode/utf8"

	"github.com/synth/synth"
	"github.com/synth/synth/guard"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/tools"
)

const instructions = `You are a careful programmer, working alone in this repository.
Find and read the code before you change it, and keep each change small.
Mend the code, and leave the tests as they are. Then say what you changed.`

type job struct {
	model             llm.Model
	root              string
	shell             tools.Shell
	check, protected  string
	rounds, maxTokens int
}

var (
	errStillFails = errors.New("the check still fails")
	errProtected  = errors.New("protected files were changed")
)

// run returns a patch with which the check passes. It is empty if the check passed already.
func (j job) run(ctx context.Context, task string, opts ...synth.Option) (string, *synth.Result, error) {
	mend, err := j.runner()
	if err != nil {
		return "", nil, err
	}
	return synth.RunAs[string](ctx, mend, task, append(opts, synth.WithApprover(settleCutCalls))...)
}

func (j job) runner() (synth.Runner, error) {
	coder, err := j.coder()
	if err != nil {
		return nil, err
	}
	// The check decides when the work is done, whatever the model says.
	mend := synth.Func("mend", func(ctx context.Context, task string) (string, error) {
		for round := 1; ; round++ {
			found, err := synth.Step(ctx, fmt.Sprint("check-", round), j.inspect, synth.Idempotent)
			if err != nil || found.Passed {
				return found.Patch, err
			}
			if round > j.rounds {
				return "", fmt.Errorf("%w:\n%s", errStillFails, found.Output)
			}
			prompt := fmt.Sprintf("%s\n\n`%s` must pass. It now gives:\n\n%s", task, j.check, found.Output)
			if _, err := coder.Run(ctx, prompt, synth.WithName(fmt.Sprint("round-", round))); err != nil {
				return "", err
			}
		}
	})
	mend.Guards = []synth.Guard{guard.MaxTokens(j.maxTokens)}
	mend.Limits.Timeout = time.Hour
	return mend, nil
}

func (j job) coder() (*synth.Agent, error) {
	kit, err := tools.Kit{Root: j.root, Shell: &j.shell}.Only("read_file", "write_file", "edit_file", "glob", "grep", "shell")
	if err != nil {
		return nil, err
	}
	// Nobody is there to ask, so a call is either allowed or refused.
	rules := tools.Permissions{
		Root: j.root, Default: "deny",
		Allow: []string{"*_file", "glob", "grep", "shell(" + j.check + ")", "shell(git status)", "shell(git diff)"},
		Deny:  []string{"write_file(" + j.protected + ")"},
	}
	policy, err := rules.Policy()
	return &synth.Agent{
		Name: "coder", Model: j.model, Instructions: instructions, Toolkits: []synth.Toolkit{kit}, Permissions: policy,
		Limits: synth.Limits{Timeout: 30 * time.Minute},
	}, err
}

// settleCutCalls answers for a write that the end of an earlier attempt cut off.
func settleCutCalls(_ context.Context, p synth.Pending) (synth.Answer, error) {
	if p.Kind != synth.KindInDoubt {
		return synth.Answer{Action: synth.Reject, Value: "nobody is here to ask"}, nil
	}
	return synth.Answer{Action: synth.Settle, Value: "The job was restarted during this call. See whether it took effect before you repeat it."}, nil
}

// An inspection has the patch beside the verdict on it, since a retried job may have a fresh checkout.
type inspection struct {
	Passed        bool
	Output, Patch string
}

func (j job) inspect(ctx context.Context) (inspection, error) {
	// The check runs the model's code, so it gets the agent's shell: no provider's key, and any sandbox.
	output, status, err := j.shell.Run(ctx, j.root, j.check)
	if err != nil || status != 0 {
		return inspection{Output: output}, err
	}
	patch, err := j.patch(ctx)
	return inspection{Passed: true, Patch: patch}, err
}

// Permissions bind the tools but not what the check runs, so this looks at the protected files itself.
const writePatch = `git add --intent-to-add . &&
	git diff --binary --no-ext-diff --output="$OUT/patch" HEAD &&
	{ git diff --name-only --exit-code HEAD -- "$PROTECTED" || exit 3; }`

// patch runs git in that shell too, since the check may have changed git's settings.
func (j job) patch(ctx context.Context) (string, error) {
	dir, err := os.MkdirTemp("", "coder")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	shell := tools.Shell{Sandbox: j.shell.Sandbox, Writable: []string{dir}, Env: []string{"OUT=" + dir, "PROTECTED=" + j.protected}}
	switch output, status, err := shell.Run(ctx, j.root, writePatch); {
	case err != nil:
		return "", err
	case status == 3:
		return "", fmt.Errorf("%w:\n%s", errProtected, output)
	case status != 0:
		return "", fmt.Errorf("making the patch: %s", output)
	}
	patch, err := os.OpenInRoot(dir, "patch")
	if err != nil {
		return "", err
	}
	defer patch.Close()
	text, err := io.ReadAll(patch)
	if err == nil && !utf8.Valid(text) { // a journal keeps text as UTF-8
		err = errors.New("the patch has text that is not UTF-8; mark that file as binary in .gitattributes")
	}
	return string(text), err
}
