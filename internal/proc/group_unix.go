//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// A new session is a new group that also has no controlling terminal, so a
// password prompt fails instead of waiting.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
}

func signalGroup(leader *os.Process, force bool) {
	signal := syscall.SIGTERM
	if force {
		signal = syscall.SIGKILL
	}
	_ = syscall.Kill(-leader.Pid, signal) // fails only if the group is gone
}

func killRemains(leader *os.Process) { signalGroup(leader, true) }

// A watcher is a shell that ends a group if this process dies, which it learns from
// the end of its input. The parent-death signal reaches only the leader.
// It is nil, and does nothing, in an image without a shell.
type watcher struct {
	cmd   *exec.Cmd
	input io.Writer
}

// startWatcher is called before the group starts, so that the group is never long without one.
func startWatcher(force bool) *watcher {
	script := `read group || exit; read _; `
	if !force {
		script += `kill -s TERM -- "-$group" && sleep 1; `
	}
	cmd := exec.Command("/bin/sh", "-c", script+`kill -s KILL -- "-$group"`)
	cmd.Dir, cmd.Env = "/", []string{"PATH=/bin:/usr/bin"}
	isolate(cmd)
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &watcher{cmd, input}
}

func (w *watcher) watch(leader *os.Process) {
	if w != nil {
		fmt.Fprintln(w.input, leader.Pid)
	}
}

func (w *watcher) dismiss() {
	if w != nil {
		_ = w.cmd.Process.Kill()
		_ = w.cmd.Wait()
	}
}
