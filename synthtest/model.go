// Package synthtest tests agents without a provider: with a scripted model, a
// function as the model, or a recording of a real run.
//
//	agent.Model = synthtest.Script(
//		synthtest.Call("weather", `{"city": "Oslo"}`),
//		synthtest.Say("Take a coat."),
//	)
package synthtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/scripted"
	"github.com/synth/synth/llm"
)

// A Reply is one thing that a [Model] does when asked.
type Reply struct {
	Text, Reasoning string
	Calls           []llm.Part
	// Stop is worked out if empty, and Usage is estimated from sizes if zero.
	Stop  llm.Stop
	Usage llm.Usage
	// Err fails the attempt, after any Text has been streamed.
	Err error
}

// Say returns a reply that gives an answer. A string is sent as text. Any other value is sent
// as JSON, for a typed answer.
func Say(answer any) Reply {
	if text, ok := answer.(string); ok {
		return Reply{Text: text}
	}
	data, err := strictjson.Marshal(answer)
	return Reply{Text: string(data), Err: err}
}

// Call returns a reply that calls a tool. The arguments are JSON text, nil, or a value to
// encode as JSON.
func Call(tool string, args any) Reply { return Reply{}.And(tool, args) }

// And adds a further call to the same reply.
func (r Reply) And(tool string, args any) Reply {
	call := llm.Part{Kind: llm.CallPart, Name: tool, Args: json.RawMessage("{}")}
	if text, ok := args.(string); ok {
		call.Args = json.RawMessage(text)
	} else if args != nil {
		var err error
		call.Args, err = strictjson.Marshal(args)
		r.Err = cmp.Or(r.Err, err)
	}
	r.Calls = append(slices.Clip(r.Calls), call)
	return r
}

// Fail returns a reply that fails with a provider's error of the given kind. An agent retries
// a rate limit, an overload, a server error and a lost connection.
func Fail(kind llm.ErrorKind) Reply {
	retry := kind == llm.ErrRateLimit || kind == llm.ErrOverloaded || kind == llm.ErrServer || kind == llm.ErrConnection
	return Reply{Err: &llm.Error{Kind: kind, Provider: "test", Message: "scripted failure: " + string(kind), Retry: retry}}
}

// A Model is an [llm.Model] for tests. It streams a word at a time, and is safe for concurrent use.
type Model struct {
	// About is what Info returns. By default it describes a free model with every ability. Change
	// it only before the model is used.
	About llm.Info

	reply func(context.Context, *llm.Request) (*llm.Reply, error)
	mu    sync.Mutex
	calls int
	last  llm.Request
}

// Func returns a model whose replies come from fn.
func Func(fn func(context.Context, *llm.Request) Reply) *Model {
	return &Model{About: scripted.About(), reply: func(ctx context.Context, req *llm.Request) (*llm.Reply, error) {
		return fn(ctx, req).build()
	}}
}

// Script returns a model that gives these replies in turn, and then starts again.
//
// A conversation that is waiting on tools keeps its own place in the script, so
// concurrent and resumed runs each get the reply that follows their call. A
// failure happens only once, unless it is the last reply.
//
// Without replies it is the model named "test". That repeats its input, gives the
// simplest value that fits a schema, and calls a tool if the input is
// {"tool": "name", "input": {…}} or a list of those.
func Script(replies ...Reply) *Model {
	if len(replies) == 0 {
		return &Model{About: scripted.About(), reply: scripted.Echo().Reply}
	}
	s := &script{replies: slices.Clone(replies), failed: make([]bool, len(replies))}
	return Func(s.next)
}

// Info implements [llm.Model].
func (m *Model) Info() llm.Info { return m.About }

// Generate implements [llm.Model].
func (m *Model) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	m.last = *req
	return (&scripted.Model{Reply: m.reply}).Generate(ctx, req)
}

// Calls returns how often the model has been asked.
func (m *Model) Calls() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.calls
}

// LastRequest returns what the model was last asked.
func (m *Model) LastRequest() llm.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.last
}

func (r Reply) build() (*llm.Reply, error) {
	reply := &llm.Reply{Message: llm.Message{Role: llm.Assistant}, Stop: llm.StopEnd, Usage: r.Usage}
	if r.Reasoning != "" {
		reply.Message.Parts = append(reply.Message.Parts, llm.Part{Kind: llm.ReasoningPart, Text: r.Reasoning})
	}
	if r.Text != "" {
		reply.Message.Parts = append(reply.Message.Parts, llm.Text(r.Text))
	}
	reply.Message.Parts = append(reply.Message.Parts, r.Calls...)
	if len(r.Calls) > 0 {
		reply.Stop = llm.StopTools
	}
	reply.Stop = cmp.Or(r.Stop, reply.Stop)
	return reply, r.Err
}

type script struct {
	replies []Reply
	mu      sync.Mutex
	opening int // where the next exchange begins
	failed  []bool
}

// callID holds the place of a call's reply in the script.
const callID = "call_%d_%d"

func (s *script) next(_ context.Context, req *llm.Request) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	at, continued := placeAfter(req.Messages)
	if !continued {
		at = s.opening
	}
	last := len(s.replies) - 1
	for at %= len(s.replies); s.failed[at] && at < last; {
		at++
	}
	reply := s.replies[at]
	if s.failed[at] = reply.Err != nil; !continued && reply.Err == nil {
		for s.opening = at; s.opening < last && (len(s.replies[s.opening].Calls) > 0 || s.replies[s.opening].Err != nil); {
			s.opening++
		}
		s.opening++
	}
	reply.Calls = slices.Clone(reply.Calls)
	for i := range reply.Calls {
		reply.Calls[i].ID = fmt.Sprintf(callID, at, i)
	}
	return reply
}

// placeAfter returns the place that follows the calls whose results end a conversation.
func placeAfter(messages []*llm.Message) (int, bool) {
	for _, m := range slices.Backward(messages) {
		if m.Role == llm.Context {
			continue
		}
		if m.Role != llm.Tool {
			break
		}
		var at, i int
		_, err := fmt.Sscanf(m.Parts[0].ID, callID, &at, &i)
		return at + 1, err == nil
	}
	return 0, false
}
