package memory

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/synth/synth/llm"
)

// Markdown returns the thread for people to read, with its messages numbered from
// 1. Each text is fenced, so none can pass for a heading or for another message.
// Reasoning and the content of files are left out.
func (t *Thread) Markdown() string {
	var out strings.Builder
	if name := cmp.Or(t.Title, t.ID); name != "" {
		fmt.Fprintf(&out, "# %s\n\n", markdownEscaper.Replace(name))
	}
	for i, m := range t.Messages {
		fmt.Fprintf(&out, "## %d. %s\n\n", i+1, m.Role)
		writeParts(&out, m.Parts)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`, "`", "\\`", "*", `\*`, "\n", " ")

func writeParts(out *strings.Builder, parts []llm.Part) {
	for _, p := range parts {
		name := markdownEscaper.Replace(p.Name)
		switch p.Kind {
		case llm.TextPart:
			writeFenced(out, p.Text)
		case llm.CallPart:
			fmt.Fprintf(out, "Call to %s:\n\n", name)
			writeFenced(out, string(p.Args))
		case llm.ResultPart:
			outcome := "Result of"
			if p.Failed {
				outcome = "Error from"
			}
			fmt.Fprintf(out, "%s %s:\n\n", outcome, name)
			writeFenced(out, p.Text)
			writeParts(out, p.Files)
		case llm.ImagePart, llm.FilePart:
			fmt.Fprintf(out, "Attached %s: %s\n\n", p.Kind, cmp.Or(name, "unnamed"))
		}
	}
}

func writeFenced(out *strings.Builder, text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	fmt.Fprintf(out, "%s\n%s\n%s\n\n", fence, text, fence)
}
