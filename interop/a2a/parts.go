package a2a

import (
	"context"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/plain"
	"github.com/synth/synth/llm"
)

func valueOf(parts []*sdk.Part) synth.Value {
	var value synth.Value
	var text strings.Builder
	var data []any
	for _, part := range parts {
		if part == nil {
			continue
		}
		switch content := part.Content.(type) {
		case sdk.Text:
			text.WriteString(string(content))
		case sdk.Data:
			data = append(data, content.Value)
		case sdk.Raw:
			value.Files = append(value.Files, llm.File(part.Filename, part.MediaType, content))
		case sdk.URL:
			file := llm.File(part.Filename, part.MediaType, nil)
			file.URL = string(content)
			value.Files = append(value.Files, file)
		}
	}
	if len(data) == 1 {
		value.JSON = plain.Must(data[0])
	} else if len(data) > 1 {
		value.JSON = plain.Must(data)
	}
	if strings.TrimSpace(text.String()) != "" {
		value.Text = text.String()
	}
	return value
}

func partsOf(value synth.Value) (parts []*sdk.Part) {
	hasData := value.JSON != nil && string(value.JSON) != "null"
	if value.Text != "" && value.Text != string(value.JSON) || !hasData && len(value.Files) == 0 {
		parts = append(parts, sdk.NewTextPart(value.Text))
	}
	if hasData {
		parts = append(parts, sdk.NewDataPart(value.JSON))
	}
	for _, file := range value.Files {
		part := sdk.NewRawPart(file.Data)
		if file.URL != "" {
			part = sdk.NewFileURLPart(sdk.URL(file.URL), file.MediaType)
		}
		part.Filename, part.MediaType = file.Name, file.MediaType
		parts = append(parts, part)
	}
	return parts
}

// opening returns a task's first message. A message has no history, so the
// conversation before it, from a thread or a handoff, goes along as text.
func opening(ctx context.Context, in synth.Value) ([]*sdk.Part, error) {
	history := in.History
	if synth.Info(ctx).Depth == 0 {
		thread, err := synth.History(ctx)
		if err != nil {
			return nil, err
		}
		history = append(thread[:len(thread):len(thread)], history...)
	}
	var transcript strings.Builder
	for _, m := range history {
		if text := m.Text(); text != "" {
			transcript.WriteString(string(m.Role) + ": " + text + "\n")
		}
	}
	if transcript.Len() > 0 {
		in.Text = "The conversation so far:\n" + transcript.String() + "\nuser: " + in.String()
	}
	return partsOf(in), nil
}
