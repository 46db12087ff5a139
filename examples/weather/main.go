package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/synth/synth"
	"github.com/synth/synth/provider"
)

type place struct {
	City string `json:"city" jsonschema:"name of the city"`
}

func main() {
	weather := synth.NewTool("weather", "Current weather for a city.",
		func(_ context.Context, p place) (string, error) { return "4 °C and rain in " + p.City, nil })
	agent := &synth.Agent{Model: provider.Model(os.Getenv("MODEL")), Tools: []synth.Tool{weather}}
	res, err := agent.Run(context.Background(), os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Text)
}
