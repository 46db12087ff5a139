package ollama_test

import (
	"fmt"

	"github.com/synth/synth/provider/ollama"
)

func ExampleConfig_Model() {
	model := ollama.Config{Window: 32768}.Model("qwen3")
	fmt.Println(model.Info(), model.Info().Window)
	// Output: ollama/qwen3 32768
}
