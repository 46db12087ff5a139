//go:build unix

package proc

import (
	"os"
	"os/exec"
	"strconv"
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

// watch starts a shell that ends the leader's group if this process dies, which it
// learns from the end of its input. The parent-death signal reaches only the leader.
func watch(leader *os.Process) (dismiss func()) {
	cmd := exec.Command("/bin/sh", "-c", `read _; kill -s TERM -- "-$0" && sleep 1; kill -s KILL -- "-$0"`, strconv.Itoa(leader.Pid))
	cmd.Dir, cmd.Env = "/", []string{"PATH=/bin:/usr/bin"}
	isolate(cmd)
	if _, err := cmd.StdinPipe(); err != nil || cmd.Start() != nil {
		return func() {} // an image without a shell
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}
