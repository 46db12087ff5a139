package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// AwaitGone fails the test unless the process whose id is in a file ends within ten seconds.
func AwaitGone(t testing.TB, pidFile string) {
	t.Helper()
	pid := strings.TrimSpace(string(AwaitFile(t, pidFile)))
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		// An orphan stays a zombie where nothing reaps it, as in many containers.
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
	}
	t.Fatalf("the process %s is still running", pid)
}

// AwaitFile returns a file's content once it has any.
func AwaitFile(t testing.TB, path string) []byte {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(path); len(data) > 0 {
			return data
		}
	}
	t.Fatalf("%s did not appear", path)
	return nil
}

// OwnNetwork is for a test whose programs bind every interface. It runs the test again
// in a network that has only loopback, and reports whether this is that run.
func OwnNetwork(t *testing.T) bool {
	t.Helper()
	if os.Getenv("SYNTH_TEST_OWN_NETWORK") != "" {
		return true
	}
	unshare, ip := Program(t, "unshare"), Program(t, "ip")
	flags := "-n"
	if os.Geteuid() != 0 {
		flags = "-rn"
	}
	if exec.Command(unshare, flags, "true").Run() != nil {
		Missing(t, "leave to make a network namespace")
	}
	cmd := exec.CommandContext(t.Context(), unshare, flags, "sh", "-c", `"$0" link set lo up && exec "$@"`, ip, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SYNTH_TEST_OWN_NETWORK=1", "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err)
	}
	return false
}
