// Package scripted is the model behind package synthtest and the model name "test".
package scripted

import (
	"context"
	"iter"
	"strings"

	"github.com/synth/synth/llm"
)

// A Model streams whatever Reply returns, a word at a time.
type Model struct {
	About llm.Info
	Reply func(context.Context, *llm.Request) (*llm.Reply, error)
}

// About describes a model that is free and can do everything.
func About() llm.Info {
	return llm.Info{Provider: "test", Price: &llm.Price{}, Schema: true, SchemaWithTools: true}
}

// Info implements llm.Model.
func (m *Model) Info() llm.Info { return m.About }

// Generate implements llm.Model. A reply that comes with an error is a stream that breaks off.
func (m *Model) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		if err := ctx.Err(); err != nil {
			yield(llm.Chunk{}, err)
			return
		}
		reply, err := m.Reply(ctx, req)
		if reply != nil && !streamParts(reply.Message.Parts, yield) {
			return
		}
		if err != nil {
			yield(llm.Chunk{}, err)
			return
		}
		if reply.Usage == (llm.Usage{}) {
			reply.Usage = llm.Usage{Input: len(req.Instructions)/4 + tokens(req.Messages...), Output: tokens(&reply.Message)}
		}
		yield(llm.Chunk{Reply: reply}, nil)
	}
}

func streamParts(parts []llm.Part, yield func(llm.Chunk, error) bool) bool {
	calls := 0
	for _, part := range parts {
		if part.Kind == llm.CallPart {
			calls++
			if !yield(llm.Chunk{Tool: part.Name, Args: string(part.Args), Call: calls}, nil) {
				return false
			}
			continue
		}
		for word := range strings.SplitAfterSeq(part.Text, " ") {
			chunk := llm.Chunk{Text: word}
			if part.Kind == llm.ReasoningPart {
				chunk = llm.Chunk{Reasoning: word}
			}
			if !yield(chunk, nil) {
				return false
			}
		}
	}
	return true
}

func tokens(messages ...*llm.Message) int {
	size := 0
	for _, m := range messages {
		for i := range m.Parts {
			size += len(m.Parts[i].Text) + len(m.Parts[i].Args)
		}
	}
	return size/4 + len(messages)
}
