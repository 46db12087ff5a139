// Package testenv gives tests the real programs and data that they need. A
// server starts on loopback in a temporary folder and stops when the test ends.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips a test that lacks something, or fails it in CI, which installs everything.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing; .ci/setup must install it", what)
	}
	t.Skipf("%s is missing; .ci/setup installs it", what)
}

// Program returns the path of a program, or calls [Missing]. The version that
// .ci/setup pins comes before any other on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(filepath.Join(cmp.Or(os.Getenv("SYNTH_TOOLS"), "/opt/synth-tools"), "base", "bin", name))
	if err != nil {
		path, err = exec.LookPath(name)
	}
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Installed returns a path in the folder that .ci/setup fills, or calls [Missing].
func Installed(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("SYNTH_TOOLS"), "/opt/synth-tools"), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, name)
	}
	return path
}

// FrameworkPython returns an interpreter that has the Python agent frameworks, or calls [Missing].
func FrameworkPython(t testing.TB) string {
	t.Helper()
	python := Installed(t, "python/bin/python")
	if found, _ := filepath.Glob(filepath.Join(python, "../../lib/*/site-packages/strands")); found == nil {
		Missing(t, "strands-agents")
	}
	return python
}

// Root returns the folder of the module under test.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above the working folder (%v)", err)
	return ""
}

// Shared returns a path in the folder "shared" beside the module, which holds
// public test data. Without it the test is skipped, in CI too.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the optional test data ../shared/%s is missing", name)
	}
	return path
}
