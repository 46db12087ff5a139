package redis_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/redis"
)

func ExampleOpen() {
	ctx := context.Background()
	db, err := redis.Open(ctx, "redis://localhost:6379/0?prefix=support")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	paused, err := db.List(ctx, journal.Query{Status: []journal.Status{journal.Paused}})
	fmt.Println(len(paused), err)
}

// Open checks the URL before it connects. Its errors never quote the URL, which may hold a password.
func ExampleOpen_badSetting() {
	_, err := redis.Open(context.Background(), "redis://localhost:6379/0?lease=20")
	if failure, ok := errors.AsType[*journal.Error](err); ok {
		fmt.Println(failure.Message)
		fmt.Println(failure.Suggestion)
	}
	// Output:
	// lease in the store's URL is not a duration
	// Give it a unit, as in lease=10s.
}
