package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Temporal starts Temporal's development server, on a file. Its URL is HOST:PORT.
func Temporal(t testing.TB) *Database {
	t.Helper()
	program, port, file := Program(t, "temporal"), unusedPort(t), filepath.Join(t.TempDir(), "temporal.db")
	d := &Database{URL: "127.0.0.1:" + port, t: t, crash: os.Kill}
	d.command = func() *exec.Cmd {
		return exec.Command(program, "server", "start-dev", "--ip", "127.0.0.1", "--port", port, "--headless", "--db-filename", file,
			"--sqlite-pragma", "journal_mode=WAL", "--log-level", "error", "--dynamic-config-value", "frontend.enableServerVersionCheck=false")
	}
	d.ready = func() bool {
		return exec.Command(program, "operator", "namespace", "describe", "-n", "default", "--address", d.URL).Run() == nil
	}
	t.Cleanup(d.Stop)
	d.Start()
	return d
}
