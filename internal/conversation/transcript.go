package conversation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// maxPages bounds the requests that one summary takes.
const maxPages = 8

// Dropped renders the messages that next drops as text for a summariser, in
// pages of at most about pageTokens. Each page begins with the task.
func (c *Window) Dropped(next View, pageTokens int) []string {
	most := min(4000, pageTokens/2) // bytes of one part
	task := "The task in hand: " + clip.Middle(c.at(c.Task).Text(), most, nil) + "\n\n"
	var pages []string
	var page strings.Builder
	tokens := TextTokens(task)
	for at := max(c.view.From, c.Base); at < next.From; at++ {
		m := c.at(at)
		for _, p := range m.Parts {
			line := render(m.Role, p, most)
			if tokens += TextTokens(line); tokens > pageTokens {
				pages, tokens = append(pages, task+page.String()), TextTokens(task)+TextTokens(line)
				page.Reset()
			}
			page.WriteString(line)
		}
	}
	if pages = append(pages, task+page.String()); len(pages) > maxPages {
		pages[1] += fmt.Sprintf("[… %d pages of the transcript left out …]\n", len(pages)-maxPages)
		pages = slices.Delete(pages, 2, 2+len(pages)-maxPages)
	}
	return pages
}

func render(role llm.Role, p llm.Part, most int) string {
	switch p.Kind {
	case llm.TextPart:
		return fmt.Sprintf("%s: %s\n", role, clip.Middle(p.Text, most, nil))
	case llm.CallPart:
		return fmt.Sprintf("call: %s %s\n", p.Name, clip.Middle(string(p.Args), most, nil))
	case llm.ResultPart:
		return fmt.Sprintf("result of %s: %s\n", p.Name, clip.Middle(p.Text, most, nil))
	case llm.ImagePart, llm.FilePart:
		return fmt.Sprintf("%s: [%s %s]\n", role, p.Kind, p.Name)
	}
	return ""
}
