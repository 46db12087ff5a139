package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/internal/text/spell"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/trace"
)

var errQuit = errors.New("quit")

type command struct {
	name, argument, does string
	// run is nil for a command that is a message. See [message.ifBusy].
	run func(s *session, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"/tools", "", "List the agent's tools", (*session).listTools},
		{"/reload", "", "Load the target again", func(s *session, ctx context.Context, _ string) error { s.reload(ctx); return nil }},
		{"/trace", "[open]", "Show the last run's steps, or open its timeline", (*session).showTrace},
		{"/export", "[FILE]", "Write the conversation as Markdown, or to a .json file", (*session).export},
		{"/clear", "", "Start another conversation", (*session).clear},
		{"/cost", "", "Show what each turn used", (*session).showCost},
		{"/fork", "[N]", "Go on in a copy of the conversation, or of its first N turns", (*session).fork},
		{"/resume", "", "Go on with a paused, waiting, interrupted or failed run", (*session).resume},
		{"/queue", "MESSAGE", "Send a message once the present run is over", nil},
		{"/steer", "MESSAGE", "Send a message into the present run", nil},
		{"/interrupt", "MESSAGE", "Cancel the present run, and send a message", nil},
		{"/undo", "", "Take back the last turn's writes", (*session).undo},
		{"/compact", "", "Replace the conversation so far by a summary", (*session).compact},
		{"/threads", "[N]", "List the conversations, or go on with one", (*session).threads},
		{"/model", "[NAME]", "Show the model, or use another; default is the target's", (*session).switchModel},
		{"/agent", "NAME", "Talk to another entrypoint", (*session).switchAgent},
		{"/help", "", "Show this", (*session).help},
		{"/quit", "", "Leave", func(*session, context.Context, string) error { return errQuit }},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

// commandLine does not match a message that begins with a path, such as /etc/hosts.
var commandLine = regexp.MustCompile(`(?s)^ *(/[A-Za-z]+)(?:\s+(.*))?$`)

func parseCommand(line string) (name, argument string, ok bool) {
	match := commandLine.FindStringSubmatch(line)
	// Other text of several lines, such as a pasted log, may begin with a slash too.
	if match == nil || strings.Contains(strings.TrimSpace(line), "\n") && !slices.Contains(commandNames(), strings.ToLower(match[1])) {
		return "", "", false
	}
	return strings.ToLower(match[1]), match[2], true
}

func (s *session) command(ctx context.Context, name, argument string) error {
	if name == "/exit" {
		return errQuit
	}
	i := slices.Index(commandNames(), name)
	if i < 0 {
		return console.Usage(fmt.Sprintf("Did you mean %s? /help lists them.", spell.Nearest(name, commandNames())), "there is no command %s", name)
	}
	return commands()[i].run(s, ctx, argument)
}

func (s *session) help(context.Context, string) error {
	for _, c := range commands() {
		s.say(console.Plain, "%-19s %s", c.name+" "+c.argument, c.does)
	}
	s.say(console.Dim, "Enter sends, Ctrl-J adds a line, ↑ and ↓ recall, Tab completes.\n@FILE attaches a file. Esc or Ctrl-C stops a run, and Ctrl-D leaves.")
	return nil
}

func (s *session) listTools(context.Context, string) error {
	if s.target == nil {
		return errNotLoaded
	}
	if s.listToolsOf(s.spec, "", map[string]bool{}) == 0 {
		s.say(console.Plain, "%s lists no tools.", s.spec.Name)
	}
	return nil
}

func (s *session) listToolsOf(spec synth.Spec, prefix string, seen map[string]bool) (count int) {
	for _, tool := range spec.Tools {
		head := fmt.Sprintf("%s%s (%s)", prefix, tool.Name, cmp.Or(tool.Effect, synth.Write))
		s.print(s.Paint(console.Cyan, head)+" "+console.Safe(clip.Line(tool.Description, max(20, s.width()-len(head)-2))), false)
	}
	for _, member := range spec.Members {
		if inner := member.Describe(); !seen[inner.Name] {
			seen[inner.Name] = true
			count += s.listToolsOf(inner, inner.Name+": ", seen)
		}
	}
	return count + len(spec.Tools)
}

func (s *session) showTrace(ctx context.Context, how string) error {
	res, err := s.lastRun(ctx, nil)
	if err != nil && len(s.runs) > 0 { // a fork has no runs of its own yet
		res, err = synth.Load(ctx, s.Store, s.runs[len(s.runs)-1].RunID)
	}
	if err != nil {
		return err
	}
	if how != "" {
		return s.Timeline(s.notes, res)
	}
	s.say(console.Plain, "%s", strings.TrimSuffix(trace.Tree(res), "\n"))
	return nil
}

func (s *session) readThread(ctx context.Context) (*memory.Thread, error) {
	t, err := memory.Threads{Store: s.Store}.Get(ctx, s.Thread)
	if errors.Is(err, synth.ErrNotFound) {
		err = console.Usage("Send a message first.", "the conversation is empty")
	}
	return t, err
}

func (s *session) export(ctx context.Context, path string) error {
	t, err := s.readThread(ctx)
	if err != nil {
		return err
	}
	path = cmp.Or(path, fmt.Sprintf("%s-%d.md", filepath.Base(s.Thread), len(t.Messages)))
	data := []byte(t.Markdown())
	if strings.EqualFold(filepath.Ext(path), ".json") {
		data = strictjson.Must(t)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return console.Usage("Name another file: /export FILE.", "%v", err)
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err == nil {
		s.say(console.Plain, "Wrote %s.", path)
	}
	return err
}

func (s *session) clear(context.Context, string) error {
	s.say(console.Plain, "This is a new conversation. The last one is kept as thread %s.", s.Thread)
	s.enter(newThreadID())
	return nil
}

func (s *session) showCost(context.Context, string) error {
	for i, res := range s.runs {
		s.say(console.Plain, "%3d  %s", i+1, display.Totals(res))
	}
	tokens, cost := spent(s.runs)
	s.say(console.Bold, "In all: %s · %s", tokens, cost)
	return nil
}

func (s *session) fork(ctx context.Context, turns string) error {
	t, err := s.readThread(ctx)
	if err != nil {
		return err
	}
	// starts holds where each turn begins, and last where the next would.
	var starts []int
	for i, m := range t.Messages {
		if m.Role == llm.User {
			starts = append(starts, i)
		}
	}
	n, err := strconv.Atoi(cmp.Or(turns, strconv.Itoa(len(starts))))
	if err != nil || n < 1 || n > len(starts) {
		return console.Usage(fmt.Sprintf("Give a number of turns from 1 to %d.", len(starts)), "the conversation has no turn %q", turns)
	}
	fork, err := memory.Threads{Store: s.Store}.Fork(ctx, s.Thread, append(starts, len(t.Messages))[n], newThreadID())
	if err != nil {
		return err
	}
	s.say(console.Plain, "Forked after turn %d as thread %s. The original is %s.", n, fork.ID, s.Thread)
	s.Thread = fork.ID
	return nil
}

func (s *session) switchModel(ctx context.Context, name string) error {
	if name != "" {
		before := s.Model
		s.Model = name
		if name == "default" {
			s.Model = ""
		}
		if err := s.load(ctx); err != nil {
			s.Model = before
			return err
		}
	}
	s.say(console.Plain, "The model is %s.", cmp.Or(s.Model, s.spec.Model, "that of each member"))
	return nil
}

func (s *session) switchAgent(ctx context.Context, name string) error {
	if s.target == nil {
		return errNotLoaded
	}
	spec, err := console.Entrypoint(ctx, s.target, cmp.Or(name, "NAME"))
	if err == nil {
		s.Agent, s.spec = name, spec
		s.say(console.Plain, "Chatting with %s.", name)
	}
	return err
}
