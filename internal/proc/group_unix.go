//go:build unix

package proc

import (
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
