package llm_test

import (
	"context"
	"fmt"
	"iter"
	"log"
	"strings"

	"github.com/synth/synth/llm"
)

// shouter repeats the last message in capitals.
type shouter struct{}

func (shouter) Info() llm.Info { return llm.Info{Provider: "acme", Name: "shouter", NoTools: true} }

func (shouter) Generate(_ context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		text := strings.ToUpper(req.Messages[len(req.Messages)-1].Text())
		reply := &llm.Reply{Message: *llm.NewMessage(llm.Assistant, text), Stop: llm.StopEnd, Usage: llm.Usage{Unknown: true}}
		if yield(llm.Chunk{Text: text}, nil) {
			yield(llm.Chunk{Reply: reply}, nil)
		}
	}
}

func ExampleModel() {
	var model llm.Model = shouter{}
	req := &llm.Request{Messages: []*llm.Message{llm.NewMessage(llm.User, "hello")}}
	reply, err := llm.Collect(model.Generate(context.Background(), req))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Info(), reply.Message.Text(), reply.Stop)
	// Output: acme/shouter HELLO end
}
