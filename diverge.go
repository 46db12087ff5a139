package synth

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
)

// A visit is what the present pass over the code has learnt about a step.
type visit struct {
	reached bool
	// blocked counts the unanswered items below the step.
	blocked int
	// recorded is set if the step was there before this pass.
	recorded bool
	// unreached counts the recorded children with writes that the code has yet to come to.
	unreached int
	// overlap is the last record during which a reached child was still open.
	overlap int64
	// scripted is set where recorded replies, not code, decide which writes follow.
	scripted bool
}

// enter begins a pass over the code.
func (r *run) enter() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answered = false
	for _, n := range r.nodes {
		n.visit = visit{recorded: true}
	}
	for _, n := range r.nodes {
		if n.parent != nil && n.awaitsReplay() {
			n.parent.unreached++
		}
	}
}

// awaitsReplay reports whether n holds a write that may have happened, and that the code has not come to.
func (n *node) awaitsReplay() bool {
	return n.recorded && n.writes && !n.reached && (!n.reopened || n.Effect == Group)
}

// reach returns the recorded step at p's key, if there is one and it fits.
func (r *run) reach(p *plan) (*node, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := r.nodes[p.key]
	if n == nil {
		return nil, nil
	}
	// A step that failed and is being retried may have been mended in the meantime.
	anyInput := p.anyInput || n.reopened && n.Effect != Group
	switch {
	case n.reached:
		return nil, r.repeated(p.key)
	case n.Kind != p.Kind && n.parent != nil:
		return nil, r.diverged(p.key, "it was recorded as a %s, and is now a %s", n.Kind, p.Kind)
	case !anyInput && !strictjson.Equal(n.Input, p.Input):
		return nil, r.diverged(p.key, "its input was %s, and is now %s", clip.Line(string(n.Input), 200), clip.Line(string(p.Input), 200))
	case !anyInput && n.Name != p.Name:
		return nil, r.diverged(p.key, "it was %q, and is now %q", n.Name, p.Name)
	}
	n.markReached()
	return n, nil
}

func (n *node) markReached() {
	if n.parent != nil {
		if n.awaitsReplay() {
			n.parent.unreached--
		}
		if n.parent.overlap = max(n.parent.overlap, n.endSeq); n.end == nil {
			n.parent.overlap = math.MaxInt64
		}
	}
	n.reached = true
}

func (r *run) repeated(key string) error {
	return r.halt(failure(ErrConfig, "step", "Give each step its own name, such as one with the loop's index. For a child, use synth.WithName.",
		"the step name %s is used twice", key))
}

func (r *run) diverged(key, format string, args ...any) error {
	err := failure(ErrDiverged, "journal", "Resume with the code that started the run, or fork it from before this step.",
		"step %s no longer fits the journal: %s", key, fmt.Sprintf(format, args...))
	if err.Step = key; r.replay != nil {
		err.Suggestion = "If the change is meant, record the run again."
	}
	return r.halt(err)
}

// placeWait is how long a new write waits for concurrent code to reach the recorded ones.
const placeWait = 2 * time.Second

// checkPlace refuses a new write while a recorded one beside it has not been
// reached: the same write under a new name would otherwise happen twice.
func (r *run) checkPlace(ctx context.Context, key string) error {
	deadline := time.Now().Add(placeWait)
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, 50*time.Millisecond) {
		missed := r.missedWrite(key)
		if missed == "" || ctx.Err() != nil {
			return nil
		}
		if time.Now().After(deadline) {
			return r.diverged(key, "it is a new write in the place of the recorded %s", missed)
		}
		time.Sleep(pause)
	}
}

func (r *run) missedWrite(key string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	parent := r.above(key)
	for parent != nil && !parent.recorded {
		parent = parent.parent
	}
	if parent == nil || parent.unreached == 0 || parent.scripted {
		return ""
	}
	for _, sibling := range parent.children {
		// A write that began while another step was open did not wait its turn then either.
		if sibling.awaitsReplay() && sibling.startSeq > parent.overlap {
			return sibling.key
		}
	}
	return ""
}

// serveRecording ends n from the recording that a test replays, and reports whether it did or failed to.
func (s *scope) serveRecording(p *plan, n *node) (bool, error) {
	r := s.run
	if r.replay == nil || p.Kind != kindModel && p.Kind != kindCompact && (p.Effect == Group || r.opts.recording.LiveTools) {
		return false, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.replay.nodes[p.key]
	switch {
	case old == nil || old.Kind != p.Kind:
		return true, r.diverged(p.key, "the recording has no such %s step", p.Kind)
	case p.Kind == kindModel:
		if differences := sentDifferences(old.Input, p.Input); differences != "" {
			return true, r.diverged(p.key, "the request differs from the recorded one%s", differences)
		}
	case !strictjson.Equal(old.Input, p.Input):
		return true, r.diverged(p.key, "its input was %s, and is now %s", clip.Line(string(old.Input), 500), clip.Line(string(p.Input), 500))
	}
	end := endRecord{Error: failure(ErrInterrupted, p.Kind, "", "the recording stops in this step")}
	if old.end != nil {
		end = *old.end
	}
	r.record(recordEnd, n.key, &end)
	return true, n.err()
}

func sentDifferences(recorded, present json.RawMessage) string {
	var was, now sentRecord
	_, _ = json.Unmarshal(recorded, &was), json.Unmarshal(present, &now) // both are ours
	var report strings.Builder
	if was.Instructions != now.Instructions {
		fmt.Fprintf(&report, "\n  instructions were: %q\n  and are now:       %q", was.InstructionsText, now.InstructionsText)
	}
	if was.Tools != now.Tools {
		fmt.Fprintf(&report, "\n  a tool's name, description or schema changed; tools were %v, and are now %v", was.ToolNames, now.ToolNames)
	}
	if was.Messages != now.Messages {
		report.WriteString("\n  the messages changed: the input, a note or a tool's result")
	}
	if was.Settings != now.Settings {
		report.WriteString("\n  the settings or the output schema changed")
	}
	return report.String()
}
