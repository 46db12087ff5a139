package erase_test

import (
	"context"
	"fmt"
	"log"

	"github.com/synth/synth"
	"github.com/synth/synth/erase"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func ExamplePerson() {
	ctx, acme := context.Background(), journal.Tenant(journal.NewMemory(), "acme")
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("Hello, Ada."))}
	_, err := agent.Run(ctx, "I am Ada.", synth.WithStore(acme), synth.WithThread("t1"), synth.WithLabels(map[string]string{"user": "ada"}))
	if err != nil {
		log.Fatal(err)
	}

	report, err := erase.Person(ctx, acme, erase.Who{Label: "user", Value: "ada"})
	if err != nil {
		log.Fatal(err)
	}
	usage, err := synth.SumUsage(ctx, acme, synth.UsageQuery{GroupBy: []string{"label:user"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Runs, report.Threads, usage.Groups[0].Group, usage.Total.Runs)
	// Output: 1 1 map[label:user:(erased)] 1
}
