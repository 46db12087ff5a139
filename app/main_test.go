package app_test

import (
	"os"
	"testing"
)

// TestMain makes the test binary the program of Example when it is given the command run.
// Main exits its process, so an example can show its output only from a child process.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "run" {
		Example()
	}
	m.Run()
}
