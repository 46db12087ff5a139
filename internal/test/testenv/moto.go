package testenv

import (
	"net"
	"os"
	"os/exec"
	"testing"
)

// Moto starts moto, which stands in for AWS's older services.
func Moto(t testing.TB) *Database {
	t.Helper()
	server, port := Installed(t, "moto/bin/moto_server"), unusedPort(t)
	d := &Database{
		URL: "http://127.0.0.1:" + port,
		t:   t, crash: os.Kill,
		command: func() *exec.Cmd {
			cmd := exec.Command(server, "-H", "127.0.0.1", "-p", port)
			cmd.Env = []string{"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=testing", "AWS_SECRET_ACCESS_KEY=testing"}
			return cmd
		},
		ready: func() bool {
			conn, err := net.Dial("tcp", "127.0.0.1:"+port)
			return err == nil && conn.Close() == nil
		},
	}
	t.Cleanup(d.Stop)
	d.Start()
	return d
}
