package sse

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"
	"math"
	"sync"

	"github.com/tidwall/gjson"
)

// A Frame is one unit of a response.
type Frame struct {
	Kind Kind
	// Data is valid JSON for an Event or a Bare value. The next frame overwrites it.
	Data []byte

	repeated int // how many bytes of Data are the head of the event before
}

// Kind says what a [Frame] is.
type Kind int

// The kinds of frame.
const (
	// KeepAlive is a comment, or a line of a value that is not yet complete.
	KeepAlive Kind = iota
	// Event is the data of one server-sent event.
	Event
	// Bare is a JSON value in a response that is not an event stream.
	Bare
	// Done is the marker [DONE], which ends a stream.
	Done
)

// ErrCut reports a response that ended within a value.
var ErrCut = fmt.Errorf("the response ended within a value: %w", io.ErrUnexpectedEOF)

// A SyntaxError reports data that is not JSON.
type SyntaxError struct{ Text string }

func (e *SyntaxError) Error() string { return "the response is not JSON" }

// firstBuffer is small because thousands of streams may be open. It grows on demand.
const firstBuffer = 1024

var firstBuffers = sync.Pool{New: func() any { return new([firstBuffer]byte) }}

// Frames reads server-sent events, JSON lines or one JSON value, whichever r holds:
// model servers label them carelessly, and some ignore a request to stream. A value
// of more than limit bytes gives [bufio.ErrTooLong].
//
// It is written here, and not taken from a library, because it runs for every token of
// every reply, and because a caller must see comments to tell a slow server from a dead one.
func Frames(r io.Reader, limit int) iter.Seq2[Frame, error] {
	return func(yield func(Frame, error) bool) {
		buffer := firstBuffers.Get().(*[firstBuffer]byte)
		defer firstBuffers.Put(buffer)
		lines := bufio.NewScanner(r)
		lines.Buffer(buffer[:], limit)
		var p parser
		for lines.Scan() {
			frame, found, err := p.line(lines.Bytes())
			if len(p.pending) > limit {
				err = bufio.ErrTooLong
			}
			if err != nil {
				yield(Frame{}, err)
				return
			}
			if found && !yield(frame, nil) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(Frame{}, err)
		} else if len(p.pending) > 0 {
			yield(p.rest())
		}
	}
}

// Read yields the data of each event, which the next event overwrites.
func Read(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for frame, err := range Frames(r, math.MaxInt) {
			if (err != nil || frame.Kind == Event) && !yield(frame.Data, err) {
				return
			}
		}
	}
}

// A parser turns lines into frames. It gives an event as soon as its data is
// valid JSON, since some servers leave out the blank line that should follow.
type parser struct {
	pending []byte // the start of a value that spans lines
	framed  bool   // whether the response has shown itself to be an event stream
	head    []byte // see headOf
}

func (p *parser) line(line []byte) (frame Frame, found bool, err error) {
	if !p.framed && len(p.pending) == 0 {
		line = bytes.TrimPrefix(line, []byte("\ufeff")) // the format allows one before the first field
		p.framed = isField(line)
	}
	if !p.framed {
		return p.bare(line), true, nil
	}
	if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		return p.data(bytes.TrimSpace(data)), true, nil
	}
	if len(line) == 0 && len(p.pending) > 0 {
		return Frame{}, false, &SyntaxError{string(p.pending)}
	}
	isComment := len(line) > 0 && line[0] == ':'
	return Frame{Kind: KeepAlive}, isComment, nil
}

func (p *parser) bare(line []byte) Frame {
	if len(p.pending) == 0 && gjson.ValidBytes(line) {
		return Frame{Kind: Bare, Data: line}
	}
	if len(line) > 0 {
		p.pending = append(append(p.pending, line...), '\n')
	}
	return Frame{Kind: KeepAlive}
}

func (p *parser) data(data []byte) Frame {
	if string(data) == "[DONE]" {
		return Frame{Kind: Done}
	}
	continued := len(p.pending) > 0
	if continued {
		p.pending = append(p.pending, data...)
		data = p.pending
	}
	if repeated, valid := p.validate(data); valid {
		p.pending = nil
		return Frame{Kind: Event, Data: data, repeated: repeated}
	}
	if !continued {
		p.pending = bytes.Clone(data)
	}
	return Frame{Kind: KeepAlive}
}

// rest returns what the pending lines amount to at the end of the response.
func (p *parser) rest() (Frame, error) {
	switch {
	case !p.framed && gjson.ValidBytes(p.pending):
		return Frame{Kind: Bare, Data: p.pending}, nil
	case p.framed || p.pending[0] == '{' || p.pending[0] == '[':
		return Frame{}, ErrCut
	}
	return Frame{}, &SyntaxError{string(p.pending)}
}

func isField(line []byte) bool {
	name, _, found := bytes.Cut(line, []byte(":"))
	switch string(name) {
	case "", "data", "event", "id", "retry":
		return found
	}
	return false
}
