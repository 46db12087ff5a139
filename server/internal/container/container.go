// Package container runs one command under Podman, Docker or bubblewrap.
package container

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/synth/synth/internal/proc"
)

// An Engine is a command such as podman, with any flags of its own.
type Engine []string

// A Spec describes a container. It sees its mounts, a private /tmp, and its image or
// else this machine's programs, read-only.
type Spec struct {
	Image, Network string
	Memory         int64
	Mounts         []Mount
	Dir            string
	// Env is the whole environment. Its values are kept off command lines.
	Env     []string
	Command []string
	Output  io.Writer
}

// A Mount shows a file or folder inside.
type Mount struct {
	From, To string
	Writable bool
}

const (
	emptyImage = "localhost/synth-empty"
	// grace is how long a command has to end once its stdin is closed.
	grace = 5 * time.Second
)

var system = []string{"/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"}

func (e Engine) is(name string) bool { return filepath.Base(e[0]) == name }

func (e Engine) command(args ...string) *exec.Cmd {
	return exec.Command(e[0], slices.Concat(e[1:], args)...)
}

// Choose returns the given engine, or else the first that can run a container here.
func Choose(ctx context.Context, given Engine, like Spec) (Engine, error) {
	candidates := []Engine{{"podman"}, {"docker"}, {"bwrap"}}
	if len(given) > 0 {
		candidates = []Engine{given}
	}
	var faults error
	for _, e := range candidates {
		var output bytes.Buffer
		ctx, cancel := context.WithTimeout(ctx, 5*time.Minute) // an image may have to be pulled
		_, err := exec.LookPath(e[0])
		if err == nil && like.Image == "" && !e.is("bwrap") {
			cmd := e.command("import", "-", emptyImage)
			cmd.Stdin, cmd.Stderr = bytes.NewReader(make([]byte, 1024)), &output // an empty tar file
			err = proc.Run(ctx, cmd)
		}
		if err == nil {
			output.Reset()
			err = e.Run(ctx, Spec{Image: like.Image, Network: like.Network, Memory: like.Memory, Dir: "/", Command: []string{"/bin/true"}, Output: &output})
		}
		if cancel(); err == nil {
			return e, nil
		}
		faults = errors.Join(faults, fmt.Errorf("%s: %w %.300s", e[0], err, strings.TrimSpace(output.String())))
	}
	return nil, faults
}

// Run runs a container to its end. When ctx ends, or this process, the command's stdin
// is closed; if it does not leave then, it is killed.
func (e Engine) Run(ctx context.Context, s Spec) error {
	if s.Image == "" {
		for _, dir := range system {
			if _, err := os.Stat(dir); err == nil {
				s.Mounts = append(slices.Clip(s.Mounts), Mount{From: dir, To: dir})
			}
		}
	}
	name := "synth-" + strings.ToLower(rand.Text())
	var cmd *exec.Cmd
	if e.is("bwrap") {
		if s.Image != "" {
			return errors.New("bubblewrap cannot run an image")
		}
		cmd = e.command(bubblewrapArgs(s)...)
		cmd.Env = append([]string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/tmp"}, s.Env...)
	} else {
		cmd = e.command(e.runArgs(name, s)...)
		cmd.Env = append(cmd.Environ(), s.Env...)
	}
	cmd.Stdout, cmd.Stderr = s.Output, s.Output
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	process, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	select {
	case <-process.Done():
	case <-ctx.Done():
		stdin.Close()
		select {
		case <-process.Done():
		case <-time.After(grace):
		}
	}
	if process.Stop(0); process.Wait() != nil && !e.is("bwrap") {
		_ = e.command("kill", name).Run() // it outlives its engine's command, if that was killed
	}
	return cmp.Or(ctx.Err(), process.Wait())
}

func (e Engine) runArgs(name string, s Spec) []string {
	args := []string{
		"run", "--rm", "-i", "--name", name, "--read-only", "--tmpfs", "/tmp", "--cap-drop", "all", "--security-opt", "no-new-privileges",
		"--memory", fmt.Sprint(s.Memory), "--memory-swap", fmt.Sprint(s.Memory), "--pids-limit", "1024",
		"--ulimit", "nofile=1024:1024", "--ulimit", "nproc=4096:4096", "--workdir", s.Dir, "--env", "HOME=/tmp", "--entrypoint", s.Command[0],
	}
	if e.is("docker") { // whose root is this machine's
		args = append(args, "--user", fmt.Sprint(os.Getuid(), ":", os.Getgid()))
	}
	if s.Network != "" {
		args = append(args, "--network", s.Network)
	}
	for _, m := range s.Mounts {
		args = append(args, "--volume", m.From+":"+m.To+map[bool]string{false: ":ro", true: ":rw"}[m.Writable])
	}
	for _, entry := range s.Env {
		variable, _, _ := strings.Cut(entry, "=")
		args = append(args, "--env", variable)
	}
	return append(append(args, cmp.Or(s.Image, emptyImage)), s.Command[1:]...)
}

func bubblewrapArgs(s Spec) []string {
	args := []string{
		"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev",
		"--size", fmt.Sprint(s.Memory), "--tmpfs", "/tmp",
	}
	if s.Network != "none" {
		args = append(args, "--share-net", "--ro-bind-try", "/etc/resolv.conf", "/etc/resolv.conf", "--ro-bind-try", "/etc/hosts", "/etc/hosts")
	}
	for _, m := range s.Mounts {
		args = append(args, map[bool]string{false: "--ro-bind", true: "--bind"}[m.Writable], m.From, m.To)
	}
	// Without a control group, memory is limited for each process.
	args = append(args, "--chdir", s.Dir, "/bin/sh", "-c", `ulimit -d "$0" && exec "$@"`, fmt.Sprint(s.Memory>>10))
	return append(args, s.Command...)
}
