package gemini_test

import (
	"fmt"

	"github.com/synth/synth/provider/gemini"
)

func ExampleConfig_Model() {
	model := gemini.Config{NoStream: true}.Model("gemini-2.5-flash")
	fmt.Println(model.Info(), model.Info().Window)
	// Output: gemini/gemini-2.5-flash 1048576
}
