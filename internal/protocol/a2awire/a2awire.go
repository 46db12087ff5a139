// Package a2awire holds what the client and the server of A2A must agree on.
package a2awire

import (
	"slices"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/llm"
)

// CardPath is where a card is, below an agent's address.
const CardPath = "/.well-known/agent-card.json"

// StopKey is the key, in an artifact's metadata, of the reason that the model stopped.
const StopKey = "stop"

// StopOf returns the reason that another Synth gave for an artifact's end, or "" if it ended normally.
func StopOf(artifact *sdk.Artifact) llm.Stop {
	text, _ := artifact.Metadata[StopKey].(string)
	if stop := llm.Stop(text); stop == llm.StopLength || stop == llm.StopRefusal || stop == llm.StopOther {
		return stop
	}
	return ""
}

// PendingData is the data part of a task that needs input.
type PendingData struct {
	Pending []synth.Pending `json:"pending"`
}

// AllApprovals reports whether there are items, and one word can decide them all.
func AllApprovals(items []synth.Pending) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item synth.Pending) bool { return item.Kind != synth.KindApproval })
}

// ValueOf joins the parts of a message or an artifact.
func ValueOf(parts []*sdk.Part) synth.Value {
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
		value.JSON = strictjson.Must(data[0])
	} else if len(data) > 1 {
		value.JSON = strictjson.Must(data)
	}
	if strings.TrimSpace(text.String()) != "" {
		value.Text = text.String()
	}
	return value
}

// PartsOf returns at least one part.
func PartsOf(value synth.Value) (parts []*sdk.Part) {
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
