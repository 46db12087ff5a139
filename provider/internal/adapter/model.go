// Package adapter holds what the provider adapters share: the shape of one
// attempt, the encoded history, stream framing, reply assembly and errors.
package adapter

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/tidwall/sjson"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/family"
)

// An API is one provider's wire format.
type API interface {
	// AppendMessage encodes one turn. It is called once for each turn of a conversation.
	AppendMessage(dst []byte, turn *Turn) ([]byte, error)
	// AppendTool encodes one tool, whose name is already legal.
	AppendTool(dst []byte, tool llm.ToolSpec) ([]byte, error)
	// AppendRequest encodes the request's body.
	AppendRequest(dst []byte, req *llm.Request, c *Conversation) ([]byte, error)
	// Read decodes a successful response, streamed or whole, into reply.
	Read(resp *http.Response, reply *Reply) error
}

// A Model is an [llm.Model] that speaks an API to an Endpoint.
type Model struct {
	Endpoint
	About llm.Info
	API   API
	// Path is where requests go, below the endpoint's base URL.
	Path string
	// LegalID reports whether the API accepts a call id. Nil means [PlainID].
	LegalID func(string) bool
	// Extra holds fields that are set in every request, by dotted path. A nil value removes its field.
	Extra map[string]any
	// Family holds the model's rules. [Model.Identify] sets it.
	Family family.Family
	// ForcesInWords is set if the model cannot be held to a forced call, and is asked for it instead.
	ForcesInWords bool
	// LoadsTools is set if the API can add to a conversation the tools that a search has found.
	LoadsTools bool
	// Offers holds the provider tools that the API has.
	Offers llm.ProviderTools

	tiers    map[string]*llm.Price // by service tier
	ownPrice bool                  // About.Price is the user's, and holds for every reply
	refused  atomic.Uint32         // the Options that the provider has refused
	// lastTools saves each run of an agent from encoding the same tools again.
	lastTools atomic.Pointer[encodedTools]
}

// Info implements [llm.Model].
func (m *Model) Info() llm.Info { return m.About }

// maxPauses bounds how often one reply is continued after the provider has paused it.
const maxPauses = 10

// Generate implements [llm.Model].
func (m *Model) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		conversation := llm.Remembered[Conversation](req.Memo, m)
		var whole *llm.Reply
		for next, pauses := req, 0; ; pauses++ {
			reply := &Reply{yield: yield, conversation: conversation, Usage: llm.Usage{Unknown: true}}
			err := m.attempt(ctx, next, reply)
			if reply.abandoned {
				return
			}
			if err != nil {
				m.yieldFailure(ctx, whole, reply, err)
				return
			}
			piece := reply.finish()
			piece.Charge = m.charge(reply)
			whole = m.join(whole, piece)
			if !reply.Paused || pauses == maxPauses {
				break
			}
			next = continuation(req, whole.Message)
		}
		dropUnanswered(whole)
		yield(llm.Chunk{Reply: whole}, nil)
	}
}

// yieldFailure yields an error with the usage so far. Earlier is what came before a pause, or nil.
func (m *Model) yieldFailure(ctx context.Context, earlier *llm.Reply, failed *Reply, err error) {
	var chunk llm.Chunk
	usage := failed.Usage
	if earlier != nil {
		usage = usage.Add(earlier.Usage)
	}
	if usage != (llm.Usage{Unknown: true}) {
		usage.Unknown = true
		chunk.Reply = &llm.Reply{Stop: llm.StopOther, Usage: usage}
	}
	failed.yield(chunk, m.explain(ctx, err))
}

func (m *Model) attempt(ctx context.Context, req *llm.Request, reply *Reply) error {
	if m.Fault != nil {
		return m.Fault
	}
	if err := m.checkProviderTools(req); err != nil {
		return err
	}
	resp, body, err := m.send(ctx, req, reply.conversation)
	if err != nil {
		return err
	}
	stream := &responseBody{ReadCloser: resp.Body}
	resp.Body = stream
	defer func() { _ = stream.Close() }()
	if err := m.API.Read(resp, reply); err != nil {
		return err
	}
	reply.endText()
	stream.drain()
	reply.conversation.spare = body[:0] // the server has answered it, so nothing reads it any more
	return nil
}

func (m *Model) encode(req *llm.Request, c *Conversation, without Option) ([]byte, error) {
	if err := c.update(m, req, without); err != nil {
		return nil, refused(err)
	}
	buffer := c.spare
	if size := c.size(req); size > cap(buffer) {
		buffer = make([]byte, 0, max(size, 2*cap(buffer)))
	}
	c.spare = nil
	body, err := m.API.AppendRequest(buffer, req, c)
	if err != nil {
		return nil, refused(err)
	}
	return setExtra(body, m.Extra)
}

func setExtra(body []byte, extra map[string]any) ([]byte, error) {
	if len(extra) == 0 {
		return body, nil
	}
	for _, path := range slices.Sorted(maps.Keys(extra)) {
		value, err := json.Marshal(extra[path])
		if string(value) == "null" {
			body, err = sjson.DeleteBytes(body, path)
		} else if err == nil {
			body, err = sjson.SetRawBytes(body, path, value)
		}
		if err != nil {
			return nil, ConfigError("the extra request field "+path+" cannot be set: "+err.Error(), "Give it a value that encodes as JSON.")
		}
	}
	return body, nil
}

// refused marks a request that could not be encoded as one that no retry cures.
func refused(err error) error {
	if _, ok := errors.AsType[*llm.Error](err); ok {
		return err
	}
	return &llm.Error{Kind: llm.ErrBadRequest, Message: err.Error(), Suggestion: "Correct that part of the request, or choose a model that takes it."}
}
