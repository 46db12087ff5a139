package chat

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/utf8text"
)

// pipes is the screen without a terminal: a message a line in, and plain text out.
type pipes struct {
	*console.Console
	lines chan message
	mu    sync.Mutex
}

func newPipes(ctx context.Context, c *console.Console) *pipes {
	p := &pipes{Console: c, lines: make(chan message)}
	go func() {
		defer close(p.lines)
		in := c.In
		if !console.IsTerminal(in) {
			in = utf8text.Reader(in)
		}
		for lines, err := bufio.NewReader(in), error(nil); err == nil; {
			var line string
			if line, err = lines.ReadString('\n'); line == "" {
				return
			}
			select {
			case p.lines <- message{text: strings.TrimRight(line, "\r\n")}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return p
}

func (p *pipes) print(text string, answer bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if answer {
		_ = p.Print(text) // a closed pipe ends the process
	} else {
		fmt.Fprintln(p.Err, text)
	}
}

func (*pipes) preview(string, console.Style) {}
func (*pipes) working(string, func())        {}
func (*pipes) status(string)                 {}
func (*pipes) urgent() <-chan message        { return nil }
func (*pipes) width() int                    { return 120 }
func (p *pipes) messages() <-chan message    { return p.lines }

func (p *pipes) ask(ctx context.Context, prompt, _ string) (message, bool) {
	p.print(console.Safe(prompt), false)
	select {
	case m, ok := <-p.lines:
		return message{text: strings.TrimSpace(m.text)}, ok
	case <-ctx.Done():
		return message{}, false
	}
}

// A lineWriter hands on what is written to it a line at a time.
type lineWriter struct {
	print func(line string)
	mu    sync.Mutex
	held  []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	const longest = 64 << 10
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held = append(w.held, data...)
	if end := bytes.LastIndexByte(w.held, '\n'); end >= 0 {
		w.print(string(w.held[:end]))
		w.held = w.held[end+1:]
	} else if len(w.held) > longest {
		w.print(string(w.held))
		w.held = nil
	}
	return len(data), nil
}
