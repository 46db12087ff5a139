package testenv

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"
)

// Redis starts Valkey with an append-only file. Any arguments are further settings.
func Redis(t testing.TB, args ...string) *Database {
	t.Helper()
	server, dir, port := Program(t, "valkey-server"), t.TempDir(), unusedPort(t)
	args = append([]string{"--bind", "127.0.0.1", "--port", port, "--dir", dir, "--requirepass", Password, "--appendonly", "yes", "--save", ""}, args...)
	d := &Database{
		URL: "redis://:" + Password + "@127.0.0.1:" + port,
		t:   t, crash: os.Kill,
		command: func() *exec.Cmd { return exec.Command(server, args...) },
		ready: func() bool {
			conn, err := net.Dial("tcp", "127.0.0.1:"+port)
			if err != nil {
				return false
			}
			defer conn.Close()
			_ = conn.SetDeadline(time.Now().Add(time.Second))
			fmt.Fprintf(conn, "AUTH %s\r\nPING\r\n", Password)
			const want = "+OK\r\n+PONG"
			reply := make([]byte, len(want))
			_, err = io.ReadFull(conn, reply)
			return err == nil && string(reply) == want
		},
	}
	t.Cleanup(d.Stop)
	d.Start()
	return d
}
