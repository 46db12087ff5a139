package postgres_test

import (
	"context"
	"fmt"
	"log"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/postgres"
)

func ExampleOpen() {
	ctx := context.Background()
	db, err := postgres.Open(ctx, "postgres://app@localhost/app?lease=20s")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	paused, err := db.List(ctx, journal.Query{Status: []journal.Status{journal.Paused}})
	fmt.Println(len(paused), err)
}
