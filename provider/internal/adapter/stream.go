package adapter

import (
	"bufio"
	"errors"
	"io"
	"time"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/llm"
)

// MaxEvent bounds one event, or one whole reply.
const MaxEvent = 64 << 20

// A Decoder takes the JSON values of one response.
type Decoder interface {
	// Event takes one event of a stream.
	Event(event gjson.Result) error
	// Whole takes a reply that was not streamed.
	Whole(body gjson.Result) error
}

// errAbandoned ends the reading of a stream whose consumer has left.
var errAbandoned = errors.New("the consumer left")

// ReadEvents decodes a streamed or whole response. It stops once the decoder sets
// Done, and reports whether the stream had the end marker [DONE].
func (r *Reply) ReadEvents(body io.Reader, decoder Decoder) (marked bool, _ error) {
	for frame, err := range sse.Frames(body, MaxEvent) {
		switch {
		case err != nil:
			return false, framingError(err)
		case frame.Kind == sse.Done:
			return true, nil
		case frame.Kind == sse.Event && r.SkipsRepeats:
			err = decoder.Event(gjson.ParseBytes(frame.WithoutRepeats()))
		case frame.Kind == sse.Event:
			err = decoder.Event(gjson.ParseBytes(frame.Data))
		case frame.Kind == sse.Bare:
			err = decoder.Whole(gjson.ParseBytes(frame.Data))
		}
		if err == nil {
			err = r.Alive()
		}
		if err != nil || r.Done {
			return false, err
		}
	}
	return false, nil
}

func framingError(err error) error {
	if syntax, ok := errors.AsType[*sse.SyntaxError](err); ok {
		return Unreadable(syntax.Text)
	}
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return tooLarge()
	case errors.Is(err, sse.ErrCut):
		return CutOff()
	}
	return err
}

func tooLarge() error {
	return &llm.Error{Kind: llm.ErrServer, Message: "the response has an event of more than 64 MiB",
		Suggestion: "Check that the base URL is that of the API."}
}

// A responseBody knows whether it has been read to its end.
type responseBody struct {
	io.ReadCloser
	ended bool
}

func (b *responseBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.ended = err != nil
	return n, err
}

// drainTime bounds the wait for a server that keeps a finished stream open.
const drainTime = 100 * time.Millisecond

// drain reads a finished stream to its end, without which its connection is not reused.
func (b *responseBody) drain() {
	if b.ended {
		return
	}
	timer := time.AfterFunc(drainTime, func() { _ = b.Close() })
	_, _ = io.Copy(io.Discard, b)
	timer.Stop()
}
