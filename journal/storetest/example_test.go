package storetest_test

import (
	"testing"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
)

func ExampleSuite() {
	var t *testing.T // your test's
	storetest.Suite{Create: func(*testing.T) func() journal.Store {
		db := journal.NewMemory() // for a database: make an empty one here, and connect in the function
		return func() journal.Store { return db }
	}}.Run(t)
}
