package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

var errNotLoaded = console.Usage("Mend the fault above and save, or type /reload.", "the target is not loaded")

// send delivers a message for which the person has not said what to do if the thread is busy.
func (s *session) send(ctx context.Context, m message) error {
	turns, err := s.unfinished(ctx)
	if err != nil {
		return err
	}
	switch at := slices.IndexFunc(turns, keepsTurn); {
	case at < 0:
	case turns[at].Status == journal.Queued:
		return s.sendIfBusy(ctx, m, synth.BusyQueue)
	case s.spec.Steerable:
		return s.sendIfBusy(ctx, m, synth.BusySteer)
	default:
		return console.Usage("/resume goes on with it. /queue MESSAGE sends a message after it, and /interrupt MESSAGE in its place.",
			"that was not sent: the last run is %s, and takes no messages", turns[at].Status)
	}
	input, err := s.inputOf(ctx, m)
	if err != nil {
		return err
	}
	return s.driveQueued(ctx, s.drive(ctx, host.Request{Agent: s.spec.Name, ThreadID: s.Thread, Input: input}))
}

func (s *session) resume(ctx context.Context, _ string) error {
	if s.target == nil {
		return errNotLoaded
	}
	turns, err := s.unfinished(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(turns, func(turn synth.UnfinishedTurn) bool { return !turn.Status.Final() })
	if at < 0 {
		return console.Usage("Send a message.", "this conversation has no run to go on with")
	}
	return s.driveQueued(ctx, s.drive(ctx, host.Request{RunID: turns[at].RunID}))
}

// drive runs a request to its end, asking about whatever it waits for.
func (s *session) drive(ctx context.Context, req host.Request) error {
	for {
		view := newView(s)
		res, err := s.stream(ctx, req, view)
		switch {
		case err != nil && ctx.Err() != nil:
			s.say(console.Yellow, "Interrupted. /resume goes on where it stopped.")
			return nil
		case res != nil && res.Status == journal.Undone:
			s.notes.DescribeUndone(res)
			s.notes.DescribePending(res, s.Command)
			return err
		case res != nil && errors.Is(err, synth.ErrCancelled):
			s.say(console.Yellow, "The run was cancelled.")
			s.notes.DescribePending(res, s.Command)
			return nil
		case res != nil && errors.Is(err, synth.ErrPaused):
			req = host.Request{Agent: res.Name, RunID: res.RunID, Answers: s.answersFor(ctx, res)}
			if len(req.Answers) == 0 {
				return nil
			}
		case err != nil || res == nil:
			return cmp.Or(err, errors.New("the target stopped without a result"))
		default:
			view.conclude(res.Text)
			if res.Stop != llm.StopEnd {
				s.say(console.Yellow, "Warning: the answer may be incomplete: the provider ended it (%s).", res.Stop)
			}
			return nil
		}
	}
}

// stream shows a request's run until it stops, and stores the messages that are sent to it meanwhile.
func (s *session) stream(ctx context.Context, req host.Request, view *view) (_ *synth.Result, err error) {
	var last synth.Event
	stopped := console.OnSlowStop(ctx, s.explainSlowStop)
	stopPosting := s.postAsTyped(ctx)
	for last, err = range s.target.Stream(ctx, req) {
		if err != nil {
			break
		}
		view.see(last)
	}
	stopPosting()
	stopped()
	view.end()
	if res := last.Result; res != nil {
		s.runs = append(slices.DeleteFunc(s.runs, func(r *synth.Result) bool { return r.RunID == res.RunID }), res)
		s.showStatus(nil)
	}
	return last.Result, err
}

func (s *session) explainSlowStop() {
	if s.cut != nil {
		s.working("Stopping", s.cut)
	}
	s.say(console.Yellow, "%s", console.SlowStop)
}

// answersFor asks about a run that has paused. If it returns no answers, it has said why.
func (s *session) answersFor(ctx context.Context, res *synth.Result) []synth.Answer {
	if s.overtaken(ctx, res) {
		return nil
	}
	if res.Status == journal.Waiting {
		s.say(console.Yellow, "The run is waiting. /resume goes on once its wait has ended.")
		s.notes.DescribeWaits(res, s.Command)
		return nil
	}
	asking, stop := context.WithCancel(ctx)
	defer stop()
	read := func(ctx context.Context, prompt, draft string) (string, bool) {
		for {
			m, ok := s.ask(ctx, prompt, draft)
			if _, _, isMessage := m.ifBusy(); !ok || !isMessage {
				return m.text, ok
			}
			s.postTyped(ctx, m)
			if s.overtaken(ctx, res) {
				stop()
				return "", false
			}
		}
	}
	show := func(text string) { s.print(s.wrap(text), false) }
	asker := console.Asker{Show: show, Painter: s.Painter, Read: read, Allowed: &s.allowed}
	answers := asker.Ask(asking, res.Pending)
	// The rules that were saved while the question stood must judge the call.
	if len(answers) > 0 && s.watcher.SavedSince(s.loadedAt) && !s.reload(ctx) {
		s.say(console.Yellow, "Your answer was not sent, since the saved version may have other rules.")
		answers = nil
	}
	if len(answers) == 0 && !s.overtaken(ctx, res) {
		s.say(console.Yellow, "The run is paused. /resume asks again, and so does:\n  %s", s.Command("resume", res.RunID))
		s.notes.DescribeWaits(res, s.Command)
	}
	return answers
}
