// Flows runs one of a newsroom's arrangements of agents:
//
//	go run ./examples/flows pipeline "The harbour bridge reopens on Monday."
//
// The others are delegate, map, graph, team, handoff and correct. MODEL names the model.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/provider"
)

func main() {
	system, err := newsroom(provider.Model(os.Getenv("MODEL")))
	if err != nil {
		log.Fatal(err)
	}
	for _, entrypoint := range flow.Entrypoints(system) {
		if len(os.Args) == 3 && entrypoint.Describe().Name == os.Args[1] {
			res, err := synth.Run(context.Background(), entrypoint, os.Args[2], synth.WithApprover(askOnTerminal))
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(res.Text)
			return
		}
	}
	log.Fatalf("usage: flows ENTRYPOINT INPUT\n\n%s", flow.Inspect(system))
}

func askOnTerminal(_ context.Context, item synth.Pending) (synth.Answer, error) {
	fmt.Printf("%s\n%q\nApprove? [y/N] ", item.Prompt, item.Args)
	var word string
	_, _ = fmt.Scanln(&word)
	if word == "y" {
		return synth.Answer{Action: synth.Approve}, nil
	}
	return synth.Answer{Action: synth.Reject}, nil
}
