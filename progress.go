package synth

import (
	"bytes"
	"context"
	"io"
	"strings"
	"sync"

	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/secrets"
)

// maxProgressBytes is how much of one call's output its watchers are shown.
const maxProgressBytes = 1 << 20

// Progress returns a writer for the live output of the current tool call. Each complete line is
// sent to the run's streams and observers as an [EventToolOutput], with secrets masked, up to 1
// MiB. The output is not stored or sent to the model. The writer is safe for concurrent use.
//
// The writer discards its input outside a tool call, and when a guard must check the call's result
// first.
func Progress(ctx context.Context) io.Writer {
	s := scopeOf(ctx)
	if s == nil || s.agent == nil || s.Step().Kind != record.KindTool || s.held || s.agent.stages&OnToolResult != 0 {
		return io.Discard
	}
	return &progressWriter{at: s, secrets: secrets.Known(ctx).ByLine(), room: maxProgressBytes}
}

type progressWriter struct {
	at      *scope
	secrets secrets.Set

	mu sync.Mutex
	// line is the start of a line, which may end in the middle of a secret.
	line []byte
	room int
}

func (w *progressWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	taken := data[:min(len(data), w.room)]
	w.room -= len(taken)
	end := bytes.LastIndexAny(taken, "\r\n") + 1
	if end > 0 && w.at.run.events.watched.Load() {
		step := w.at.Step()
		event := eventAt(w.at.run.ID(), step)
		event.Type = EventToolOutput
		event.Text = strings.ToValidUTF8(w.secrets.Mask(string(w.line)+string(taken[:end])), "\uFFFD")
		w.at.run.events.emit(step, &event)
	}
	if end > 0 {
		w.line = w.line[:0]
	}
	w.line = append(w.line, taken[end:]...)
	return len(data), nil
}
