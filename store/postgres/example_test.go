package postgres_test

import (
	"context"
	"errors"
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

// Open checks the URL before it connects. Its errors never quote the URL, which may hold a password.
func ExampleOpen_badSetting() {
	_, err := postgres.Open(context.Background(), "postgres://app@localhost/app?lease=20")
	if failure, ok := errors.AsType[*journal.Error](err); ok {
		fmt.Println(failure.Message)
		fmt.Println(failure.Suggestion)
	}
	// Output:
	// lease in the store's URL is not a duration
	// Give it a unit, as in lease=10s.
}
