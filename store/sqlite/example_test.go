package sqlite_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/synth/synth"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "runs")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, model := context.Background(), synthtest.Script(synthtest.Say("It ships today."))
	agent := &synth.Agent{Model: model}

	for range 2 { // as two processes would
		db, err := sqlite.Open(ctx, filepath.Join(dir, "runs.db"))
		if err != nil {
			log.Fatal(err)
		}
		res, err := agent.Run(ctx, "Where is order 17?", synth.WithStore(db), synth.WithRunID("order-17"))
		if db.Close(); err != nil {
			log.Fatal(err)
		}
		fmt.Println(res.Text, "Model calls:", model.Calls())
	}
	// Output:
	// It ships today. Model calls: 1
	// It ships today. Model calls: 1
}
