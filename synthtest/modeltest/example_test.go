package modeltest_test

import (
	"context"
	"fmt"
	"iter"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest/modeltest"
)

// unfinished streams its text, and forgets the reply.
type unfinished struct{}

func (unfinished) Info() llm.Info { return llm.Info{Provider: "acme"} }

func (unfinished) Generate(context.Context, *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) { yield(llm.Chunk{Text: "Hello"}, nil) }
}

func ExampleGenerate() {
	_, err := modeltest.Generate(context.Background(), unfinished{}, &llm.Request{})
	fmt.Println(err)
	// Output: the model breaks its contract: the stream ended with neither a reply nor an error
}
