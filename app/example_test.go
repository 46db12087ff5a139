package app_test

import (
	"github.com/synth/synth"
	"github.com/synth/synth/app"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

// With this as its main function, try `go run . run "Hello"`, `go run . serve` or `synth run . "Hello"`.
func Example() {
	agent := &synth.Agent{Name: "support", Model: synthtest.Script(synthtest.Say("It ships today."))}
	app.Main(app.Config{Store: sqlite.Open}, agent)
}
