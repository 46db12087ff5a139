package testenv

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// GoSource returns the folder of the Go distribution's source, a large real tree.
func GoSource(t testing.TB) string {
	t.Helper()
	root, err := exec.Command(Program(t, "go"), "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	dir, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(root)), "src"))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
