package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// Windows has no polite signal for a process without a window.
func signalGroup(leader *os.Process, _ bool) {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run() != nil {
		_ = leader.Kill() // fails only if it is gone
	}
}

// A tree cannot be found once its root has exited.
func killRemains(*os.Process) {}

// A watcher does nothing on Windows.
type watcher struct{}

func startWatcher(bool) *watcher   { return nil }
func (*watcher) watch(*os.Process) {}
func (*watcher) dismiss()          {}
