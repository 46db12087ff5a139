package journal_test

import (
	"context"
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/journal/storetest"
)

func TestMemory(t *testing.T) {
	storetest.Suite{Create: func(*testing.T) func() journal.Store {
		db := journal.NewMemory()
		return func() journal.Store { return db }
	}}.Run(t)
}

func Example() {
	ctx, db := context.Background(), journal.NewMemory()
	w, err := db.Claim(ctx, "order-17", nil)
	if err != nil {
		log.Fatal(err)
	}
	err = w.Append(ctx, journal.Batch{
		Records: []journal.Record{{Seq: 1, Time: time.Now(), Kind: "run"}},
		Head:    &journal.Head{Kind: journal.RunLog, Status: journal.Running},
	})
	if err != nil {
		log.Fatal(err)
	}
	_, err = db.Claim(ctx, "order-17", nil)
	fmt.Println(err)
	// Output: "order-17" has another owner
}
