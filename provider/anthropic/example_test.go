package anthropic_test

import (
	"fmt"

	"github.com/synth/synth/provider/anthropic"
)

func ExampleConfig_Model() {
	model := anthropic.Config{NoCache: true}.Model("claude-sonnet-5-5")
	fmt.Println(model.Info(), model.Info().Window)
	// Output: anthropic/claude-sonnet-5-5 1000000
}
