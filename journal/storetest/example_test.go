package storetest_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
)

func ExampleSuite() {
	var t *testing.T // the parameter of your test function
	storetest.Suite{Create: func(*testing.T) func() journal.Store {
		db := journal.NewMemory() // for a real database, create an empty one here and connect in the returned function
		return func() journal.Store { return db }
	}}.Run(t)
}

func TestStore(t *testing.T) {
	storetest.Suite{Create: func(*testing.T) func() journal.Store {
		db := journal.NewMemory()
		return func() journal.Store { return db }
	}}.Run(t)
}

// Each check is a subtest, so go test -run can pick out the one that a store fails.
// Here TestStore is a test function that calls Run.
func ExampleSuite_Run() {
	out, _ := exec.Command(os.Args[0], "-test.v", "-test.run", "TestStore/FormerOwnerIsFenced").Output() //nolint:gosec // it is this test binary
	for line := range strings.Lines(string(out)) {
		if _, result, ok := strings.Cut(line, "--- "); ok {
			name, _, _ := strings.Cut(result, " (")
			fmt.Println(name)
		}
	}
	// Output:
	// PASS: TestStore
	// PASS: TestStore/FormerOwnerIsFenced
}
