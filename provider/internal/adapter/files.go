package adapter

import (
	"context"
	"fmt"
	"strings"

	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/family"
)

// CheckFiles implements [llm.FileChecker], by encoding a message that holds the files.
func (m *Model) CheckFiles(files []llm.Part) error {
	if m.Fault != nil {
		return nil // the run reports it
	}
	req := &llm.Request{Messages: []*llm.Message{{Role: llm.User, Parts: files}}}
	if err := new(Conversation).update(m, req, 0); err != nil {
		return m.explain(context.Background(), refused(err))
	}
	return nil
}

func quoteFile(file llm.Part) string {
	return fmt.Sprintf("<file name=%q>\n%s\n</file>", file.Name, file.Data)
}

// fitFiles moves a result's text files into its text, and fits its images to the family's limits.
func fitFiles(result llm.Part, limits family.Family) llm.Part {
	files := result.Files
	result.Files = nil
	for _, file := range files {
		file, err := fitImage(file, limits)
		switch {
		case err != nil:
			result.Text += "\n[A file is left out: " + err.Error() + ".]"
		case file.IsTextFile():
			result.Text += "\n" + quoteFile(file)
		default:
			result.Files = append(result.Files, file)
		}
	}
	return result
}

// SplitFiles returns a result's text and those of its files that an API takes.
// The text names the others, since failing would leave a history that can never be sent.
func SplitFiles(result llm.Part, takes func(llm.Part) bool) (text string, files []llm.Part) {
	text = result.Text
	for _, file := range result.Files {
		if takes(file) {
			files = append(files, file)
		} else {
			text += fmt.Sprintf("\n[The file %q (%s) is left out: this model cannot read it.]", file.Name, file.MediaType)
		}
	}
	if strings.TrimSpace(text) == "" {
		text = Blank
	}
	return text, files
}

// FlagFailure marks the text of a failed result, for APIs that have no field for that.
func FlagFailure(result llm.Part, text string) string {
	if !result.Failed || len(text) >= 5 && strings.EqualFold(text[:5], "error") {
		return text
	}
	return "Error: " + text
}
