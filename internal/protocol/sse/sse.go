// Package sse writes and reads server-sent events whose data is JSON.
package sse

import (
	"net/http"
	"strconv"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
)

// stall is how long a reader may accept nothing before it is dropped.
const stall = time.Minute

// A Writer gathers events until it is flushed.
type Writer struct {
	w   http.ResponseWriter
	buf []byte
}

// NewWriter makes w an event stream. The headers go out with the first flush.
func NewWriter(w http.ResponseWriter) *Writer {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	return &Writer{w: w}
}

// Add adds an event, with an id if that is positive.
func (s *Writer) Add(id int64, value any) {
	if id > 0 {
		s.buf = append(strconv.AppendInt(append(s.buf, "id: "...), id, 10), '\n')
	}
	s.buf = append(append(append(s.buf, "data: "...), strictjson.Must(value)...), "\n\n"...)
}

// Line adds a block as it is, such as a comment.
func (s *Writer) Line(text string) { s.buf = append(append(s.buf, text...), "\n\n"...) }

// Flush sends what has been added.
func (s *Writer) Flush() error {
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(stall)) // not every writer has deadlines
	_, err := s.w.Write(s.buf)
	if s.buf = s.buf[:0]; cap(s.buf) > 4096 {
		s.buf = nil
	}
	if err != nil {
		return err
	}
	return control.Flush()
}
