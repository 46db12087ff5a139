package testenv

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// A Database is a server that a test can stop and start again on the same data.
type Database struct {
	// URL is its address, with the password.
	URL string

	t       testing.TB
	command func() *exec.Cmd
	ready   func() bool
	crash   os.Signal
	process *os.Process
	exited  chan struct{}
}

// Password is the password of every Database, so that tests can look for it in errors.
const Password = "hunter2-secret"

// Start starts a stopped server and waits until it answers.
func (d *Database) Start() {
	d.t.Helper()
	var output bytes.Buffer
	cmd := d.command()
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		d.t.Fatal(err)
	}
	exited := make(chan struct{})
	d.process, d.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	for deadline := time.Now().Add(time.Minute); !d.ready(); {
		if time.Now().After(deadline) {
			d.Stop()
		}
		select {
		case <-exited:
			d.t.Fatalf("%s did not start:\n%s", cmd.Path, &output)
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// Stop ends the server as a crash would, with no chance to save anything.
func (d *Database) Stop() {
	if d.process == nil {
		return
	}
	if d.process.Signal(d.crash) != nil {
		_ = d.process.Kill()
	}
	<-d.exited
	d.process = nil
}

// Restart is Stop and then Start.
func (d *Database) Restart() {
	d.t.Helper()
	d.Stop()
	d.Start()
}

func unusedPort(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}
