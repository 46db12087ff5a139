package storetest_test

import (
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
