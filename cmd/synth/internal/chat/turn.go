package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

var errNotLoaded = console.Usage("Mend the fault above and save, or type /reload.", "the target is not loaded")

func (s *session) send(ctx context.Context, text string) error {
	if s.target == nil {
		return errNotLoaded
	}
	if res := s.paused(); res != nil && res.Status == journal.Waiting {
		return console.Usage("/resume goes on once its wait has ended, and /clear starts another conversation.", "that was not sent: the last run is still waiting")
	} else if res != nil {
		return console.Usage("/resume asks again, and /clear starts another conversation.", "that was not sent: the last run is still waiting for you")
	}
	return s.drive(ctx, host.Request{Agent: s.spec.Name, ThreadID: s.Thread, Input: &synth.Value{Text: text}})
}

func (s *session) last() (*synth.Result, error) {
	if len(s.runs) == 0 {
		return nil, console.Usage("Send a message first.", "there is no run yet")
	}
	return s.runs[len(s.runs)-1], nil
}

// paused returns the run that holds the thread while it waits, if any.
func (s *session) paused() *synth.Result {
	res, err := s.last()
	if err == nil && (res.Status == journal.Paused || res.Status == journal.Waiting) && res.ThreadID == s.Thread {
		return res
	}
	return nil
}

// drive runs a request to its end, asking about whatever it waits for.
func (s *session) drive(ctx context.Context, req host.Request) error {
	for {
		view := newView(s)
		var last synth.Event
		var err error
		stopped := console.OnSlowStop(ctx, s.explainSlowStop)
		for last, err = range s.target.Stream(ctx, req) {
			if err != nil {
				break
			}
			view.see(last)
		}
		stopped()
		view.end()
		res := last.Result
		if res != nil {
			s.runs = append(slices.DeleteFunc(s.runs, func(r *synth.Result) bool { return r.RunID == res.RunID }), res)
			s.showStatus(nil)
		}
		switch {
		case err != nil && ctx.Err() != nil:
			s.say(console.Yellow, "Interrupted. /resume goes on where it stopped.")
			return nil
		case res != nil && res.Status == journal.Waiting:
			s.say(console.Yellow, "The run is waiting. /resume goes on once its wait has ended.")
			s.notes.DescribeWaits(res, s.Command)
			return nil
		case res != nil && res.Status == journal.Undone:
			s.notes.DescribeUndone(res)
			s.notes.DescribePending(res, s.Command)
			return err
		case errors.Is(err, synth.ErrPaused) && res != nil:
			req = host.Request{Agent: res.Name, RunID: res.RunID, Answers: s.askAbout(ctx, res.Pending)}
			if len(req.Answers) == 0 {
				s.say(console.Yellow, "The run is paused. /resume asks again, and so does:\n  %s", s.Command("resume", res.RunID))
				s.notes.DescribeWaits(res, s.Command)
				return nil
			}
		case err != nil || res == nil:
			return cmp.Or(err, errors.New("the target stopped without a result"))
		default:
			if view.conclude(res.Text); res.Stop != llm.StopEnd {
				s.say(console.Yellow, "Warning: the answer may be incomplete: the provider ended it (%s).", res.Stop)
			}
			return nil
		}
	}
}

func (s *session) explainSlowStop() {
	if s.cut != nil {
		s.working("Stopping", s.cut)
	}
	s.say(console.Yellow, "%s", console.SlowStop)
}

func (s *session) askAbout(ctx context.Context, items []synth.Pending) (answers []synth.Answer) {
	for _, item := range items {
		s.say(console.Bold.And(console.Yellow), "%s", console.Heading(item))
		// An approval covers all of the arguments, so none is cut short.
		if args := string(item.Args); args != "" && args != "null" {
			s.say(console.Plain, "  %s %s", item.Tool, args)
		}
		for _, line := range display.Untrusted(item.Untrusted) {
			s.say(console.Yellow, "  %s", line)
		}
		if diff := proposedDiff(item.Tool, item.Args); diff != "" {
			s.print(s.Diff(diff), false)
		}
		if answer, ok := s.notes.Ask(ctx, item, s.ask); ok {
			answers = append(answers, answer)
		}
		if ctx.Err() != nil {
			return nil
		}
	}
	return answers
}
