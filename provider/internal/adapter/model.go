// Package adapter holds what the provider adapters share: the shape of one
// attempt, the encoded history, stream framing, reply assembly and errors.
package adapter

import (
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/sjson"

	"github.com/synth/synth/llm"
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
	// Extra holds fields that are set in every request, by dotted path.
	Extra map[string]any
}

// Info implements [llm.Model].
func (m *Model) Info() llm.Info { return m.About }

// Generate implements [llm.Model].
func (m *Model) Generate(ctx context.Context, req *llm.Request) iter.Seq2[llm.Chunk, error] {
	return func(yield func(llm.Chunk, error) bool) {
		reply := &Reply{yield: yield, Usage: llm.Usage{Unknown: true}}
		err := m.attempt(ctx, req, reply)
		switch {
		case reply.abandoned:
		case err == nil:
			yield(llm.Chunk{Reply: reply.finish()}, nil)
		case reply.Usage == llm.Usage{Unknown: true}:
			yield(llm.Chunk{}, m.explain(ctx, err))
		default:
			reply.Usage.Unknown = true
			yield(llm.Chunk{Reply: &llm.Reply{Stop: llm.StopOther, Usage: reply.Usage}}, m.explain(ctx, err))
		}
	}
}

func (m *Model) attempt(ctx context.Context, req *llm.Request, reply *Reply) error {
	if m.Fault != nil {
		return m.Fault
	}
	conversation := llm.Remembered[Conversation](req.Memo, m)
	body, err := m.encode(req, conversation)
	if err != nil {
		return err
	}
	reply.conversation = conversation
	resp, err := m.post(ctx, m.Path, body)
	if err != nil {
		return err
	}
	defer func() { _ = resp.Body.Close() }()
	if err := m.API.Read(resp, reply); err != nil {
		return err
	}
	drain(resp.Body)
	conversation.spare = body[:0] // the server has answered it, so nothing reads it any more
	return nil
}

func (m *Model) encode(req *llm.Request, c *Conversation) ([]byte, error) {
	if err := c.update(m, req); err != nil {
		return nil, refused(err)
	}
	buffer := slices.Grow(c.spare, c.size(req))
	c.spare = nil
	body, err := m.API.AppendRequest(buffer, req, c)
	if err != nil {
		return nil, refused(err)
	}
	return setExtra(body, m.Extra)
}

func setExtra(body []byte, extra map[string]any) (_ []byte, err error) {
	if len(extra) == 0 {
		return body, nil
	}
	for _, path := range slices.Sorted(maps.Keys(extra)) {
		if body, err = sjson.SetBytes(body, path, extra[path]); err != nil {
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

// drainTime bounds the wait for a server that keeps a finished stream open.
const drainTime = 100 * time.Millisecond

// drain reads a finished stream to its end, without which its connection is not reused.
func drain(body io.ReadCloser) {
	timer := time.AfterFunc(drainTime, func() { _ = body.Close() })
	_, _ = io.Copy(io.Discard, body)
	timer.Stop()
}
