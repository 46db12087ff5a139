package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/proc"
)

// Shell configures the shell tool, which runs Bash, or sh where there is none.
// Without Sandbox a command can do whatever this process can.
type Shell struct {
	// Timeout is how long a command may run. The model may ask for less. Zero
	// means two minutes.
	Timeout time.Duration
	// Env adds NAME=value entries. Commands otherwise get this process's
	// environment without secrets, and without what came from a .env file.
	Env []string
	// Sandbox confines writes to the root, cuts the network, and hides the store and
	// credentials. It needs Linux and bubblewrap, and without them no command runs.
	Sandbox bool
	// Writable names further folders that a sandboxed command may change.
	Writable []string
}

// unattended keeps programs from waiting for a pager, an editor or a password.
var unattended = []string{
	"TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_PAGER=cat", "GIT_EDITOR=true", "GIT_TERMINAL_PROMPT=0",
}

type shellArgs struct {
	Command string `json:"command" jsonschema:"the command line"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"seconds to allow" min:"1" max:"86400"`
}

func shellTool(k Kit) synth.Tool {
	shell := *cmp.Or(k.Shell, &Shell{})
	description := fmt.Sprintf("Run a shell command in the working folder, for at most %s. It gets no input. "+
		"Each call is a new shell, and background processes end with it.", shell.timeout())
	if shell.Sandbox {
		description += " It has no network, and can write only in the working folder."
	}
	tool := synth.NewTool("shell", description, func(ctx context.Context, a shellArgs) (string, error) {
		limited := shell
		if a.Timeout > 0 {
			limited.Timeout = min(shell.timeout(), time.Duration(a.Timeout)*time.Second)
		}
		g := k.workspace().newGate(ctx, "shell", a)
		if err := g.checkLine(a.Command, shell.Sandbox); err != nil {
			return "", err
		}
		output, _, err := limited.run(ctx, g, a.Command)
		return output, err
	}, synth.Write)
	// The agent's timeout would leave the call in doubt; ours is an ordinary result.
	tool.Timeout = -1
	tool.Interruptible = true
	return tool
}

func (s Shell) timeout() time.Duration { return cmp.Or(max(s.Timeout, 0), 2*time.Minute) }

// Run runs a command in root as the tool does, for a program that must know for itself
// how the command ended. The exit status is -1 after a timeout or a signal, and an error
// means that the command could not be run or ctx ended. The command is not judged, and
// nothing is recorded: within a run, call it in a [synth.Step].
func (s Shell) Run(ctx context.Context, root, command string) (output string, exitStatus int, _ error) {
	return s.run(ctx, workspace{dir: root}.newGate(ctx, "shell", shellArgs{Command: command}), command)
}

func (s Shell) run(ctx context.Context, g *gate, command string) (output string, exitStatus int, _ error) {
	dir, err := g.root.abs()
	if err != nil {
		return "", -1, err
	}
	program, err := exec.LookPath("bash")
	if err != nil {
		program, err = exec.LookPath("sh")
	}
	if err != nil {
		return "", -1, synth.Fatal(fault.New(fault.Config, "tools", "Install one; on Windows, Git for Windows has both.",
			"there is no bash or sh on PATH"))
	}
	argv := []string{program, "-c", "--", command}
	if s.Sandbox {
		prefix, restore, err := sandbox(ctx, g, s.Writable, program)
		if err != nil {
			return "", -1, err
		}
		defer restore()
		argv = append(prefix, argv...)
	}
	text := &proc.Output{Limit: 32_000}
	cmd := exec.Command(argv[0], argv[1:]...)
	printed := io.MultiWriter(text, synth.Progress(ctx))
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, printed, printed
	cmd.Env = append(append(proc.ModelEnviron(), unattended...), s.Env...)

	limited, cancel := context.WithTimeout(ctx, s.timeout())
	defer cancel()
	err = proc.Run(limited, cmd)

	var exit *exec.ExitError
	var status string
	switch {
	case err == nil:
		return cmp.Or(text.String(), "(no output)"), 0, nil
	case ctx.Err() != nil:
		return "", -1, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		status, exitStatus = fmt.Sprintf("timed out after %s and was stopped", s.timeout()), -1
	case errors.As(err, &exit):
		status, exitStatus = exit.String(), exit.ExitCode()
	default:
		return "", -1, err
	}
	return strings.TrimLeft(strings.TrimRight(text.String(), "\n")+"\n["+status+"]", "\n"), exitStatus, nil
}
