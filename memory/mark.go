package memory

import (
	"bytes"
	"context"

	"github.com/synth/synth"
	"github.com/synth/synth/llm"
)

// This file keeps a run's mark with the data that it saves. The stored value is the mark,
// a colon and the JSON, in one write. No JSON begins in that way.

// withMark returns JSON as it is stored by the run that ctx belongs to.
func withMark(ctx context.Context, data []byte) []byte {
	if mark := synth.MarkOf(ctx); mark != "" {
		return append([]byte(mark+":"), data...)
	}
	return data
}

// takeMark returns the JSON of a stored value, and gives its mark to the run that ctx belongs to.
func takeMark(ctx context.Context, stored []byte) []byte {
	for _, mark := range []llm.Mark{llm.MarkWeb, llm.MarkUntrusted} {
		if data, ok := bytes.CutPrefix(stored, []byte(mark+":")); ok {
			synth.AddMark(ctx, mark)
			return data
		}
	}
	return stored
}
