package llm_test

import (
	"fmt"

	"github.com/synth/synth/llm"
)

func ExamplePrice_Cost() {
	price := &llm.Price{Input: 3, Cached: 0.3, Output: 15}
	fmt.Printf("$%.3f\n", price.Cost(llm.Usage{Input: 100_000, Cached: 90_000, Output: 1000}))
	// Output: $0.072
}
