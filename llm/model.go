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
	// Generate sends one request and never retries. It yields pieces of the reply, and then either
	// one chunk with the whole Reply or one error. A stream that ends early is an error. The chunk
	// that is yielded with an error may carry a Reply with the usage so far. Leaving the loop early
	// releases the connection.
	Generate(ctx context.Context, req *Request) iter.Seq2[Chunk, error]
}

// Info says what a model is and what it can do.
type Info struct {
	// Provider and Name identify the model, for example "ollama" and "qwen3".
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// Window is the context size in tokens, or 0 if unknown.
	Window int `json:"window,omitempty"`
	// Price is the model's price, or nil if unknown.
	Price *Price `json:"price,omitempty"`
	// Schema reports that the model can constrain its answer to [Request.Schema].
	Schema bool `json:"schema,omitempty"`
	// SchemaWithTools reports that it can do so in a request that also offers tools.
	SchemaWithTools bool `json:"schema_with_tools,omitempty"`
	// NoTools is set if the model cannot call tools.
	NoTools bool `json:"no_tools,omitempty"`
	// NoStream reports that replies arrive in one piece, so a long wait for the first chunk is
	// normal.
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

// A Request asks a model for the next message of a conversation.
type Request struct {
	// Instructions are the system prompt.
	Instructions string
	// Messages is the conversation so far. An assistant message with calls must be followed by one
	// Tool message that has exactly one result for each call, in order. Call ids may repeat between
	// messages.
	Messages []*Message
	// Tools are the tools that the model may call. When the set changes, replace the slice; do not
	// change it in place.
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
	// Name is the name that the model calls the tool by.
	Name string `json:"name"`
	// Description tells the model what the tool does and when to use it.
	Description string `json:"description"`
	// Schema is the JSON Schema of the tool's arguments.
	Schema json.RawMessage `json:"schema"`
	// Auxiliary marks a tool that Synth adds, which is useful only after another tool has been
	// called. An adapter that forces the model to call a tool should leave it out of the choices.
	Auxiliary bool `json:"auxiliary,omitempty"`
}

// Settings tune a request. Zero values leave the choice to the provider. A temperature or effort
// that a model is known to refuse is changed or dropped, and reported in [Reply.Adjustments].
type Settings struct {
	// Temperature is the sampling temperature.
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

// ProviderTools selects tools that the provider runs on its own servers while it writes a reply.
// Such a call cannot be checked before it runs, so an agent refuses these tools if its permissions
// or guards would have to check them. If the model lacks a selected tool, the request fails with
// [ErrConfig].
type ProviderTools struct {
	// WebSearch lets the model search the web.
	WebSearch bool `json:"web_search,omitempty"`
	// WebFetch lets the model read web pages.
	WebFetch bool `json:"web_fetch,omitempty"`
	// CodeExecution lets the model run code on the provider's servers.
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

// A Chunk is one piece of a streamed reply. An empty chunk shows only that the stream is still
// active.
type Chunk struct {
	// Text is the next piece of the reply's text.
	Text string
	// Reasoning is the next piece of the model's reasoning.
	Reasoning string
	// Tool is the name of a tool that the model is calling, and Args is the next piece of that
	// call's arguments.
	Tool, Args string
	// Call is the position of that call among the reply's calls, counted from 1.
	Call int
	// Reply is set on the last chunk. Its text is that of all chunks together.
	Reply *Reply
}

// A Reply is a model's finished message.
type Reply struct {
	// Message is what the model wrote. A tool call that was cut off is left out.
	Message Message `json:"message"`
	// Stop says why the model stopped writing.
	Stop Stop `json:"stop"`
	// Usage counts the tokens of the request and the reply.
	Usage Usage `json:"usage"`
	// Charge is set if the cost does not follow from Usage and [Info.Price]. Read it through [Reply.Cost].
	Charge *Charge `json:"charge,omitempty"`
	// Adjustments lists what the adapter removed from the request or changed in it so that the
	// provider would accept it. Each entry is one sentence.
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
	// StopEnd means that the model finished its answer.
	StopEnd Stop = "end"
	// StopTools means that the model is waiting for the results of its tool calls.
	StopTools Stop = "tool_calls"
	// StopLength means that the reply was cut off at a token limit.
	StopLength Stop = "length"
	// StopRefusal means that the model or the provider's filter refused to answer.
	StopRefusal Stop = "refusal"
	// StopOther is any other reason.
	StopOther Stop = "other"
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

// An Embedder turns texts into embedding vectors.
type Embedder interface {
	// Embed returns one vector for each text, in the same order.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
}
