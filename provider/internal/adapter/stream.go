package adapter

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/synth/synth/llm"
)

const (
	// MaxEvent bounds one event, or one whole reply.
	MaxEvent = 64 << 20
	// firstBuffer is small because thousands of streams may be open. It grows on demand.
	firstBuffer = 1024
)

var firstBuffers = sync.Pool{New: func() any { return new([firstBuffer]byte) }}

// A Decoder takes the JSON values of one response.
type Decoder interface {
	// Event takes one event of a stream.
	Event(event gjson.Result) error
	// Whole takes a reply that was not streamed.
	Whole(body gjson.Result) error
}

// errAbandoned ends the reading of a stream whose consumer has left.
var errAbandoned = errors.New("the consumer left")

// ReadEvents decodes server-sent events, JSON lines or one JSON value, whichever
// the body holds: servers label them carelessly, and some ignore a request to
// stream. It stops once the decoder sets Done, and reports whether the stream
// had the end marker [DONE].
func (r *Reply) ReadEvents(body io.Reader, decoder Decoder) (marked bool, err error) {
	lines := bufio.NewScanner(body)
	buffer := firstBuffers.Get().(*[firstBuffer]byte)
	defer firstBuffers.Put(buffer)
	lines.Buffer(buffer[:], MaxEvent)
	var pending []byte // an event or a whole reply that spans lines
	framed := false    // whether the body has shown itself to be server-sent events
	for !r.Done && lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
		data, isData := bytes.CutPrefix(line, []byte("data:"))
		framed = framed || len(pending) == 0 && (isData || isField(line))
		switch {
		case !framed:
			if len(pending) == 0 && gjson.ValidBytes(line) {
				err = decoder.Whole(gjson.ParseBytes(line))
			} else if len(line) > 0 {
				pending = append(append(pending, line...), '\n')
			}
		case isData:
			if data = bytes.TrimSpace(data); string(data) == "[DONE]" {
				return true, nil
			}
			if len(pending) > 0 {
				pending = append(pending, data...)
				data = pending
			}
			if gjson.ValidBytes(data) {
				err, pending = decoder.Event(gjson.ParseBytes(data)), nil
			} else if len(pending) == 0 {
				pending = append(pending, data...)
			}
		case len(line) == 0 && len(pending) > 0:
			return false, Unreadable(string(pending))
		case len(line) == 0 || line[0] != ':':
			continue
		}
		if err == nil {
			err = r.Alive()
		}
		if err != nil {
			return false, err
		}
		if len(pending) > MaxEvent {
			return false, tooLarge()
		}
	}
	switch err := lines.Err(); {
	case r.Done:
		return false, nil
	case errors.Is(err, bufio.ErrTooLong):
		return false, tooLarge()
	case err != nil:
		return false, err
	case len(pending) == 0:
		return false, nil
	case !framed && gjson.ValidBytes(pending):
		return false, decoder.Whole(gjson.ParseBytes(pending))
	case framed || pending[0] == '{' || pending[0] == '[':
		return false, CutOff()
	}
	return false, Unreadable(string(pending))
}

func isField(line []byte) bool {
	name, _, found := bytes.Cut(line, []byte(":"))
	return found && (len(name) == 0 || string(name) == "event" || string(name) == "id" || string(name) == "retry")
}

func tooLarge() error {
	return &llm.Error{Kind: llm.ErrServer, Message: "the response has an event of more than 64 MiB",
		Suggestion: "Check that the base URL is that of the API."}
}
