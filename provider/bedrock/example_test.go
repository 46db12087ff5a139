package bedrock_test

import (
	"fmt"

	"github.com/synth/synth/provider/bedrock"
)

func ExampleConfig_Model() {
	model := bedrock.Config{Region: "eu-west-1"}.Model("eu.anthropic.claude-sonnet-4-6")
	fmt.Println(model.Info(), model.Info().Window)
	// Output: bedrock/eu.anthropic.claude-sonnet-4-6 1000000
}
