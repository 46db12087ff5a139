package llm

import (
	"context"
	"encoding/json"
	"iter"
)

// A Model writes the next message of a conversation. It is safe for concurrent use.
type Model interface {
	// Info describes the model. It is cheap, and makes no request.
	Info() Info
	// Generate makes one attempt and never retries. It yields deltas, then
	// either one chunk with the whole Reply or one error; a stream that broke
	// off is an error. A chunk beside an error may carry a Reply with the usage
	// so far. Leaving the loop early releases the connection.
	Generate(ctx context.Context, req *Request) iter.Seq2[Chunk, error]
}

// Info says what a model is and what it can do.
type Info struct {
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// Window is the context size in tokens, or 0 if unknown.
	Window int `json:"window,omitempty"`
	// Price is nil if unknown.
	Price *Price `json:"price,omitempty"`
	// Schema is set if the model can hold its answer to [Request.Schema], and
	// SchemaWithTools if it can do so in a request that also offers tools.
	Schema          bool `json:"schema,omitempty"`
	SchemaWithTools bool `json:"schema_with_tools,omitempty"`
	// NoTools is set if the model cannot call tools.
	NoTools bool `json:"no_tools,omitempty"`
	// NoStream is set if replies arrive whole, so that silence is no sign of a fault.
	NoStream bool `json:"no_stream,omitempty"`
}

// String returns "provider/name".
func (i Info) String() string {
	if i.Name == "" {
		return i.Provider
	}
	return i.Provider + "/" + i.Name
}

// A FileChecker is a [Model] that can tell, without a request, that it cannot take a file.
// A run refuses such an input before it is stored.
type FileChecker interface {
	// CheckFiles returns the error that a request with these files in a user's message would give, or nil.
	CheckFiles(files []Part) error
}

// A Request asks for the next message.
type Request struct {
	Instructions string
	// Messages is a valid history: an assistant message with calls is followed
	// by one Tool message, with exactly one result for each call, in order.
	// Call ids may repeat between messages.
	Messages []*Message
	// Tools is replaced, never changed in place, when the set of tools changes.
	Tools []ToolSpec
	// Schema, if set, is the JSON Schema of the answer. Its root is an object.
	Schema json.RawMessage
	Settings
	// Memo, if set, is shared by the requests of one conversation.
	Memo *Memo
}

// A ToolSpec offers a tool to a model. An adapter translates the name and schema
// to what its API accepts, and reports calls under the name given here.
type ToolSpec struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	// Auxiliary marks a tool of the runtime, which is of no use until another has been called.
	// A model that can be held to a choice of tools should not be forced to call it.
	Auxiliary bool `json:"auxiliary,omitempty"`
}

// Settings tune a request. Zero values leave the choice to the provider. A temperature
// or effort that a model is known to refuse is fitted to it: see [Reply.Adjustments].
type Settings struct {
	Temperature *float64 `json:"temperature,omitempty"`
	// MaxTokens bounds the reply, reasoning included.
	MaxTokens int `json:"max_tokens,omitempty"`
	// ToolChoice is "auto", "none", "required" or the name of a tool.
	ToolChoice string `json:"tool_choice,omitempty"`
	// Effort is how hard the model reasons: "none", "low", "medium" or "high".
	Effort string `json:"effort,omitempty"`
	// ProviderTools are offered beside the request's own tools.
	ProviderTools ProviderTools `json:"provider_tools,omitzero"`
}

// ProviderTools selects tools that the provider runs on its own servers while it writes
// a reply. Nothing can hold such a call back. A model that lacks one gives an [ErrConfig].
type ProviderTools struct {
	WebSearch     bool `json:"web_search,omitempty"`
	WebFetch      bool `json:"web_fetch,omitempty"`
	CodeExecution bool `json:"code_execution,omitempty"`
}

// Names returns the names of the selected tools, which are also those of their calls:
// "web_search", "web_fetch" and "code_execution".
func (t ProviderTools) Names() []string {
	var names []string
	if t.WebSearch {
		names = append(names, "web_search")
	}
	if t.WebFetch {
		names = append(names, "web_fetch")
	}
	if t.CodeExecution {
		names = append(names, "code_execution")
	}
	return names
}

// A Chunk is one piece of a streamed reply. An empty chunk is a sign of life.
type Chunk struct {
	Text      string
	Reasoning string
	// Args is a fragment of the arguments of a call to Tool.
	Tool, Args string
	// Call counts that call among those of the reply, from 1.
	Call int
	// Reply is set on the last chunk. Its text is that of all chunks together.
	Reply *Reply
}

// A Reply is a model's finished message.
type Reply struct {
	// Message holds complete calls only: one that was cut off is left out.
	Message Message `json:"message"`
	Stop    Stop    `json:"stop"`
	Usage   Usage   `json:"usage"`
	// Charge is set if the cost does not follow from Usage and [Info.Price]. Read it through [Reply.Cost].
	Charge *Charge `json:"charge,omitempty"`
	// Adjustments says, a sentence each, what the adapter left out of the request
	// or changed in it so that the provider would take it.
	Adjustments []string `json:"adjustments,omitempty"`
}

// Cost returns the dollars that the reply cost on a model with the given price, or nil if that is unknown.
func (r *Reply) Cost(price *Price) *float64 {
	switch {
	case r.Charge != nil && r.Charge.Unknown:
		return nil
	case r.Charge != nil:
		return new(r.Charge.Dollars)
	case price == nil || r.Usage.Unknown && *price != Price{}:
		return nil
	}
	return new(price.Cost(r.Usage))
}

// Stop says why a model stopped writing.
type Stop string

// The reasons to stop.
const (
	StopEnd     Stop = "end"
	StopTools   Stop = "tool_calls"
	StopLength  Stop = "length"
	StopRefusal Stop = "refusal"
	StopOther   Stop = "other"
)

// Collect reads a stream to its end and returns the reply.
func Collect(stream iter.Seq2[Chunk, error]) (*Reply, error) {
	var reply *Reply
	for chunk, err := range stream {
		if err != nil {
			return nil, err
		}
		if chunk.Reply != nil {
			reply = chunk.Reply
		}
	}
	if reply == nil {
		return nil, &Error{Kind: ErrConnection, Message: "the stream ended without a reply", Retry: true}
	}
	return reply, nil
}

// An Embedder turns texts into vectors, one for each, in order.
type Embedder interface {
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}
