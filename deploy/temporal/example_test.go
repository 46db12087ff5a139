package temporal_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/synth/synth"
	"github.com/synth/synth/app"
	"github.com/synth/synth/deploy/temporal"
	"github.com/synth/synth/store/postgres"
	"github.com/synth/synth/synthtest"
)

// With SYNTH_STORE and SYNTH_TEMPORAL set, start this program's serve and worker commands on any number of machines.
func Example() {
	agent := &synth.Agent{Name: "support", Model: synthtest.Script(synthtest.Say("It ships today."))}
	app.Main(app.Config{Store: postgres.Open, Driver: temporal.Dial}, agent)
}

// Dial checks the form of the address before it connects. The port is required.
func ExampleDial_invalidAddress() {
	_, err := temporal.Dial(context.Background(), "temporal")
	fmt.Println(errors.Is(err, synth.ErrConfig))
	// Output: true
}
