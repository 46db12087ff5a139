package engine

import (
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/internal/text/clip"
)

// A Recording is an earlier run that supplies the results of a new one, as a test needs.
// It is stricter than a resume: a step that it lacks, or whose input differs, has diverged.
type Recording struct {
	Tree *record.Tree
	// Live lets steps run their code, unless their plan is Costly. Groups always do.
	Live bool
}

// Has reports whether the recording has a step at key. It accepts a nil recording.
func (rec *Recording) Has(key string) bool { return rec != nil && rec.Tree.Step(key) != nil }

func (rec *Recording) serves(p *Plan) bool {
	return rec != nil && (p.Costly || p.Effect != record.Group && !rec.Live)
}

// endOfWait returns the recorded end of a step that waited for the same message, or nil.
func (rec *Recording) endOfWait(step *record.Step) *record.End {
	if !rec.Has(step.Key) {
		return nil
	}
	old := rec.Tree.Step(step.Key)
	if old.Wait == nil || old.Kind != step.Kind {
		return nil
	}
	// A step that replaced an outdated one waited for another message than a first attempt does.
	if old.Wait.Message != step.Wait.Message && old.Attempts == 1 {
		return nil
	}
	return old.End
}

// serveRecording ends a step that has just started with its recorded end.
func (r *Run) serveRecording(p *Plan, step *record.Step) (Outcome, error) {
	out := Outcome{Step: step}
	old := r.config.Recording.Tree.Step(p.Key)
	switch {
	case old == nil || old.Kind != p.Kind:
		return out, r.Diverged(p.Key, "the recording has no such %s step", p.Kind)
	case p.Difference != nil:
		if difference := p.Difference(old.Input, p.Input); difference != "" {
			return out, r.Diverged(p.Key, "%s", difference)
		}
	case !strictjson.Equal(old.Input, p.Input):
		return out, r.Diverged(p.Key, "its input was %s, and is now %s", clip.Line(string(old.Input), 500), clip.Line(string(p.Input), 500))
	}
	out.End = old.End
	if out.End == nil {
		out.End = &record.End{Error: fault.New(fault.Interrupted, p.Kind, "", "the recording stops in this step")}
	}
	if old.Marked {
		for _, mark := range r.config.Recording.Tree.MarksOf(old) {
			r.Mark(step, mark)
		}
	}
	r.mu.Lock()
	r.appendStep(step.Key, out.End)
	for _, mismatch := range old.Mismatches {
		r.append(step.Key, &mismatch)
	}
	r.unlock()
	return out, r.errorOf(out)
}
