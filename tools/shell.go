package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/proc"
)

// Shell configures the shell tool, which runs Bash, or sh where there is none.
// Without Sandbox a command can do whatever this process can.
type Shell struct {
	// Timeout is how long a command may run. The model may ask for less. Zero
	// means two minutes.
	Timeout time.Duration
	// Env adds NAME=value entries. Commands otherwise get this process's
	// environment without provider keys.
	Env []string
	// Sandbox confines writes to the root and cuts the network. It needs Linux
	// and bubblewrap, and without them no command runs.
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
	if shell.Timeout <= 0 {
		shell.Timeout = 2 * time.Minute
	}
	description := fmt.Sprintf("Run a shell command in the working folder, for at most %s. It gets no input. "+
		"Each call is a new shell, and background processes end with it.", shell.Timeout)
	if shell.Sandbox {
		description += " It has no network, and can write only in the working folder."
	}
	tool := synth.NewTool("shell", description, func(ctx context.Context, a shellArgs) (string, error) {
		return shell.run(ctx, workspace{k.Root}, a)
	}, synth.Write)
	// The agent's timeout would leave the call in doubt; ours is an ordinary result.
	tool.Timeout = -1
	return tool
}

func (s Shell) run(ctx context.Context, w workspace, a shellArgs) (string, error) {
	dir, err := w.abs()
	if err != nil {
		return "", err
	}
	program, err := exec.LookPath("bash")
	if err != nil {
		program, err = exec.LookPath("sh")
	}
	if err != nil {
		return "", synth.Fatal(configError("there is no bash or sh on PATH", "Install one; on Windows, Git for Windows has both."))
	}
	argv := []string{program, "-c", "--", a.Command}
	if s.Sandbox {
		prefix, err := sandbox(ctx, dir, s.Writable, program)
		if err != nil {
			return "", err
		}
		argv = append(prefix, argv...)
	}
	output := &proc.Output{Limit: 32_000}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
	cmd.Env = append(append(proc.Environ(), unattended...), s.Env...)

	timeout := s.Timeout
	if a.Timeout > 0 {
		timeout = min(timeout, time.Duration(a.Timeout)*time.Second)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = proc.Run(limited, cmd)

	var exit *exec.ExitError
	var status string
	switch {
	case err == nil:
		return cmp.Or(output.String(), "(no output)"), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		status = fmt.Sprintf("timed out after %s and was stopped", timeout)
	case errors.As(err, &exit):
		status = exit.String()
	default:
		return "", err
	}
	return strings.TrimLeft(strings.TrimRight(output.String(), "\n")+"\n["+status+"]", "\n"), nil
}
