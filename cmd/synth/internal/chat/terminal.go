package chat

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/synth/synth/cmd/synth/internal/markdown"
	"github.com/synth/synth/internal/command/console"
)

// terminal is the screen that a person sees. What is finished goes into the terminal's
// own scrollback; only the preview, the input and the status bar are drawn again.
type terminal struct {
	program *tea.Program
	painter console.Painter
	// sent holds the messages that wait for the session to be free, and hurried those that do not.
	sent, hurried chan message
	columns       atomic.Int64
	// sized is closed once the terminal's size is known.
	sized     chan struct{}
	sizedOnce sync.Once

	// A preview changes with every token, so it is left here for the next frame.
	draft atomic.Pointer[draft]

	// The rest belongs to the program's goroutine.
	input   textarea.Model
	history *history
	pastes  pastes
	// offered holds the completions of the input.
	offered       []string
	rows          int
	bar, activity string
	since         time.Time
	interrupt     func()
	question      *question
	drawn         *draft
	picture       string
	ticking       bool
	// ended means that the person has left, and gone that the session has.
	ended, gone bool
}

type draft struct {
	source string
	style  console.Style
}

type question struct {
	prompt string
	answer chan message
	// setAside is what was being typed. It is not an answer to a question that nobody had seen.
	setAside string
}

// A change is a message that alters the terminal's state.
type change func()

type frame struct{}

func newTerminal(c *console.Console, painter console.Painter, h *history) *terminal {
	t := &terminal{painter: painter, history: h, sized: make(chan struct{}), input: textarea.New()}
	t.sent, t.hurried = make(chan message, 64), make(chan message, 64)
	t.input.SetStyles(textarea.Styles{Cursor: textarea.CursorStyle{Blink: true}})
	t.input.SetVirtualCursor(false)
	t.input.ShowLineNumbers, t.input.DynamicHeight = false, true
	t.input.MinHeight, t.input.MaxHeight, t.input.MaxContentHeight = 1, 8, 10_000
	t.input.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter", "shift+enter")
	t.input.KeyMap.Paste.SetEnabled(false) // it would change tabs; the terminal's own paste does not
	t.input.SetPromptFunc(2, func(line textarea.PromptInfo) string {
		if line.LineNumber == 0 {
			return "> "
		}
		return "  "
	})
	t.input.Focus()
	t.program = tea.NewProgram(t, tea.WithInput(c.In), tea.WithOutput(c.Out), tea.WithoutSignalHandler())
	return t
}

func (t *terminal) print(text string, _ bool) {
	t.program.Send(tea.Println(strings.ReplaceAll(text, "\t", "    "))())
}

func (t *terminal) preview(source string, style console.Style) {
	t.draft.Store(&draft{source, style})
}

func (t *terminal) working(what string, interrupt func()) {
	t.program.Send(change(func() { t.activity, t.interrupt, t.since = what, interrupt, time.Now() }))
}

func (t *terminal) status(line string) { t.program.Send(change(func() { t.bar = line })) }

func (t *terminal) width() int {
	select {
	case <-t.sized:
	case <-time.After(time.Second):
		t.resized(0)
	}
	return int(t.columns.Load())
}

func (t *terminal) resized(columns int) {
	if columns <= 0 {
		columns = 80
	}
	t.columns.Store(int64(columns))
	t.sizedOnce.Do(func() { close(t.sized) })
}

func (t *terminal) messages() <-chan message { return t.sent }

func (t *terminal) urgent() <-chan message { return t.hurried }

func (t *terminal) ask(ctx context.Context, prompt, draft string) (m message, ok bool) {
	q := &question{prompt: console.Safe(prompt), answer: make(chan message, 1)}
	t.program.Send(change(func() {
		t.question, q.setAside = q, t.input.Value()
		t.input.SetValue(draft)
		if t.input.Value() != draft {
			t.input.SetValue(t.pastes.add(draft))
		}
	}))
	select {
	case m, ok = <-q.answer:
		if _, _, isMessage := m.ifBusy(); !isMessage {
			t.print(t.painter.Paint(console.Dim, prompt+m.typed), false)
		}
	case m, ok = <-t.hurried: // it was sent as the run paused
	case <-ctx.Done():
	}
	t.program.Send(change(func() {
		if t.question != nil {
			t.input.Reset()
		}
		t.question = nil
		t.input.SetValue(q.setAside + t.input.Value())
	}))
	m.text = strings.TrimSpace(m.text)
	return m, ok
}

// quit takes the input and the status bar off the screen.
func (t *terminal) quit() {
	t.program.Send(change(func() { t.gone = true }))
	t.program.Quit()
}

func (t *terminal) Init() tea.Cmd { return nil }

func (t *terminal) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case change:
		msg()
	case frame:
		t.ticking = false
	case tea.WindowSizeMsg:
		t.resized(msg.Width)
		t.rows, t.drawn = msg.Height, nil
		t.input.SetWidth(t.width())
	case tea.KeyPressMsg:
		if !t.press(msg.String()) {
			t.input, cmd = t.input.Update(msg)
		}
	case tea.PasteMsg:
		t.input.InsertString(t.pastes.paste(msg.Content))
	default:
		t.input, cmd = t.input.Update(msg)
	}
	if _, isFrame := msg.(frame); !isFrame {
		_, t.offered = completions(t.input.Value())
	}
	if t.activity != "" && !t.ticking {
		t.ticking = true
		cmd = tea.Batch(cmd, tea.Tick(50*time.Millisecond, func(time.Time) tea.Msg { return frame{} }))
	}
	return t, cmd
}

// press reports whether a key was one of the chat's own.
func (t *terminal) press(key string) bool {
	text := t.input.Value()
	switch {
	case key == "enter" && t.question != nil:
		t.question.answer <- t.pastes.message(text)
		t.question = nil
		t.input.Reset()
	case key == "enter":
		if strings.TrimSpace(text) != "" && t.send(t.pastes.message(text)) {
			t.history.add(text)
			t.input.Reset()
		}
	case (key == "ctrl+c" || key == "esc") && t.interrupt != nil:
		t.takeBack()
		t.interrupt()
	case key == "ctrl+c" && text != "":
		t.input.Reset()
	case key == "ctrl+c" || key == "ctrl+d" && text == "":
		if t.interrupt != nil {
			t.takeBack()
			t.interrupt()
		}
		if !t.ended {
			t.ended = true
			close(t.sent)
		}
	case key == "up" && t.input.Line() == 0 && t.input.LineInfo().RowOffset == 0:
		t.input.SetValue(t.pastes.shown(t.history.move(-1, text)))
	case key == "down" && t.input.Line() == t.input.LineCount()-1 && t.input.LineInfo().RowOffset == t.input.LineInfo().Height-1:
		t.input.SetValue(t.pastes.shown(t.history.move(+1, text)))
	case key == "tab":
		if start, matches := completions(text); len(matches) == 1 {
			t.input.SetValue(start + matches[0])
		}
	default:
		return false
	}
	return true
}

func (t *terminal) send(m message) bool {
	line := t.sent
	if _, _, isUrgent := m.ifBusy(); isUrgent {
		line = t.hurried
	}
	if t.ended || len(line) == cap(line) {
		return false
	}
	line <- m
	return true
}

// takeBack returns the messages that wait to be sent to the input, before what is being typed.
func (t *terminal) takeBack() {
	var lines []string
	for more := !t.ended; more; {
		select {
		case m := <-t.sent:
			lines = append(lines, m.typed)
		default:
			more = false
		}
	}
	before := func(typed string) string { return strings.TrimSuffix(strings.Join(append(lines, typed), "\n"), "\n") }
	if t.question != nil {
		t.question.setAside = before(t.question.setAside)
	} else if len(lines) > 0 {
		t.input.SetValue(before(t.input.Value()))
	}
}

func (t *terminal) View() tea.View {
	width := int(t.columns.Load())
	if width == 0 || t.gone {
		return tea.NewView("")
	}
	above := t.previewLines(width)
	switch elapsed, frames := time.Since(t.since), []rune(console.Frames); {
	case t.question != nil:
		above = append(above, lipgloss.Wrap(t.painter.Paint(console.Yellow, t.question.prompt), width, ""))
	case t.activity != "":
		line := fmt.Sprintf("%c %s %s · Esc stops it", frames[elapsed.Milliseconds()/100%int64(len(frames))], t.activity, elapsed.Truncate(time.Second))
		if waiting := len(t.sent); waiting > 0 {
			line += fmt.Sprintf(" · %d to send next", waiting)
		} else if t.input.Value() != "" {
			line += " · Enter sends it next, /steer sends it now"
		}
		above = append(above, ansi.Truncate(t.painter.Paint(console.Dim, line), width, "…"))
	}
	top := strings.Join(append(above, t.painter.Paint(console.Dim, strings.Repeat("─", width))), "\n")
	bar := t.bar
	if t.offered != nil {
		bar = strings.ReplaceAll(strings.Join(t.offered, " "), "\n", " ")
	}
	view := tea.NewView(top + "\n" + t.input.View() + "\n" + ansi.Truncate(t.painter.Paint(console.Dim, bar), width, "…"))
	if view.Cursor = t.input.Cursor(); view.Cursor != nil {
		view.Cursor.Y += lipgloss.Height(top)
	}
	return view
}

func (t *terminal) previewLines(width int) []string {
	d := t.draft.Load()
	if d == nil || d.source == "" {
		return nil
	}
	if d != t.drawn {
		text := t.painter.Paint(d.style, d.source)
		if d.style == console.Plain {
			text = markdown.Render(d.source, width, t.painter)
		}
		t.drawn, t.picture = d, lipgloss.Wrap(strings.ReplaceAll(text, "\t", "    "), width, "")
	}
	lines := strings.Split("\n"+t.picture, "\n")
	return lines[max(0, len(lines)-max(1, t.rows-t.input.Height()-5)):]
}
