package synth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// An attempt is one request to one model.
type attempt struct {
	*session
	model llm.Model
	// turn is nil outside the built-in loop.
	turn *turn
	// err is the failure as the model gave it.
	err error
}

// stream is the body of a model step. It passes the model's text on as it comes.
func (a *attempt) stream(at *scope, req *llm.Request) (*record.End, error) {
	info := a.model.Info()
	ctx, cancel := context.WithCancelCause(at)
	defer cancel(nil)
	var idle *silenceWatch
	if !info.NoStream {
		idle = watchSilence(a.limits.IdleTimeout, cancel)
	}
	defer idle.stop()

	gate := a.newGate(at, a.turn)
	var reply *llm.Reply
	var text strings.Builder
	begun := false
	for chunk, err := range a.model.Generate(ctx, req) {
		reply = cmp.Or(chunk.Reply, reply)
		if err != nil {
			a.err = err
			break
		}
		begun = true
		idle.busy()
		text.WriteString(chunk.Text)
		gate.pass(&chunk)
		idle.listening()
	}
	if a.err == nil && reply != nil {
		if text.Len() == 0 { // the reply came whole
			gate.pass(&llm.Chunk{Text: reply.Message.Text()})
		}
		if a.turn != nil {
			a.gate = gate
		}
		return a.endOfReply(req, reply, info.Price)
	}
	if at.Err() == nil {
		gate.discard()
	}
	return a.failed(ctx, at, reply, text.String(), begun)
}

// failed returns the end of an attempt that gave no whole reply, with the text and usage that it did give.
func (a *attempt) failed(ctx context.Context, at *scope, reply *llm.Reply, text string, begun bool) (*record.End, error) {
	info := a.model.Info()
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		a.err = &llm.Error{
			Kind: llm.ErrConnection, Provider: info.Provider, Retry: true,
			Message: fmt.Sprintf("no data came for %v", a.limits.IdleTimeout), Suggestion: "If the model is slow to begin, raise the idle timeout.",
		}
	case at.Err() != nil:
		a.err = a.run.Stopped(at)
	case a.err == nil:
		a.err = &llm.Error{Kind: llm.ErrConnection, Provider: info.Provider, Retry: true, Message: "the stream ended without a reply"}
	}
	// A request that was turned away costs nothing. One that was cut off costs at least what was reported.
	end := &record.End{Usage: &llm.Usage{}}
	if reply != nil {
		*end.Usage = reply.Usage
	}
	end.Usage.Unknown = begun || ctx.Err() != nil
	if info.Price != nil && end.Usage.Total() > 0 {
		end.Cost = new(info.Price.Cost(*end.Usage))
	}
	if text != "" {
		partial := &llm.Message{Role: llm.Assistant, Parts: a.redactReply([]llm.Part{llm.Text(text)})}
		end.Output = strictjson.Must(&record.Reply{Message: partial, Stop: llm.StopOther})
	}
	return end, a.err
}

// endOfReply returns the end of a model step. It puts the reply in the form that the
// journal gives back, so that the first execution sees what a replay would.
func (s *session) endOfReply(req *llm.Request, given *llm.Reply, price *llm.Price) (*record.End, error) {
	reply := *given // a model may give the same reply twice
	reply.Message.Role = llm.Assistant
	reply.Message.Parts = slices.Clone(reply.Message.Parts)
	for i := range reply.Message.Parts {
		p := &reply.Message.Parts[i]
		if p.Kind == llm.CallPart {
			if p.Name == toolsearch.CallName && toolsearch.Offered(req.Tools) {
				*p = toolsearch.Unwrap(*p)
			}
			normalizeCall(p, i+1)
		}
		p.Text = strings.ToValidUTF8(p.Text, "\uFFFD")
	}
	reply.Message.Parts = s.redactReply(reply.Message.Parts)
	end := &record.End{Usage: &reply.Usage, Cost: reply.Cost(price)}
	if reply.Usage.Unknown && reply.Usage.Total() == 0 {
		end.Estimate = estimateTokens(req, &reply.Message)
	}
	var err error
	if end.Output, err = record.Marshal(&record.Reply{Message: &reply.Message, Stop: reply.Stop, Adjustments: reply.Adjustments}, "the reply"); err == nil {
		end.SetDecoded(&reply)
	}
	return end, err
}

// estimateTokens guesses the tokens of a request and its reply from their sizes.
func estimateTokens(req *llm.Request, reply *llm.Message) int {
	tokens := conversation.TextTokens(req.Instructions) + conversation.Tokens(reply)
	for _, m := range req.Messages {
		tokens += conversation.Tokens(m)
	}
	for _, tool := range req.Tools {
		tokens += toolTokens(tool)
	}
	return tokens
}

// normalizeCall gives a call an id and compact arguments. Arguments that cannot be
// stored as JSON move to its Text, and the model is then told what is wrong with them.
func normalizeCall(call *llm.Part, position int) {
	if call.ID == "" {
		call.ID = "call_" + strconv.Itoa(position)
	}
	var args bytes.Buffer
	if len(call.Args) > 0 && (record.TooDeep(call.Args) || json.Compact(&args, call.Args) != nil) {
		call.Text = string(call.Args)
	}
	call.Args = args.Bytes()
	if len(call.Args) == 0 {
		call.Args = json.RawMessage("{}")
	}
}
