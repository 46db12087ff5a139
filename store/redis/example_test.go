package redis_test

import (
	"context"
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
