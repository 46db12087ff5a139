package proc

import (
	"os/exec"
	"syscall"
)

func dieWithParent(cmd *exec.Cmd, force bool) {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM
	if force {
		cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	}
}
