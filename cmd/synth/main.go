// Synth runs, tests and serves LLM agents. Run `synth help` for its commands.
package main

import (
	"os"

	"github.com/synth/synth/cmd/synth/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
