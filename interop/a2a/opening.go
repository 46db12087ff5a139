package a2a

import (
	"context"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/a2awire"
)

// opening returns a task's first message. A message has no history, so the
// conversation before it, from a thread or a handoff, goes along as text.
func opening(ctx context.Context, in synth.Value) ([]*sdk.Part, error) {
	history := in.History
	if synth.Info(ctx).HasThread {
		thread, err := synth.History(ctx)
		if err != nil {
			return nil, err
		}
		history = append(thread[:len(thread):len(thread)], history...)
	}
	var transcript strings.Builder
	for _, m := range history {
		if text := m.Text(); text != "" {
			transcript.WriteString(string(m.Role) + ": " + text + "\n")
		}
	}
	if transcript.Len() > 0 {
		in.Text = "The conversation so far:\n" + transcript.String() + "\nuser: " + in.String()
	}
	return a2awire.PartsOf(in), nil
}
