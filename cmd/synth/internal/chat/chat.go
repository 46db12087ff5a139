// Package chat is `synth dev`: a conversation with a target that is loaded again
// whenever its files are saved. A session is plain sequential code, and a screen,
// which is a terminal or a pair of pipes, is how it meets the person.
package chat

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/synth/synth"
	"github.com/synth/synth/cmd/synth/internal/watch"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/view/display"
	"github.com/synth/synth/journal"
)

// Config says what to chat with.
type Config struct {
	Console *console.Console
	Store   journal.Store
	// Agent names the entrypoint, and Thread a conversation to go on with. Both are optional.
	Agent, Thread string
	// Model, if set, names the model that replaces the target's.
	Model string
	// Origin returns what the target's runs record under a Model.
	Origin func(model string) synth.Origin
	// History is the file that keeps what was typed, if any.
	History string
	// Load builds the target with a Model. It prints to c until it is closed.
	Load func(ctx context.Context, c *console.Console, model string) (target console.Target, close func(), err error)
	// Sources returns the files to watch after a Load, sound or not. A folder stands for its Go files.
	Sources func(ctx context.Context) []string
	// Timeline opens a run's trace, and prints where it is to c.
	Timeline func(c *console.Console, res *synth.Result) error
	// Command words the commands that are suggested.
	Command console.CommandLine
}

// A screen shows text that is already safe. Its methods may be called concurrently.
type screen interface {
	// print adds lines for good. An answer is what a pipe's reader wants; the rest is progress.
	print(text string, answer bool)
	// preview shows Markdown that is still being written, in place of the last.
	preview(source string, style console.Style)
	// working names what is going on, which interrupt stops. An empty name ends it.
	working(what string, interrupt func())
	status(line string)
	width() int
	// messages yields what the person sends, until they leave.
	messages() <-chan message
	// urgent yields each /queue, /steer and /interrupt, which does not wait behind the messages.
	urgent() <-chan message
	// ask returns the answer to a prompt. The person edits the draft, if the screen allows that.
	ask(ctx context.Context, prompt, draft string) (message, bool)
}

type session struct {
	Config
	screen
	console.Painter
	// piped sessions print only answers to stdout, and end with a status.
	piped bool
	// notes is a console whose text appears on the screen.
	notes   *console.Console
	watcher *watch.Watcher
	// cut ends the process without waiting for an open write. It is nil where Ctrl-C is a signal.
	cut func()

	target      console.Target
	closeTarget func()
	spec        synth.Spec
	// loadedAt is when the target's files were last read.
	loadedAt time.Time
	// doing is what the screen has been told is going on.
	doing activity

	allowed console.Allowances
	// contextUsed is the size in tokens of the conversation's latest request and its reply.
	contextUsed int
	// runs holds the latest Result of each turn.
	runs []*synth.Result
	exit int
}

type activity struct {
	what      string
	interrupt func()
}

// Run chats until the person leaves or ctx ends.
func Run(ctx context.Context, cfg Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := cfg.Console
	s := &session{Config: cfg, closeTarget: func() {}}
	if s.piped = !c.Interactive() || !console.IsTerminal(c.Out) || os.Getenv("TERM") == "dumb"; s.piped {
		s.screen = newPipes(ctx, c)
		return s.converse(ctx)
	}
	s.Painter = console.PainterFor(c.Out)
	t := newTerminal(c, s.Painter, loadHistory(cfg.History))
	s.screen = t
	var isCut atomic.Bool
	s.cut = func() {
		isCut.Store(true)
		go t.quit() // the terminal's own goroutine calls this
	}
	var err error
	var talking sync.WaitGroup
	talking.Go(func() {
		defer t.quit()
		err = s.converse(ctx)
	})
	_, screenErr := t.program.Run()
	if isCut.Load() {
		os.Exit(console.ExitInterrupted) //nolint:gocritic // as on a second signal, nothing is waited for
	}
	cancel()
	if talking.Wait(); len(s.runs) > 0 {
		c.Say(console.Dim, "To go on with this conversation, add --continue, or --thread %s", console.Quote(s.Thread))
	}
	return cmp.Or(screenErr, err)
}

func (s *session) converse(ctx context.Context) error {
	out := &lineWriter{print: func(line string) { s.say(console.Dim, "%s", line) }}
	s.notes = &console.Console{In: strings.NewReader(""), Out: out, Err: out}
	defer func() { s.closeTarget() }()
	var err error
	if s.watcher, err = watch.New(ctx); err != nil {
		s.say(console.Yellow, "Files cannot be watched (%v). Type /reload after you save.", err)
	}
	defer s.watcher.Close()
	s.Thread = cmp.Or(s.Thread, newThreadID())
	if err := s.load(ctx); err != nil && s.piped {
		return err
	} else if err != nil {
		s.fail(err)
		s.say(console.Dim, "It loads again when you save its files or .env. /quit leaves.")
	}
	s.greet(ctx)
	for {
		s.showStatus(nil)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.watcher.Changed:
			s.reload(ctx)
		case m := <-s.urgent():
			_ = s.handle(ctx, m) // it has shown any error
		case m, ok := <-s.messages():
			if !ok || s.handle(ctx, m) == errQuit {
				return s.outcome(ctx)
			}
		}
	}
}

func (s *session) outcome(ctx context.Context) error {
	if !s.piped {
		return nil
	}
	turns, err := s.unfinished(ctx)
	switch {
	case slices.ContainsFunc(turns, keepsTurn):
		return console.Exit(console.ExitPaused)
	case s.exit != 0:
		return console.Exit(s.exit)
	}
	return err
}

func (s *session) greet(ctx context.Context) {
	if s.piped {
		return
	}
	if s.target != nil {
		s.say(console.Plain, "Chatting with %s. Save a file to reload it. /help lists the commands.", s.spec.Name)
	}
	s.recap(ctx)
}

func (s *session) handle(ctx context.Context, m message) error {
	if strings.TrimSpace(m.text) == "" {
		return nil
	}
	s.echo(m)
	ctx, done := s.begin(ctx, "Working")
	defer done()
	var err error
	if rest, choice, ok := m.ifBusy(); ok {
		err = s.sendIfBusy(ctx, rest, choice)
	} else if name, argument, ok := parseCommand(m.text); ok {
		err = s.command(ctx, name, strings.TrimSpace(argument))
	} else {
		err = s.send(ctx, m)
	}
	if err != nil && err != errQuit {
		s.fail(err)
	}
	return err
}

// echo adds what the person typed to the screen and the history.
func (s *session) echo(m message) {
	if !s.piped {
		saveToHistory(s.History, s.Thread, m.text)
		s.print("\n"+s.wrap(s.Paint(console.Bold, "> "+m.typed)), false)
	}
}

// begin returns a context that the person can interrupt.
func (s *session) begin(ctx context.Context, what string) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	outer := s.doing
	s.doing = activity{what, cancel}
	s.working(what, cancel)
	return ctx, func() {
		cancel()
		s.doing = outer
		s.working(outer.what, outer.interrupt)
	}
}

// load replaces the target, but only with one that works.
func (s *session) load(ctx context.Context) error {
	s.loadedAt = time.Now()
	defer s.watcher.Follow(s.loadedAt, s.Sources)
	// The target outlives this call, and the command that asked for it.
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	ctx, done := s.begin(ctx, "Loading")
	defer done()
	defer context.AfterFunc(ctx, end)()
	target, closeTarget, err := s.Load(life, s.notes, s.Model)
	if err != nil {
		end()
		return err
	}
	release := func() { closeTarget(); end() }
	spec, err := console.Entrypoint(ctx, target, s.Agent)
	if err != nil {
		release()
		return err
	}
	s.closeTarget()
	s.target, s.closeTarget, s.spec = target, release, spec
	return nil
}

// reload reports whether the target has been replaced.
func (s *session) reload(ctx context.Context) bool {
	err := s.load(ctx)
	if err == nil {
		s.say(console.Green, "Reloaded %s in %s.", s.spec.Name, display.Took(time.Since(s.loadedAt)))
		return true
	}
	s.fail(err)
	if s.target != nil {
		s.say(console.Yellow, "The last version that worked is still in use.")
	}
	return false
}

func (s *session) say(style console.Style, format string, args ...any) {
	s.print(s.wrap(s.Paint(style, fmt.Sprintf(format, args...))), false)
}

func (s *session) wrap(text string) string {
	if s.piped {
		return text
	}
	return lipgloss.Wrap(text, s.width(), "")
}

func (s *session) fail(err error) {
	s.exit = (&console.Console{Err: io.Discard}).Report(err)
	described := synth.AsError(err)
	if s.say(console.Red, "Error: %s", described.Message); described.Suggestion != "" {
		s.say(console.Plain, "%s", described.Suggestion)
	}
}

// showStatus counts what the finished turns used, and the one under way.
func (s *session) showStatus(underWay *synth.Result) {
	runs := s.runs
	if underWay != nil {
		runs = append(slices.Clip(runs), underWay)
	}
	tokens, cost := spent(runs)
	parts := []string{cmp.Or(s.spec.Name, "not loaded"), tokens, cost, s.contextGauge(), cmp.Or(s.Model, s.spec.Model)}
	s.status(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
}

func spent(runs []*synth.Result) (tokens, cost string) {
	var total int
	dollars, atLeast := new(0.0), ""
	for _, res := range runs {
		if total += res.Usage.Total(); res.Usage.Unknown {
			atLeast = "at least "
		}
		if res.Cost == nil {
			dollars = nil
		} else if dollars != nil {
			*dollars += *res.Cost
		}
	}
	return fmt.Sprintf("%s%d tokens", atLeast, total), display.Dollars(dollars)
}

func newThreadID() string { return "dev-" + strings.ToLower(rand.Text()[:10]) }
