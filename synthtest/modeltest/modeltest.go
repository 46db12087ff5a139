// Package modeltest checks an implementation of [llm.Model] against what agents
// rely on. Synth's own adapters pass the same suite.
//
//	func TestModel(t *testing.T) {
//		modeltest.Suite{Model: acme.Model("small")}.Run(t)
//	}
//
// The suite makes about a dozen short requests, so point it at a real model or at
// a fake server that answers sensibly. For replies of your own, such as recorded
// errors and cut streams, use [Generate].
package modeltest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth/internal/codec/schema"
	"github.com/synth/synth/llm"
)

// A Suite tests one model.
type Suite struct {
	Model llm.Model
	// Settings are the base of every request.
	Settings llm.Settings
	// SkipCalls is for a model that accepts tools, but is too small to call one when told to.
	SkipCalls bool
}

// Run runs each check as a subtest.
func (s Suite) Run(t *testing.T) {
	t.Helper()
	for _, check := range checks {
		t.Run(check.name, func(t *testing.T) {
			if err := check.run(s, t.Context()); errors.Is(err, errors.ErrUnsupported) {
				t.Skip("the check does not apply to this model")
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

var checks = []struct {
	name string
	run  func(Suite, context.Context) error
}{
	{"DescribesItself", Suite.describesItself},
	{"AnswersAndCountsTokens", Suite.answers},
	{"StopsAtTheTokenLimit", Suite.stopsAtLimit},
	{"CallsAToolAndTakesItsResult", Suite.callsTool},
	{"TakesAnotherModelsHistory", Suite.takesForeignHistory},
	{"HoldsToASchema", Suite.holdsSchema},
	{"ObeysACancelledContext", Suite.obeysContext},
	{"LetsTheConsumerLeave", Suite.letsConsumerLeave},
	{"ServesConcurrentRequests", Suite.servesConcurrently},
}

const (
	shortPrompt = "Say hello in one short sentence."
	longPrompt  = "Count from 1 to 200, with a comma after each number."
	citySchema  = `{"type":"object","properties":{"city":{"type":"string","enum":["Oslo","Rome"]}},"required":["city"],"additionalProperties":false}`
)

// The name is one that few APIs take as it is.
var weather = []llm.ToolSpec{{Name: "weather.now", Description: "Current weather in a city.", Schema: json.RawMessage(citySchema)}}

func (s Suite) request(prompt string) *llm.Request {
	return &llm.Request{Instructions: "Be brief.", Messages: []*llm.Message{llm.NewMessage(llm.User, prompt)}, Settings: s.Settings, Memo: new(llm.Memo)}
}

func (s Suite) describesItself(context.Context) error {
	if info := s.Model.Info(); info.Provider == "" || info.Window < 0 || info.SchemaWithTools && (!info.Schema || info.NoTools) {
		return broken("its Info names no provider, or contradicts itself: %#v", info)
	}
	return nil
}

func (s Suite) answers(ctx context.Context) error {
	reply, err := Generate(ctx, s.Model, s.request(shortPrompt))
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(reply.Message.Text()) == "":
		return fmt.Errorf("the reply has no text, and stops with %q", reply.Stop)
	case !reply.Usage.Unknown && (reply.Usage.Input == 0 || reply.Usage.Output == 0):
		return broken("usage that was not reported must be marked Unknown: %+v", reply.Usage)
	}
	return nil
}

func (s Suite) stopsAtLimit(ctx context.Context) error {
	req := s.request(longPrompt)
	req.Instructions, req.MaxTokens = "", 16
	reply, err := Generate(ctx, s.Model, req)
	if err == nil && reply.Stop != llm.StopLength {
		return broken("with MaxTokens 16 the reply %q stops with %q", reply.Message.Text(), reply.Stop)
	}
	return err
}

func (s Suite) callsTool(ctx context.Context) error {
	if s.SkipCalls || s.Model.Info().NoTools {
		return errors.ErrUnsupported
	}
	req := s.request("Use the tool to find the weather in Oslo.")
	req.Tools, req.ToolChoice = weather, "required"
	reply, err := Generate(ctx, s.Model, req)
	if err != nil {
		return err
	}
	// A resumed run sends the message back as it was stored.
	var stored llm.Message
	data, err := json.Marshal(reply.Message)
	if err := errors.Join(err, json.Unmarshal(data, &stored)); err != nil {
		return err
	}
	results := &llm.Message{Role: llm.Tool}
	for _, call := range stored.Calls() {
		if call.Name != weather[0].Name {
			return broken("the tool %q is called as %q", weather[0].Name, call.Name)
		}
		if err := validate(weather[0].Schema, call.Args); err != nil {
			return fmt.Errorf("the arguments %s: %w", call.Args, err)
		}
		results.Parts = append(results.Parts, llm.Part{Kind: llm.ResultPart, ID: call.ID, Name: call.Name, Text: "4 degrees and rain"})
	}
	if len(results.Parts) == 0 {
		return fmt.Errorf("a call was required, and the reply is %q", reply.Message.Text())
	}
	req.Messages, req.ToolChoice = append(req.Messages, &stored, results), ""
	_, err = Generate(ctx, s.Model, req)
	return err
}

func (s Suite) takesForeignHistory(ctx context.Context) error {
	if s.Model.Info().NoTools {
		return errors.ErrUnsupported
	}
	id, name := strings.Repeat("call|", 18), weather[0].Name
	req := s.request("What is the weather in Oslo and in Rome?")
	req.Tools = weather
	req.Messages = append(req.Messages,
		&llm.Message{Role: llm.Assistant, Origin: "another/model", Parts: []llm.Part{
			{Kind: llm.ReasoningPart, Text: "Two cities, so two calls.", Opaque: json.RawMessage(`{"signature":"Zm9yZWlnbg=="}`)},
			{Kind: llm.CallPart, ID: id + "1", Name: name, Args: json.RawMessage(`{"city":"Oslo"}`)},
			{Kind: llm.CallPart, ID: id + "2", Name: name, Args: json.RawMessage(`{"city":"Rome"}`)},
		}},
		&llm.Message{Role: llm.Tool, Parts: []llm.Part{
			{Kind: llm.ResultPart, ID: id + "1", Name: name},
			{Kind: llm.ResultPart, ID: id + "2", Name: name, Text: "the service is down", Failed: true},
		}},
		llm.NewMessage(llm.Context, "[Note from the runtime: answer without further calls.]"))
	_, err := Generate(ctx, s.Model, req)
	return err
}

func (s Suite) holdsSchema(ctx context.Context) error {
	if !s.Model.Info().Schema {
		return errors.ErrUnsupported
	}
	req := s.request("Which city is the capital of Norway?")
	req.Schema = json.RawMessage(citySchema)
	reply, err := Generate(ctx, s.Model, req)
	if err != nil {
		return err
	}
	if err := validate(req.Schema, json.RawMessage(reply.Message.Text())); err != nil {
		return broken("Info claims Schema, and the answer is %q: %v", reply.Message.Text(), err)
	}
	return nil
}

func (s Suite) obeysContext(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := Generate(ctx, s.Model, s.request(shortPrompt)); !errors.Is(err, context.Canceled) {
		return broken("under a cancelled context the error is %v", err)
	}
	return nil
}

func (s Suite) letsConsumerLeave(ctx context.Context) error {
	chunks := 0
	s.Model.Generate(ctx, s.request(longPrompt))(func(llm.Chunk, error) bool {
		chunks++
		return false
	})
	if chunks != 1 {
		return broken("it yielded %d chunks to a consumer that left after the first", chunks)
	}
	return s.answers(ctx)
}

func (s Suite) servesConcurrently(ctx context.Context) error {
	errs := make([]error, 3)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() { errs[i] = s.answers(ctx) })
	}
	group.Wait()
	return errors.Join(errs...)
}

// validate holds a model's JSON to a schema exactly, with no repair.
func validate(want, data json.RawMessage) error {
	checker, err := schema.Compile(want)
	if err != nil {
		return err
	}
	return checker.Validate(data)
}
