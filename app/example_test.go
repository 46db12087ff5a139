package app_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"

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

// The command run prints the agent's answer. Here os.Args[0] is a program whose main function is
// the one in the package's first example.
func Example_run() {
	dir, err := os.MkdirTemp("", "support")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	program := exec.Command(os.Args[0], "run", "Where is my order?")
	program.Env = []string{"SYNTH_STORE=" + filepath.Join(dir, "runs.db")}
	program.Stdout = os.Stdout
	if err := program.Run(); err != nil {
		log.Fatal(err)
	}
	// Output: It ships today.
}
