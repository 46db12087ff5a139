// Package markdown draws Markdown for a terminal. Whatever the text holds, the only
// escape codes in the result are its own styles.
//
// It has no syntax highlighter: those load their languages when a process starts,
// which would slow every command by some 30 ms.
package markdown

import (
	"bytes"
	"regexp"
	"strings"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/yuin/goldmark/ast"
	extra "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/synth/synth/internal/command/console"
)

// minWidth is the room that text keeps however deeply it is nested.
const minWidth = 10

// Render returns the text in lines of at most width cells. Code is left for the
// terminal to wrap, so that it can be copied.
func Render(source string, width int, painter console.Painter) string {
	r := renderer{[]byte(source), painter}
	return r.blocks(newParser().Parse(text.NewReader(r.source)), width, "\n\n")
}

type renderer struct {
	source []byte
	console.Painter
}

func (r renderer) blocks(parent ast.Node, width int, between string) string {
	var drawn []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		drawn = append(drawn, r.block(n, max(width, minWidth)))
	}
	return strings.Join(drawn, between)
}

func (r renderer) block(n ast.Node, width int) string {
	switch n := n.(type) {
	case *ast.Heading:
		return lipgloss.Wrap(r.inline(n, console.Bold.And(console.Cyan)), width, "")
	case *ast.Paragraph, *ast.TextBlock:
		return lipgloss.Wrap(r.inline(n, console.Plain), width, "")
	case *ast.ThematicBreak:
		return r.Paint(console.Dim, strings.Repeat("─", width))
	case *ast.Blockquote:
		bar := r.Paint(console.Dim, "│ ")
		return Indent(r.blocks(n, width-2, "\n\n"), bar, bar)
	case *ast.List:
		return r.list(n, width)
	case *extra.Table:
		return r.table(n, width)
	}
	raw := string(n.Lines().Value(r.source))
	switch n := n.(type) {
	case *ast.FencedCodeBlock:
		if string(n.Language(r.source)) == "diff" {
			return Indent(r.Diff(raw), "  ", "  ")
		}
	case *ast.CodeBlock:
	case *ast.HTMLBlock:
		if n.HasClosure() {
			raw += string(n.ClosureLine.Value(r.source))
		}
		return console.Safe(strings.TrimRight(raw, "\n"))
	default:
		return console.Safe(strings.TrimRight(raw, "\n"))
	}
	return Indent(r.Paint(console.Yellow, strings.TrimRight(raw, "\n")), "  ", "  ")
}

func (r renderer) list(list *ast.List, width int) string {
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := r.marker(list, item)
		room := lipgloss.Width(marker)
		items = append(items, Indent(r.blocks(item, width-room, "\n"), marker, strings.Repeat(" ", room)))
	}
	return strings.Join(items, "\n")
}

var itemNumber = regexp.MustCompile(`^\s*(\d+[.)])`)

// marker returns an item's own number, where Markdown would count, and keeps a plus sign.
func (r renderer) marker(list *ast.List, item ast.Node) string {
	if number := itemNumber.FindSubmatch(r.source[max(0, item.Pos()):]); list.IsOrdered() && number != nil {
		return string(number[1]) + " "
	}
	if list.Marker == '+' {
		return "+ "
	}
	return "• "
}

func (r renderer) table(n *extra.Table, width int) string {
	t := table.New().StyleFunc(func(int, int) lipgloss.Style { return lipgloss.NewStyle().Padding(0, 1) })
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, r.inline(cell, console.Plain))
		}
		if row == n.FirstChild() {
			t.Headers(cells...)
		} else {
			t.Row(cells...)
		}
	}
	if drawn := t.String(); lipgloss.Width(drawn) <= width {
		return drawn
	}
	return t.Width(width).String()
}

func (r renderer) inline(parent ast.Node, style console.Style) string {
	var out strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			out.WriteString(r.Paint(style, string(n.Value(r.source))))
			if n.HardLineBreak() && bytes.HasPrefix(r.source[n.Segment.Stop:], []byte(`\`)) {
				out.WriteString(r.Paint(style, `\`))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteByte('\n')
			}
		case *ast.CodeSpan:
			out.WriteString(r.inline(n, style.And(console.Yellow)))
		case *ast.Emphasis:
			out.WriteString(r.inline(n, style.And(console.Bold)))
		default:
			out.WriteString(r.inline(n, style))
		}
	}
	return out.String()
}

// Indent puts first before the first line of text, and rest before the others.
func Indent(text, first, rest string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}
