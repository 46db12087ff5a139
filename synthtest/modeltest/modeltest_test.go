package modeltest

import (
	"context"
	"errors"
	"iter"
	"testing"

	"github.com/synth/synth/llm"
)

// fake is a correct model, until a test gives it a fault.
type fake struct {
	spoil                      func(*llm.Request, *llm.Reply)
	err                        error
	nameless, deaf, clingy     bool
	withoutReply, afterTheLast bool
}

func (f fake) Info() llm.Info {
	if f.nameless {
		return llm.Info{}
	}
	return llm.Info{Provider: "fake", Schema: true}
}

func (f fake) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		if err := errors.Join(f.err, ctx.Err()); err != nil && !f.deaf {
			yield(llm.Chunk{}, err)
			return
		}
		reply := &llm.Reply{Message: *llm.NewMessage(llm.Assistant, `{"city":"Oslo"}`), Stop: llm.StopEnd, Usage: llm.Usage{Input: 5, Output: 5}}
		if req.MaxTokens > 0 {
			reply.Stop = llm.StopLength
		} else if req.ToolChoice == "required" {
			reply.Stop = llm.StopTools
			reply.Message.Parts = []llm.Part{{Kind: llm.CallPart, ID: "a", Name: req.Tools[0].Name, Args: []byte(`{"city":"Oslo"}`)}}
		}
		if !yield(llm.Chunk{Text: reply.Message.Text()}, nil) && !f.clingy || f.withoutReply {
			return
		}
		if f.spoil != nil {
			f.spoil(req, reply)
		}
		if yield(llm.Chunk{Reply: reply}, nil) && f.afterTheLast {
			yield(llm.Chunk{}, nil)
		}
	}
}

func TestACorrectModelPasses(t *testing.T) { Suite{Model: fake{}}.Run(t) }

func TestEachFaultIsFound(t *testing.T) {
	reply := func(spoil func(*llm.Reply)) fake {
		return fake{spoil: func(_ *llm.Request, r *llm.Reply) { spoil(r) }}
	}
	for name, model := range map[string]fake{
		"no provider":            {nameless: true},
		"ignores the context":    {deaf: true},
		"ignores a break":        {clingy: true},
		"no reply":               {withoutReply: true},
		"chunk after the reply":  {afterTheLast: true},
		"unclassified error":     {err: errors.New("boom")},
		"changes the request":    {spoil: func(req *llm.Request, _ *llm.Reply) { req.Messages[0].Parts[0].Text = "" }},
		"text unlike the chunks": reply(func(r *llm.Reply) { r.Message.Parts = append(r.Message.Parts, llm.Text("!")) }),
		"no role":                reply(func(r *llm.Reply) { r.Message.Role = "" }),
		"no stop":                reply(func(r *llm.Reply) { r.Stop = "" }),
		"always ends":            reply(func(r *llm.Reply) { r.Stop = llm.StopEnd }),
		"zero usage":             reply(func(r *llm.Reply) { r.Usage = llm.Usage{} }),
		"cache beside input":     reply(func(r *llm.Reply) { r.Usage.Cached = 500 }),
		"no call id":             reply(func(r *llm.Reply) { r.Message.Parts[0].ID = "" }),
		"renamed tool":           reply(func(r *llm.Reply) { r.Message.Parts[0].Name = "weather_now" }),
		"null arguments":         reply(func(r *llm.Reply) { r.Message.Parts[0].Args = []byte("null") }),
		"opaque is not JSON":     reply(func(r *llm.Reply) { r.Message.Parts[0].Opaque = []byte("sig") }),
	} {
		found := false
		for _, check := range checks {
			found = found || errors.Is(check.run(Suite{Model: model}, t.Context()), ErrContract)
		}
		if !found {
			t.Errorf("no check finds: %s", name)
		}
	}
}
