package local_test

import (
	"fmt"
	"os"

	"github.com/synth/synth/provider/local"
)

func ExampleServer() {
	model := &local.Server{Model: "small", Progress: os.Stderr}
	defer model.Close()

	// The weights are fetched, and the server started, at an agent's first request.
	fmt.Println(model.Info(), model.Info().Window)
	// Output: local/Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf 8192
}
