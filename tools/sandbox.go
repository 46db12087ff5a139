package tools

import (
	"context"
	"os"
	"os/exec"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
)

// sandbox returns the words that confine the command after them. It tries them
// first, so that a sandbox that cannot start is not taken for a failed command.
// Call restore when the command has ended.
func sandbox(ctx context.Context, g *gate, writable []string, shell string) (words []string, restore func(), _ error) {
	refuse := func(cause string) error {
		return synth.Fatal(fault.New(fault.Config, "tools", "It needs Linux, the bubblewrap package, and user namespaces enabled.",
			"the shell's sandbox is unavailable, so the command was not run: %s", cause))
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, nil, refuse("bwrap is not on PATH")
	}
	argv := []string{
		bwrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc",
		"--tmpfs", "/tmp", "--setenv", "TMPDIR", "/tmp", "--setenv", "XDG_CACHE_HOME", "/tmp/.cache",
	}
	// A read-only mount does not stop a connection to a socket, and daemons keep theirs here.
	if _, err := os.Stat("/run"); err == nil {
		argv = append(argv, "--tmpfs", "/run")
	}
	var folders []string
	for _, folder := range append([]string{"."}, writable...) {
		folder = followLinks(g.root.join(folder))
		folders = append(folders, folder)
		argv = append(argv, "--bind", folder, folder)
	}
	mounts, hidden := g.mounts(folders)
	argv = append(argv, mounts...)
	argv = append(argv, "--chdir", g.dir, "--")

	trial := exec.CommandContext(ctx, bwrap, argv[1:]...)
	trial.Args = append(trial.Args, shell, "-c", ":")
	if output, err := trial.CombinedOutput(); err != nil {
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		return nil, nil, refuse(strings.TrimSpace(string(output) + " " + err.Error()))
	}
	words, restore = withGit(ctx, argv, shell, g.dir, hidden)
	return words, restore, nil
}
