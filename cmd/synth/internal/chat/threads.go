package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
)

// This file has the commands that choose a conversation, or change one.

// enter makes a thread the present conversation. Nothing of the last one carries over.
func (s *session) enter(thread string) {
	s.Thread, s.allowed, s.contextUsed = thread, console.Allowances{}, 0
}

// recap shows where a stored conversation stands.
func (s *session) recap(ctx context.Context) {
	t, err := memory.Threads{Store: s.Store}.Get(ctx, s.Thread)
	if err != nil {
		return
	}
	s.say(console.Dim, "Thread %s has %d earlier messages.", t.ID, len(t.Messages))
	for _, m := range t.Messages[max(0, len(t.Messages)-4):] {
		if prefix, shown := map[llm.Role]string{llm.User: "> ", llm.Assistant: "  "}[m.Role]; shown && m.Text() != "" {
			s.say(console.Dim, "%s%s", prefix, clip.Line(m.Text(), 2*s.width()))
		}
	}
	if len(t.Unfinished) > 0 && !t.Unfinished[0].Status.Final() {
		s.say(console.Yellow, "Its last run is %s. /resume goes on with it.", t.Unfinished[0].Status)
	}
	if res, err := s.lastRun(ctx, nil); err == nil {
		for _, span := range res.Steps {
			s.gauge(span)
		}
	}
}

// lastRun loads the conversation's latest run that has one of the statuses, or any if none is given.
func (s *session) lastRun(ctx context.Context, statuses []journal.Status) (*synth.Result, error) {
	runs, err := synth.List(ctx, s.Store, journal.Query{Labels: map[string]string{"thread": s.Thread}, Status: statuses, Limit: 1})
	if len(runs) == 0 {
		return nil, cmp.Or(err, console.Usage("Send a message first.", "this conversation has no run for that"))
	}
	return synth.Load(ctx, s.Store, runs[0].RunID)
}

const listedThreads = 20

func (s *session) threads(ctx context.Context, choice string) error {
	found, err := console.Conversations(ctx, s.Store, s.Origin(s.Model).Target, listedThreads)
	if err != nil {
		return err
	}
	if choice == "" {
		s.listThreads(found)
		return nil
	}
	if n, err := strconv.Atoi(choice); err == nil && 1 <= n && n <= len(found) {
		choice = found[n-1].ID
	}
	if _, err := (memory.Threads{Store: s.Store}).Get(ctx, choice); err != nil {
		return err
	}
	s.enter(choice)
	s.recap(ctx)
	if at := slices.IndexFunc(found, func(c console.Conversation) bool { return c.ID == choice }); at >= 0 && found[at].Agent != s.spec.Name {
		return s.switchAgent(ctx, found[at].Agent)
	}
	return nil
}

func (s *session) listThreads(found []console.Conversation) {
	if len(found) == 0 {
		s.say(console.Plain, "This target has no conversations yet.")
		return
	}
	for i, c := range found {
		style := console.Plain
		if c.ID == s.Thread {
			style = console.Bold
		}
		head := fmt.Sprintf("%2d  %s  %s", i+1, c.Updated.Local().Format("Jan 02 15:04"), c.ID)
		s.say(style, "%s  %s", head, clip.Line(c.Title, max(20, s.width()-len(head)-3)))
	}
	s.say(console.Dim, "/threads N goes on with one.")
}

func (s *session) compact(ctx context.Context, _ string) error {
	if s.target == nil {
		return errNotLoaded
	}
	if !s.spec.Steerable {
		return console.Usage("/clear starts another conversation.", "%s is not an agent with a model and the built-in loop, so it compacts only when its window is full", s.spec.Name)
	}
	err := conversation.RequestSummary(ctx, s.Store, s.Thread)
	if err == nil {
		s.say(console.Plain, "With your next message, the conversation so far is replaced by a summary. The stored thread stays whole.")
	}
	return err
}

// undo takes back the writes of the latest run that has not been undone, and tells the agent.
func (s *session) undo(ctx context.Context, _ string) error {
	if s.target == nil {
		return errNotLoaded
	}
	run, err := s.lastRun(ctx, slices.DeleteFunc(journal.Statuses(), func(status journal.Status) bool { return status == journal.Undone }))
	if err != nil {
		return err
	}
	s.say(console.Plain, "Undoing the turn %q.", clip.Line(run.Input.String(), 60))
	req := host.Request{Agent: run.Name, RunID: run.RunID}
	if err := console.QueueUndo(ctx, s.target, s.Store, req); err != nil {
		return err
	}
	res, err := s.stream(ctx, req, newView(s))
	if res == nil || res.Status != journal.Undone {
		return err
	}
	s.notes.DescribeUndone(res)
	s.notes.DescribePending(res, s.Command)
	note := fmt.Sprintf("The user has undone the turn that began %q. What its calls changed was taken back.", clip.Line(run.Input.String(), 200))
	for _, left := range res.Leftovers {
		note += "\nThis was not taken back: " + left.Name + " (" + left.Step + ")"
	}
	return errors.Join(synth.CloseTurn(ctx, s.Store, s.Thread), conversation.AddNote(ctx, s.Store, s.Thread, note))
}

// gauge notes how much of the window a step filled, if it is a request of the top agent.
func (s *session) gauge(span *synth.Span) {
	if span.Kind == "model" && span.Usage.Total() > 0 {
		s.contextUsed = span.Usage.Total()
	}
}

func (s *session) contextGauge() string {
	if s.contextUsed == 0 || s.spec.Window == 0 {
		return ""
	}
	return display.Context(s.contextUsed, s.spec.Window)
}
