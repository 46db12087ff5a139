package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/synth/synth/cmd/synth/internal/markdown"
	"github.com/synth/synth/internal/command/console"
)

// everyday are the commands that get a line of help each. The rest are only named,
// so that it all fits 24 rows.
var everyday = []string{"init", "create", "dev", "ui", "edit", "run", "resume", "runs", "trace", "eval", "serve", "doctor"}

func (in *invocation) shortenHelp(root *cobra.Command) {
	full := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			full(cmd, args)
			return
		}
		fmt.Fprintf(in.Out, "%s\n\nUsage: synth COMMAND [flags]\n\n", root.Short)
		lines, others := make([]string, len(everyday)), []string{}
		for _, c := range root.Commands() {
			if i := slices.Index(everyday, c.Name()); i >= 0 {
				lines[i] = fmt.Sprintf("  %s %s\n", console.Paint(in.Out, console.Bold, fmt.Sprintf("%-7s", c.Name())), c.Short)
			} else if c.IsAvailableCommand() {
				others = append(others, c.Name())
			}
		}
		fmt.Fprintf(in.Out, "%s\n%s\n\n", strings.Join(lines, ""), lipgloss.Wrap("Also: "+strings.Join(others, ", "), 78, ""))
		fmt.Fprintln(in.Out, "`synth help COMMAND` says more. `synth` alone is a shell of these commands.")
	})
}

// banner greets a person who begins something interactive.
func (in *invocation) banner() {
	if in.Interactive() && os.Getenv("SYNTH_NO_BANNER") == "" {
		fmt.Fprintf(in.Err, "%s %s\n\n", console.Paint(in.Err, console.Bold.And(console.Cyan), "∿ Synth"), console.Paint(in.Err, console.Dim, version()+" · agents that survive a crash"))
	}
}

// columns returns a terminal's width, or 0 for anything else.
func columns(w io.Writer) (width int) {
	if file, ok := w.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd()))
	}
	return width
}

// hanging returns text made safe, in a column to the right of a label.
func hanging(w io.Writer, label, text string) string {
	text, room := console.Safe(text), lipgloss.Width(label)+1
	if width := columns(w); width > 2*room {
		text = lipgloss.Wrap(text, width-room, "")
	}
	return markdown.Indent(text, label+" ", strings.Repeat(" ", room))
}
