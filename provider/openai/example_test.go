package openai_test

import (
	"fmt"

	"github.com/synth/synth/provider/openai"
)

func ExampleConfig_Chat() {
	model := openai.Config{BaseURL: "http://127.0.0.1:8000/v1", Window: 8192}.Chat("my-model")
	fmt.Println(model.Info(), model.Info().Window)
	// Output: openai-chat/my-model 8192
}
