// Package console is how a run meets a person at a command line: progress, questions,
// the answer and the exit status. It links no store and no provider.
package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/view/display"
)

// The exit statuses.
const (
	ExitFailed      = 1
	ExitUsage       = 2
	ExitPaused      = 3
	ExitInterrupted = 130
)

// A Console is a command's three streams. Answers go to Out, and all else to Err.
type Console struct {
	In       io.Reader
	Out, Err io.Writer
}

// Standard returns the process's own streams.
func Standard() *Console { return &Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr} }

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Interactive reports whether a person can be asked.
func (c *Console) Interactive() bool { return IsTerminal(c.In) && IsTerminal(c.Err) }

// Safe returns text without what could drive a terminal.
func Safe(text string) string { return display.Safe(text) }

// A Style is an SGR parameter.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Italic Style = "3"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// And returns both styles at once.
func (s Style) And(other Style) Style {
	return Style(strings.Trim(string(s+";"+other), ";"))
}

// A Painter styles text if it is true. Either way it makes the text safe.
type Painter bool

// PainterFor returns a Painter that styles text if w shows colour.
func PainterFor(w io.Writer) Painter {
	return Painter(os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(w))
}

// Paint returns text made safe, with each of its lines in the style.
func (p Painter) Paint(style Style, text string) string {
	if style == Plain || !p {
		return Safe(text)
	}
	on, off := "\x1b["+string(style)+"m", "\x1b[0m"
	return on + strings.ReplaceAll(Safe(text), "\n", off+"\n"+on) + off
}

// Diff returns a unified diff made safe, with its changes in colour.
func (p Painter) Diff(diff string) string {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for i, line := range lines {
		lines[i] = p.Paint(map[string]Style{"+": Green, "-": Red, "@": Cyan}[line[:min(1, len(line))]], line)
	}
	return strings.Join(lines, "\n")
}

// Paint returns text made safe, and in a style if w shows colour.
func Paint(w io.Writer, style Style, text string) string { return PainterFor(w).Paint(style, text) }

// Say writes a line of progress.
func (c *Console) Say(style Style, format string, args ...any) {
	fmt.Fprintln(c.Err, Paint(c.Err, style, fmt.Sprintf(format, args...)))
}

// Print writes a line of the answer: without escape codes, and for a terminal also safe.
func (c *Console) Print(text string) error {
	if IsTerminal(c.Out) {
		text = Safe(text)
	} else {
		text = display.Plain(text)
	}
	_, err := fmt.Fprintln(c.Out, strings.TrimSuffix(text, "\n"))
	return err
}

var rawControls = regexp.MustCompile(`[\x7f-\x{9f}]`)

// PrintJSON writes a value on one line.
func (c *Console) PrintJSON(value any) error {
	data, err := strictjson.Marshal(value)
	if err != nil {
		return err
	}
	data = rawControls.ReplaceAllFunc(data, func(control []byte) []byte { return fmt.Appendf(nil, `\u%04x`, control[len(control)-1]) })
	_, err = c.Out.Write(append(data, '\n'))
	return err
}

// Usage returns an error in how a command was called.
func Usage(suggestion, format string, args ...any) error {
	return fault.New(synth.ErrConfig, "command", suggestion, format, args...)
}

// Exit is the error of a command that has already said what there is to say.
type Exit int

func (e Exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// Report shows an error with its cure, and returns the exit status for it.
func (c *Console) Report(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	described := synth.AsError(err)
	if c.Say(Red, "Error: %s", described.Message); described.Suggestion != "" {
		c.Say(Plain, "%s", described.Suggestion)
	}
	switch {
	case described.Kind == synth.ErrConfig:
		return ExitUsage
	case described.Kind == synth.ErrInterrupted || errors.Is(err, context.Canceled):
		return ExitInterrupted
	}
	return ExitFailed
}

var shellWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote returns a word as a POSIX shell must be given it.
func Quote(word string) string {
	if shellWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
