package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// Postgres starts PostgreSQL. Its URL names the superuser and the database "postgres".
func Postgres(t testing.TB) *Database {
	t.Helper()
	initdb, postgres, isReady := Program(t, "initdb"), Program(t, "postgres"), Program(t, "pg_isready")
	// Not t.TempDir, whose parent only this user may enter.
	dir, err := os.MkdirTemp("", "synth-postgres-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	var prefix []string
	if os.Geteuid() == 0 { // Postgres refuses root
		prefix = []string{Program(t, "setpriv"), "--reuid=nobody", "--regid=nogroup", "--clear-groups"}
		err = exec.Command("chown", "nobody", dir).Run()
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "password"), []byte(Password), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	command := func(args ...string) *exec.Cmd {
		args = append(prefix[:len(prefix):len(prefix)], args...)
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir = dir
		return cmd
	}
	if out, err := command(initdb, "-D", "data", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	port := unusedPort(t)
	d := &Database{
		URL: "postgres://postgres:" + Password + "@127.0.0.1:" + port + "/postgres?sslmode=disable",
		t:   t, crash: syscall.SIGQUIT,
		// Tests crash the server, never the machine, so it need not wait for the disk.
		command: func() *exec.Cmd {
			return command(postgres, "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
		},
		ready: func() bool { return exec.Command(isReady, "-q", "-h", "127.0.0.1", "-p", port).Run() == nil },
	}
	t.Cleanup(d.Stop)
	d.Start()
	return d
}
